"""Write the report."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import duckdb
from markupsafe import Markup

from cgap.analysis.evaluations import Evaluations
from cgap.analysis.flow import participant_flow
from cgap.analysis.naming import questions_in
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.page_labels import PageLabels
from cgap.analysis.page_queries import running_sampled
from cgap.analysis.selection.decisions import Decisions
from cgap.analysis.selection.identity import columns_named, find_unidentified
from cgap.analysis.selection.moves import IS_JOINED, Chosen, select_moves
from cgap.analysis.selection.narrowing import narrow
from cgap.analysis.selection.options import Selection, selection_from
from cgap.analysis.selection.participants import install_stand_ins
from cgap.analysis.selection.relations import existing_datasets
from cgap.analysis.study_results import Grouping, decision_results, group_results
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, among, columns_of, rows_of, select
from cgap.base.words import listed
from cgap.base.workers import background_executor
from cgap.reports.decisions import render_decisions
from cgap.reports.figure import FilledFigure
from cgap.reports.figure_files import write_figures
from cgap.reports.names import Names
from cgap.reports.real_moves import with_scenes
from cgap.reports.report import Report, Sampling, Scope
from cgap.reports.study import flow_figure, group_figures, selection_options, table_figures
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
    where: str | Sequence[str] | None = None,
    person: str | None = None,
    study: StrPath | None = None,
    cluster: str | None = None,
    names: bool = False,
    decisions: Decisions | None = None,
    all_games: bool = False,
    out: StrPath | None = None,
    figures: StrPath | None = None,
    store: StrPath | None = None,
) -> Path:
    """Write one HTML file that needs no network, by default to out/report.html.

    datasets:  by default those of `study`, else the games that `join` covers, else all but the
               panel games of `evaluate`, which have their cards.
    by:        lead with the gap in these groups, over the unit `cluster` if that is given.
    join, on, where, person, study: as for `gap`. They hold for every figure.
    names:     show the real values of columns that tell people apart, in place of aliases.
    decisions: report on this added table, by default to out/report-TABLE.html.
    all_games: never sample. Otherwise all but the first figures sample a dataset of 200,000 games
               or more.
    figures:   a folder for each figure's SVG, PDF, LaTeX and CSV. They replace an earlier report's.
    """
    selection = selection_from(
        where=where, join=join, on=on, person=person, study=study, datasets=listed(datasets),
        uses=[*listed(by), cluster], store=store,
    )  # fmt: skip
    by = listed(by) or selection.by
    if decisions and (datasets or join or study):
        raise CgapError("--dataset, --join, --on and --study are for Hanabi games, not for --table")
    if cluster and not (by or decisions):
        raise CgapError("--cluster goes with --by, which names the groups")
    with open_for_analysis(store) as connection:
        lake = Lake(store_path(store))
        labels = PageLabels(lake.manifest().key, names)
        if decisions:
            grouping = Grouping(by, cluster or person, labels)
            found = decision_results(connection, decisions, selection.where, grouping)
            items, name = table_figures(found), f"report-{decisions.table.lower()}"
            page = render_decisions(decisions.table, items)
        else:
            whole, stand_ins = _plan(connection, lake, selection, Grouping(by, cluster, labels))
            page = _render(connection, lake, whole, stand_ins, sys.maxsize if all_games else SAMPLE)
            items, name = whole.figures, "report"
    if figures:
        write_figures(items, Path(figures))
    return write_text(Path(out or f"out/{name}.html"), page)


def _plan(
    connection: duckdb.DuckDBPyConnection, lake: Lake, selection: Selection, grouping: Grouping
) -> tuple[Report, dict[str, str]]:
    """The report with the figures that it leads with, and what stands in for the store's tables."""

    def report_on(datasets: Sequence[str], scope: Scope) -> Report:
        counts = rows_of(connection, select("game_counts", where=[among("dataset", datasets)]))
        return Report(counts, datasets, lake.manifest().built, scope)

    datasets = existing_datasets(connection, selection.datasets)
    panels = set() if selection.datasets else Evaluations(connection).datasets
    datasets = [name for name in datasets if name not in panels]
    if not (grouping.by or selection.where or selection.tables or selection.numbers_games):
        unknown = find_unidentified(connection, datasets, (), "seats", ())
        questions = [item.who for item in unknown if item.caveat]
        return report_on(datasets, Scope(bool(selection.datasets), unidentified=questions)), {}

    where = [*selection.where, *["not " + among("dataset", sorted(panels))] * bool(panels)]
    where += [IS_JOINED] * bool(selection.tables and not selection.datasets)
    selection = replace(selection, where=where)
    moves = select_moves(connection, selection)
    narrowed, known = narrow(connection, selection, moves), moves.participants
    private = moves.identifying(
        connection, columns_named(columns_of(connection, moves.view), where)
    )
    selection = replace(selection, shown_where=grouping.labels.of_conditions(where, private))

    unknown, flow = known.unidentified_among(narrowed.datasets), []
    if (selection.study or selection.tables or selection.person) and not unknown:
        flow = participant_flow(connection, selection, known, narrowed, grouping.by)
    leading, notices = _study_figures(connection, selection, moves, grouping)
    asked = " ".join(questions_in(row for item in leading for row in item.rows))
    install_stand_ins(connection, narrowed.stand_ins)
    scope = Scope(
        is_chosen=True,
        options=selection_options(selection) if narrowed.stand_ins else {},
        splits_games=narrowed.splits_games,
        shows_names=grouping.labels.shows_names,
        notices=notices,
        unidentified=[item.who for item in unknown if item.caveat or item.who in asked],
    )
    page = report_on(narrowed.datasets, scope)
    page.lead_with(leading, flow_figure(flow, selection, grouping.by) if flow else None)
    return page, narrowed.stand_ins


