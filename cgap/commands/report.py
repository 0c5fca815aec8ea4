"""Write the report."""

from collections.abc import Sequence
from pathlib import Path

from cgap.analysis.estimates import Inference, decision_roles
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.decisions import Decisions, select_decisions
from cgap.analysis.selection.relations import existing_datasets, listed
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import create_view, rows_of, select
from cgap.commands.gap import gap
from cgap.reports.decisions import render_decisions
from cgap.reports.report import render_report
from cgap.store.lake import Lake
from cgap.store.privacy import public_names
from cgap.store.scope import scoped


def report(
    datasets: Sequence[str] = (),
    *,
    out: StrPath | None = None,
    store: StrPath | None = None,
    decisions: Decisions | None = None,
    cluster: str | None = None,
    by: Sequence[str] = (),
) -> Path:
    """Write one HTML file that needs no network, by default to out/report.html.

    Without `datasets` it covers all but the panel games of `evaluate`, which share their decks
    and have their cards. With `decisions` it is about that table, as `gap` takes it.
    """
    datasets, by = listed(datasets), listed(by)
    path = Path(out or "out/report.html")
    if decisions and datasets:
        raise CgapError("--dataset is for Hanabi games, and does not go with --table")
    if decisions:
        return write_text(path, _on_decisions(decisions, cluster, by, store))
    if cluster or by:
        raise CgapError("--cluster and --by go with --table; for Hanabi moves use `cgap gap`")
    with open_for_analysis(store) as connection:
        covered = existing_datasets(connection, datasets)
        if not datasets:
            panels = "select distinct dataset from games where starts_with(source, 'panel-')"
            left_out = {name for (name,) in connection.execute(panels).fetchall()}
            covered = [name for name in covered if name not in left_out]
        with scoped(connection, covered):
            page = render_report(connection, Lake(store_path(store)), datasets)
    return write_text(path, page)


def _on_decisions(
    decisions: Decisions, cluster: str | None, by: Sequence[str], store: StrPath | None
) -> str:
    overall = gap(decisions=decisions, cluster=cluster, store=store).to_pylist()
    tables = [gap([column], decisions=decisions, cluster=cluster, store=store) for column in by]
    with open_for_analysis(store) as connection:
        chosen = select_decisions(connection, decisions, cluster, ())
        create_view(connection, "selection", select(chosen, decision_roles(Inference(cluster))))
        calibration = rows_of(connection, query_text("decision_calibration"))
        by_column = dict(zip(by, (table.to_pylist() for table in tables), strict=True))
        key = Lake(store_path(store)).manifest().key
        for rows in filter(None, by_column.values()):
            if (column := next(iter(rows[0]))).lower() == "player":
                names = public_names(connection, [row[column] for row in rows], key)
                for row, name in zip(rows, names, strict=True):
                    row[column] = name
    return render_decisions(decisions, cluster, overall, by_column, calibration)
