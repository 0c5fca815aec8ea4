"""Write the report."""

import sys
from collections.abc import Sequence
from pathlib import Path

import duckdb
from markupsafe import Markup

from cgap.analysis.evaluations import Evaluations
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.page_queries import running_sampled
from cgap.analysis.selection.decisions import Decisions
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import Selection, selection_from
from cgap.analysis.selection.relations import existing_datasets
from cgap.analysis.study_results import Grouping, decision_results, group_results
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, among, rows_of, select
from cgap.base.words import listed
from cgap.base.workers import background_executor
from cgap.reports.decisions import render_decisions
from cgap.reports.examples import with_scenes
from cgap.reports.figure import FilledFigure
from cgap.reports.names import Names
from cgap.reports.report import Report, Sampling
from cgap.reports.study import group_figures, table_figures
from cgap.store.lake import Lake
from cgap.store.sampling import sample_steps

# The answer and the counts take every game. Other figures take about this many of a large dataset.
SAMPLE = 100_000
# From this many games on, conventions and scenes are made in a second process.
_BIG_REPORT = 5_000


def report(
    datasets: str | Sequence[str] = (),
    *,
    by: str | Sequence[str] = (),
    join: str | Sequence[str] = (),
    on: str | Sequence[str] = (),
    cluster: str | None = None,
    decisions: Decisions | None = None,
    all_games: bool = False,
    out: StrPath | None = None,
    figures: StrPath | None = None,
    store: StrPath | None = None,
) -> Path:
    """Write one HTML file that needs no network, by default to out/report.html.

    datasets:  by default all but the panel games of `evaluate`, which have their cards.
    by:        lead with the gap in these groups. It takes `join`, `on` and `cluster` as `gap` does.
    decisions: report on this added table, by default to out/report-TABLE.html.
    all_games: never sample. Otherwise all but the first figures sample datasets of 200,000 games.
    figures:   a folder for each figure's SVG, PDF, LaTeX and CSV.
    """
    datasets, by, join, on = map(listed, (datasets, by, join, on))
    if decisions and (datasets or join or on):
        raise CgapError("--dataset, --join and --on are for Hanabi games, not for --table")
    if (join or on or cluster) and not (by or decisions):
        raise CgapError("--join, --on and --cluster go with --by, which names the groups")
    with open_for_analysis(store) as connection:
        lake = Lake(store_path(store))
        grouping = Grouping(by, cluster, lake.manifest().key)
        if decisions:
            items = table_figures(decision_results(connection, decisions, grouping))
            page, name = (
                render_decisions(decisions.table, items),
                f"report-{decisions.table.lower()}",
            )
        else:
            covered = existing_datasets(connection, datasets)
            if not datasets:
                covered = sorted(set(covered) - Evaluations(connection).datasets)
            counts = rows_of(connection, select("game_counts", where=[among("dataset", covered)]))
            whole = Report(counts, covered, lake.manifest().built, is_chosen=bool(datasets or by))
            if by:
                selection = selection_from(where=among("dataset", covered), join=join, on=on)
                whole.lead_with(_study_figures(connection, selection, grouping))
            page = _render(connection, lake, whole, sys.maxsize if all_games else SAMPLE)
            items, name = whole.figures, "report"
    for item in items if figures else ():
        item.write_files(Path(figures or ""))
    return write_text(Path(out or f"out/{name}.html"), page)


def _study_figures(
    connection: duckdb.DuckDBPyConnection, selection: Selection, grouping: Grouping
) -> list[FilledFigure]:
    """What the report leads with."""
    moves = select_moves(connection, selection)
    return group_figures(group_results(connection, selection, moves, grouping))


def _render(connection: duckdb.DuckDBPyConnection, lake: Lake, page: Report, size: int) -> str:
    """Figures are drawn while later queries run."""
    is_big = sum(row["n_games"] for row in page.counts) >= _BIG_REPORT
    with background_executor(is_big) as helper:
        conventions = helper.submit(_conventions, lake, page.main_datasets, page.names)
        sampling = Sampling(size, sample_steps(connection, size, page.datasets))
        with running_sampled(connection, page.datasets, page.queries, sampling.steps) as rows:
            page.draw_main(lambda query: rows[query].result(), sampling)
            scenes = helper.submit(_scenes, lake, page.examples.plays)
            page.draw_appendix(lambda query: rows[query].result(), sampling)
        return page.render(conventions.result(), scenes.result())


def _conventions(lake: Lake, datasets: Sequence[str], names: Names) -> Markup:
    # Imported here, since they wait for numba.
    from cgap.analysis.conventions.sample import GameSampler
    from cgap.analysis.conventions.summaries import leading_conventions
    from cgap.reports.contents.conventions import report_section

    with open_for_analysis(lake.store) as connection:
        return report_section(leading_conventions(GameSampler(connection, lake), datasets), names)


def _scenes(lake: Lake, plays: Sequence[Row]) -> list[Row]:
    if not plays:
        return []
    from cgap.store.games import public_games

    datasets, fingerprints = ([p[name] for p in plays] for name in ("dataset", "fingerprint"))
    return with_scenes(plays, dict(public_games(lake, datasets, fingerprints)))
