"""Let an agent play a panel and human-proxy, each time into a dataset of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cgap.agents.clones.clone import PROXY, human_proxy
from cgap.agents.panel import PANEL_DECKS, PANEL_NAME, members, name_of_panel
from cgap.agents.player import Player
from cgap.agents.roster import find_player, with_distinct_names
from cgap.agents.schedule import Schedule, teams_of
from cgap.analysis.card import EvaluatedActor
from cgap.analysis.opening import writing
from cgap.analysis.prediction import proxy_dataset
from cgap.base.errors import CgapError
from cgap.runs.simulation import play, publish, raise_if_stopped
from cgap.store.lake import Lake, Manifest
from cgap.store.staging_area import staging_area

PROXY_DECKS = 500


@dataclass(frozen=True)
class EvaluationSettings:
    """What must be alike for two evaluations to be compared deck by deck."""

    n_games: int = PANEL_DECKS
    seed: int = 0
    n_players: int = 2
    # In place of the panel's members.
    partners: Sequence[Player] = ()


def play_panel(
    store: Path,
    agent: Player,
    terms: EvaluationSettings,
    *,
    dataset: str | None = None,
    workers: int | None = None,
    meets_proxy: bool = False,
) -> str:
    """Self-play first, and then the agent in each seat with each partner. Returns the dataset."""
    partners = terms.partners or list(map(find_player, members(terms.n_players)))
    players = with_distinct_names([agent, *partners])
    panel = name_of_panel({partner.name for partner in partners}, terms.n_players)
    if dataset and dataset.startswith(("panel-v", panel)):
        raise CgapError(f"the name {dataset} is kept for the panel's own games")
    teams = teams_of([agent], players, terms.n_players)
    schedules = [Schedule(teams, terms.n_games, terms.seed, panel)]
    if meets_proxy:
        # About a quarter more games, which matters where each move is paid for.
        schedules.append(_with_proxy(agent, terms.n_games * max(1, len(teams) // 4), terms.seed))
    return _play_into_new(store, dataset or f"eval-{slug(agent.name)}", schedules, workers, dataset)


def play_proxy(store: Path, agent: Player, n_games: int | None, seed: int) -> str:
    """Returns the dataset."""
    return _play_into_new(store, "with-proxy", [_with_proxy(agent, n_games or PROXY_DECKS, seed)])


def _with_proxy(agent: Player, n_games: int, seed: int) -> Schedule:
    """The agent moves first, as in the games that the proxy was fitted and validated on."""
    return Schedule([[agent, find_player(PROXY)]], n_games, seed, f"proxy-{human_proxy().digest}")


def _play_into_new(
    store: Path,
    stem: str,
    schedules: Sequence[Schedule],
    workers: int | None = None,
    exact_name: str | None = None,
) -> str:
    """The agent may have been edited since it last played, so its games never join earlier ones.

    A second schedule's games go to the first dataset's `proxy_dataset`.
    """
    writer, played = writing(store), []
    with staging_area(writer) as area:
        datasets = _free_names(stem, area.manifest)
        if exact_name and datasets[0] != exact_name:
            raise CgapError(f"the dataset {exact_name} exists; an evaluation needs a new one")
        for dataset, schedule in zip(datasets, schedules, strict=False):
            played.append(games := play(area, dataset, schedule, schedule.workers(workers)))
            if games.rejects:
                break
        with writer:
            # Another command may have taken the name meanwhile.
            datasets = _free_names(stem, writer.manifest)
            for games, schedule, dataset in zip(played, schedules, datasets, strict=False):
                summary = publish(writer, games, schedule, dataset)
    raise_if_stopped(summary)
    return datasets[0]


def _free_names(stem: str, manifest: Manifest) -> tuple[str, str]:
    """`stem`, or that with a number, and the name for its games with the proxy."""
    taken = {shard.name for shard in manifest.shards}
    names: Iterator[str] = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(filter(taken.isdisjoint, ((name, proxy_dataset(name)) for name in names)))


def add_references(store: Path, subject: EvaluatedActor) -> None:
    """Evaluate the panel's own members, for the marks on a card, unless that has been done."""
    built = Lake(store).manifest().built
    guests: dict[tuple[str, int], list[Player]] = {}
    for dataset, member, n_players in subject.references():
        if dataset not in built:
            guests.setdefault((dataset, n_players), []).append(find_player(member))
    if not guests:
        return
    writer, played = writing(store), {}
    with staging_area(writer) as area:
        for (dataset, n_players), its_guests in guests.items():
            teams = teams_of(its_guests, list(map(find_player, members(n_players))), n_players)
            schedule = Schedule(teams, PANEL_DECKS, 0, PANEL_NAME)
            played[dataset] = play(area, dataset, schedule, is_built=True)
        with writer:
            writer.manifest.built = sorted({*writer.manifest.built, *played})
            for games in played.values():
                games.publish(writer)


def slug(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name).strip("-.")[:60] or "agent"
