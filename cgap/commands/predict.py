"""Let agents play human-proxy, whose games stand in for those with people."""

from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from cgap.agents.clones.clone import PROXY, human_proxy
from cgap.agents.roster import Player, find_player
from cgap.agents.schedule import Schedule
from cgap.analysis.evaluations import Evaluations
from cgap.analysis.opening import open_for_analysis, writing
from cgap.analysis.prediction import proxy_dataset
from cgap.commands.simulate import play_into, raise_if_stopped
from cgap.store.lake import Lake

PROXY_DECKS = 500


def proxy_schedule(agent: Player, games: int, seed: int) -> Schedule:
    """The agent moves first, as in the games that the proxy was fitted and validated on."""
    return Schedule([[agent, find_player(PROXY)]], games, seed, f"proxy-{human_proxy().digest}")


def free_name(first: str, taken: Collection[str]) -> str:
    """`first`, or that with a number, such that the name for its proxy games is free too."""
    names: Iterator[str] = (f"{first}-{n}" if n > 1 else first for n in count(1))
    return next(n for n in names if n not in taken and proxy_dataset(n) not in taken)


def with_proxy(agent: object, games: int | None, seed: int, store: Path) -> tuple[str, str]:
    """A dataset with an agent's games with the proxy, and the agent's name.

    An evaluated agent's name stands for its latest evaluation, unless `games` is given.
    """
    if isinstance(agent, str) and not games and Lake(store).exists():
        with open_for_analysis(store) as connection:
            stored = Evaluations(connection)
        run = stored.latest([agent], 2)[0] if stored.is_evaluated(agent) else stored.whole(agent)
        if run and proxy_dataset(run.dataset) in stored.with_proxy:
            return proxy_dataset(run.dataset), run.actor
    player = find_player(agent)
    schedule = proxy_schedule(player, games or PROXY_DECKS, seed)
    with writing(store) as writer:
        dataset = free_name("with-proxy", {shard.name for shard in writer.manifest.shards})
        summary = play_into(writer, dataset, schedule, schedule.workers())
    raise_if_stopped(summary)
    return dataset, player.name
