"""Let agents play each other, into the store."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from cgap.agents.match import Match
from cgap.agents.roster import Player, find_player
from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.workers import Workers
from cgap.derive.intake import GAMES_PER_SHARD
from cgap.derive.items import Item, Job, Rejected
from cgap.derive.labels import check_dataset_name
from cgap.store.loading import Summary, load
from cgap.store.writer import Writer

# A game with a Python agent costs about as much as this many compiled ones.
_PYTHON_COST = 50
_BIG_SIMULATION = 50_000
_MOST_GAMES = 100_000_000

Pairing = Sequence[Player]


def simulate(
    agents: Sequence[object],
    *,
    games: int = 100,
    seed: int = 0,
    dataset: str,
    store: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Play `games` games for every ordered pair of `agents`, each agent with itself included.

    An agent is a built-in name, "module:object", "file.py:object", or the object itself. If one
    fails, the finished games are stored and CgapError is raised.
    """
    check_dataset_name(dataset)
    players = find_players([agents] if isinstance(agents, str) else agents)
    pairings = list(product(players, repeat=2))
    with writing(store) as writer:
        summary = simulate_into(writer, dataset, pairings, games, seed, workers, scheduler)
    raise_if_stopped(summary)
    return summary


def find_players(agents: Sequence[object]) -> list[Player]:
    players: dict[str, Player] = {}
    for player in map(find_player, agents):
        if players.setdefault(player.name, player) != player:
            raise CgapError(f"two agents are named {player.name}; give one an attribute `name`")
    if not players:
        raise CgapError("name at least one agent")
    return list(players.values())


def simulate_into(
    writer: Writer,
    dataset: str,
    pairings: Sequence[Pairing],
    n_games: int,
    seed: int,
    workers: int | None = None,
    scheduler: str | None = None,
    panel: str | None = None,
) -> Summary:
    """The pairings of a `panel` all get the same decks."""
    total = n_games * len(pairings)
    if not 0 < total <= _MOST_GAMES:
        raise CgapError(f"one run plays 1 to {_MOST_GAMES:,} games, not {total:,}")
    if any(player.needs_one_process for pairing in pairings for player in pairing):
        if scheduler:
            raise CgapError("this agent runs in one process, so it cannot use --scheduler")
        workers = 1
    is_big = n_games * sum(map(_cost, pairings)) > _BIG_SIMULATION
    jobs = _jobs(pairings, n_games, seed, panel)
    pool = Workers.choose(workers, scheduler, is_big)
    return load(writer, dataset, jobs, workers=pool, total=total, stops_at_reject=True)


def raise_if_stopped(summary: Summary) -> None:
    if summary.rejects:
        raise CgapError(
            f"{summary.rejects[0]}\nThe {summary.loaded + summary.already_present} finished games "
            f"are kept in {summary.dataset}."
        )


def _cost(pairing: Pairing) -> int:
    if any(player.needs_one_process for player in pairing):
        return GAMES_PER_SHARD // 10  # Slow agents get small jobs, so that progress shows.
    return 1 if all(player.is_compiled for player in pairing) else _PYTHON_COST


def _jobs(pairings: Sequence[Pairing], n_games: int, seed: int, panel: str | None) -> Iterator[Job]:
    matches: list[Match] = []
    cost = 0
    for pairing in pairings:
        # Self-play shares its decks too, so that agents simulated apart compare deck by deck.
        is_shared = panel or pairing[0].name == pairing[1].name
        series = "shared" if is_shared else f"{pairing[0].name} with {pairing[1].name}"
        step = GAMES_PER_SHARD // _cost(pairing)
        for first in range(0, n_games, step):
            numbers = range(first, min(first + step, n_games))
            if cost + len(numbers) * _cost(pairing) > GAMES_PER_SHARD:
                yield _job(matches)
                matches, cost = [], 0
            seats = (pairing[0], pairing[1])
            matches.append(Match(seats, seed, series, numbers, panel or "simulation"))
            cost += len(numbers) * _cost(pairing)
    yield _job(matches)


def _job(matches: Sequence[Match]) -> Job:
    return Job(partial(_play, matches), sum(len(match.numbers) for match in matches))


def _play(matches: Sequence[Match]) -> Iterator[Item]:
    for match in matches:
        for item in match():
            yield item
            if isinstance(item, Rejected):
                return