def _study_figures(
    connection: duckdb.DuckDBPyConnection, selection: Selection, moves: Chosen, grouping: Grouping
) -> tuple[list[FilledFigure], list[str]]:
    """What the report leads with, and a notice for each planned model that is not there."""
    # Imported here, so that the usual report does not wait for scipy.
    from cgap.analysis.models.reporting import report_models
    from cgap.reports.models import with_models

    groups = group_results(connection, selection, moves, grouping) if grouping.by else None
    models = report_models(connection, selection, moves, grouping, groups)
    figures = group_figures(groups) if groups else []
    return with_models(figures, models, selection, grouping.cluster), models.failures


def _render(
    connection: duckdb.DuckDBPyConnection,
    lake: Lake,
    page: Report,
    stand_ins: Mapping[str, str],
    size: int,
) -> str:
    """Figures are drawn while later queries run."""
    # What stands in for the store's tables is in this process's memory.
    is_big = not stand_ins and sum(row["n_games"] for row in page.counts) >= _BIG_REPORT
    with background_executor(is_big) as helper:
        cursor = connection.cursor().execute("use cgap") if stand_ins else None
        conventions = helper.submit(
            _conventions, lake, page.main_datasets, page.names, cursor, stand_ins
        )
        sampling = Sampling(size, sample_steps(connection, size, page.datasets))
        with running_sampled(
            connection, page.datasets, page.queries, sampling.steps, stand_ins
        ) as rows:
            page.draw_main(lambda query: rows[query].result(), sampling)
            scenes = helper.submit(_scenes, lake, page.real_moves)
            page.draw_appendix(lambda query: rows[query].result(), sampling)
        return page.render(conventions.result(), scenes.result())


def _conventions(
    lake: Lake,
    datasets: Sequence[str],
    names: Names,
    cursor: duckdb.DuckDBPyConnection | None,
    stand_ins: Mapping[str, str],
) -> Markup:
    # Imported here, since they wait for numba.
    from cgap.analysis.conventions.sample import GameSampler
    from cgap.analysis.conventions.summaries import leading_conventions
    from cgap.reports.contents.conventions import report_section

    with cursor or open_for_analysis(lake.store) as connection:
        found = leading_conventions(GameSampler(connection, lake), datasets, stand_ins)
        return report_section(found, names, bool(stand_ins))


def _scenes(lake: Lake, moves: Sequence[Row]) -> list[Row]:
    if not moves:
        return []
    from cgap.store.games import public_games

    datasets, fingerprints = ([m[name] for m in moves] for name in ("dataset", "fingerprint"))
    return with_scenes(moves, dict(public_games(lake, datasets, fingerprints)))
