"""Write the report."""

import sys
from collections.abc import Sequence
from pathlib import Path

from cgap.analysis.evaluations import Evaluations
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.page_queries import for_datasets
from cgap.analysis.selection.decisions import Decisions
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.words import listed
from cgap.reports.decisions import render_decisions
from cgap.reports.report import SAMPLE, Report
from cgap.reports.study import Study
from cgap.store.lake import Lake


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
        study = Study(connection, lake, by, cluster)
        if decisions:
            items, name = study.of_decisions(decisions), f"report-{decisions.table.lower()}"
            page = render_decisions(decisions.table, items)
        else:
            covered = existing_datasets(connection, datasets)
            if not datasets:
                covered = sorted(set(covered) - Evaluations(connection).datasets)
            whole = Report(lake, covered, is_chosen=bool(datasets or by))
            if by:
                where = [for_datasets("{chosen}", covered)]
                whole.lead_with(study.of_moves(Selection(where=where, join=join, on=on)))
            page = whole.render(connection, sys.maxsize if all_games else SAMPLE)
            items, name = whole.figures, "report"
    for item in items if figures else ():
        item.write_files(Path(figures or ""))
    return write_text(Path(out or f"out/{name}.html"), page)
