"""Let agents play each other, into the store."""

from collections.abc import Iterable, Sequence

from cgap.agents.match import Team
from cgap.agents.roster import find_players
from cgap.agents.schedule import Schedule, teams_of
from cgap.analysis.card import fallback_warnings
from cgap.analysis.opening import writing
from cgap.analysis.sameness import Namesakes
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import rows_of
from cgap.base.workers import Workers
from cgap.derive.labels import check_dataset_name
from cgap.store.loading import Summary, load
from cgap.store.writer import Writer


def simulate(
    agents: object,
    *,
    games: int = 100,
    seed: int = 0,
    n_players: int = 2,
    dataset: str,
    store: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Play `games` games for every ordered pair of `agents`, each agent with itself included.

    With more players, each agent takes each seat among copies of each other agent. An agent is a
    built-in name, "module:object", "file.py:object", or the object itself. If one fails, the
    finished games are stored and CgapError is raised.
    """
    check_dataset_name(dataset)
    store = store_path(store)
    players = find_players(one_or_many(agents))
    schedule = Schedule(teams_of(players, players, n_players), games, seed)
    pool = schedule.workers(workers, scheduler)
    with writing(store) as writer:
        if all(player.is_compiled for player in players):
            summary = play_into(writer, dataset, schedule, pool)
        else:
            summary = _play_own_agents(writer, dataset, schedule, pool)
    raise_if_stopped(summary)
    return summary


def one_or_many(agents: object) -> list[object]:
    # A network that is a sequence of layers is one agent.
    is_many = isinstance(agents, Iterable) and not isinstance(agents, str) and not callable(agents)
    return list(agents) if is_many else [agents]  # type: ignore[call-overload]


def _play_own_agents(writer: Writer, dataset: str, schedule: Schedule, pool: Workers) -> Summary:
    namesakes = Namesakes(writer.draft().connection, dataset, schedule)
    namesakes.check_by_replay()
    summary = play_into(writer, dataset, schedule, pool)
    if namesakes.runs:
        namesakes.check_new_games(writer.draft().connection)
    return summary


def simulate_into(
    writer: Writer, dataset: str, teams: Sequence[Team], n_games: int, seed: int
) -> Summary:
    return play_into(writer, dataset, Schedule(teams, n_games, seed))


def play_into(
    writer: Writer, dataset: str, schedule: Schedule, pool: Workers | None = None
) -> Summary:
    jobs, total = schedule.jobs(), schedule.total
    with (pool or schedule.workers()).started() as on_workers:
        summary = load(
            writer, dataset, jobs, on_workers=on_workers, total=total, stops_at_reject=True
        )
    if summary.rejects:
        summary.notes.clear()  # The error says more.
    if not all(player.is_batched for team in schedule.teams for player in team):
        shares = rows_of(writer.draft().connection, query_text("fallback_shares"), dataset)
        summary.notes[:0] = fallback_warnings(shares)
    return summary


def raise_if_stopped(summary: Summary) -> None:
    if summary.rejects:
        n_kept = summary.loaded + summary.already_present
        kept = f"The {n_kept} finished games are kept in {summary.dataset}."
        raise CgapError("\n".join([*summary.notes, str(summary.rejects[0]), kept]))
