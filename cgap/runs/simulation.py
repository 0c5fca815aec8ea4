"""Play a schedule of games, and store them. The store is locked only to commit."""

from pathlib import Path

from cgap.agents.schedule import Schedule
from cgap.analysis.card import fallback_warnings
from cgap.analysis.opening import writing
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import rows_of
from cgap.base.workers import Workers
from cgap.runs.agent_identity import IdentityCheck
from cgap.store.loading import Summary
from cgap.store.staging_area import StagedGames, StagingArea, staging_area
from cgap.store.writer import Writer


def simulate(
    store: Path, dataset: str, schedule: Schedule, workers: Workers | None = None
) -> Summary:
    """If an agent fails, the finished games are stored and CgapError is raised."""
    writer, identity = writing(store), IdentityCheck(dataset, schedule)
    with staging_area(writer) as area:
        identity.before_playing(store, area.manifest)
        games = play(area, dataset, schedule, workers)
        with writer, identity.around_publishing(writer):
            summary = publish(writer, games, schedule)
    raise_if_stopped(summary)
    return summary


def play(
    area: StagingArea,
    dataset: str,
    schedule: Schedule,
    workers: Workers | None = None,
    *,
    is_built: bool = False,
) -> StagedGames:
    with (workers or schedule.workers()).started() as on_workers:
        return area.stage(dataset, schedule.jobs(), on_workers, schedule.total, is_built)


def publish(
    writer: Writer, games: StagedGames, schedule: Schedule, dataset: str | None = None
) -> Summary:
    summary = games.publish(writer, dataset)
    if summary.rejects:
        summary.notes.clear()  # The error says more.
    if not all(player.traits.takes_whole_batches for player in schedule.players):
        shares = rows_of(writer.draft().connection, query_text("fallback_shares"), summary.dataset)
        summary.notes[:0] = fallback_warnings(shares)
    return summary


def raise_if_stopped(summary: Summary) -> None:
    if summary.rejects:
        n_kept = summary.loaded + summary.already_present
        kept = f"The {n_kept} finished games are kept in {summary.dataset}."
        raise CgapError("\n".join([*summary.notes, str(summary.rejects[0]), kept]))
