"""The report on a table of decisions from another domain."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.base.sql import Row
from cgap.reports.charts.rows import dots
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings
from cgap.reports.contents.columns import (
    CALIBRATION_COLUMNS,
    FAILED,
    GAP,
    PREDICTED,
    how_to_read_dots,
    risk_band,
)
from cgap.reports.figure import Figure, FilledFigure, anchor_of
from cgap.reports.lines import Column, Line
from cgap.reports.names import value_in_words
from cgap.reports.pages import render

_DECISIONS = Column("n_plays", "Decisions")
_CALIBRATION = Figure(
    "calibration",
    "Calibration",
    "On the diagonal, decisions fail as often as the baseline predicts. "
    + how_to_read_dots("decisions"),
    "",
    lambda _: "",
    (*CALIBRATION_COLUMNS[:2], _DECISIONS),
    curves(PREDICTED, count=_DECISIONS, has_diagonal=True),
    part=risk_band,
)

Found = tuple[str, Sequence[Row]]


def gap_of_decisions(by: Sequence[str]) -> Figure:
    """`by` are the user's columns that label the rows."""
    return Figure(
        "-".join(["by", *(anchor_of(name.removeprefix("by_")) for name in by)]) if by else "gap",
        findings.spread("The gap") if by else _overall,
        "Right of zero, decisions succeed more often than the baseline predicts.",
        "",
        lambda row: ", ".join(f"{n} {value_in_words(row[n])}" for n in by) or "all decisions",
        (GAP, PREDICTED, FAILED, _DECISIONS),
        dots,
        heading=lambda *_: "",
        user_columns=by,
    )


def _overall(lines: Sequence[Line], _columns: Sequence[Column]) -> str:
    return f"Decisions {findings.how_often(lines[0], 'the baseline predicts')}"


def decision_figures(
    overall: Found, groupings: Sequence[Found], calibration: Found, unit: str
) -> list[FilledFigure]:
    """Each has the code that gives some rows, and the rows. Intervals are over `unit`."""
    figures = [
        FilledFigure(gap_of_decisions([]), *overall),
        *(FilledFigure(gap_of_decisions(list(own[0])[:1]), how, own) for how, own in groupings),
        FilledFigure(_CALIBRATION, *calibration),
    ]
    if "ci_low" not in calibration[1][0]:
        columns = [replace(column, interval=None) for column in _CALIBRATION.columns]
        figures[-1].figure = replace(_CALIBRATION, columns=columns)
    for place, item in enumerate(figures, 1):
        item.number, item.figure = f"Figure {place}", replace(item.figure, independent=unit)
    return figures


def render_decisions(table: str, figures: Sequence[FilledFigure]) -> str:
    return render("decisions.html", table=table, figures=figures)
