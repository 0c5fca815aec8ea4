"""The report on a table of decisions from another domain."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.analysis.selection.decisions import Decisions
from cgap.base.definitions import query_text
from cgap.base.sql import Row
from cgap.reports.charts.lines import dots
from cgap.reports.charts.squares import curves
from cgap.reports.figure import Figure, lay_out
from cgap.reports.pages import PERCENT, POINTS, render


def render_decisions(
    decisions: Decisions,
    cluster: str | None,
    overall: Sequence[Row],
    by_column: dict[str, Sequence[Row]],
    calibration: Sequence[Row],
) -> str:
    command = (
        f"cgap gap --table {decisions.table} --predicted {decisions.predicted} "
        f"--outcome {decisions.outcome}" + (f" --cluster {cluster}" if cluster else "")
    )
    whole = Figure(
        "The gap",
        "Right of zero, decisions succeed more often than the baseline predicts. Lines are 95% "
        "intervals.",
        f"-- {command}",
        dots(lambda _: "all decisions", "gap", "gap", POINTS),
    )
    figures = [lay_out(whole, overall)]
    for column, rows in by_column.items():
        figure = replace(whole, title=f"By {column}", sql=f"-- {command} --by {column}")
        chart = dots("label", "gap", "gap", POINTS)
        # A user's column may have a name that means something to a chart or a table.
        labelled = [{"label": str(row.pop(next(iter(row))))} | row for row in map(dict, rows)]
        figures.append(lay_out(replace(figure, chart=chart), labelled))
    calibrated = Figure(
        "Calibration",
        "On the diagonal, decisions fail as often as the baseline predicts.",
        query_text("decision_calibration"),
        curves("mean_p", "loss_rate", ("predicted to fail", "failed")),
        PERCENT,
    )
    figures.append(lay_out(calibrated, calibration))
    return render("decisions.html", decisions=decisions, overall=overall[0], figures=figures)
