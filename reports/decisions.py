"""The report on a table of decisions from another domain."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.base.measures import PLAY
from cgap.base.sql import Row
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings, studies
from cgap.reports.contents.columns import CALIBRATION_COLUMNS, FAILED, GAP, PREDICTED, risk_band
from cgap.reports.figure import Figure, FilledFigure, anchor_of
from cgap.reports.lines import Column
from cgap.reports.pages import render

_DECISIONS = Column("n_plays", "Decisions")
_WHOLE = replace(
    studies.grouped_gap(PLAY, ()),
    name="gap",
    label=lambda _: "all decisions",
    title=lambda lines, _: f"Decisions {findings.how_often(lines[0], 'the baseline predicts')}",
    how_to_read="Right of zero, decisions succeed more often than the baseline predicts.",
    columns=(GAP, PREDICTED, FAILED, _DECISIONS),
)
_CALIBRATION = Figure(
    "calibration",
    "Calibration",
    "On the diagonal, decisions fail as often as the baseline predicts.",
    "",
    lambda _: "",
    (*CALIBRATION_COLUMNS[:2], _DECISIONS),
    curves(PREDICTED, has_diagonal=True),
    part=risk_band,
)

Found = tuple[str, Sequence[Row]]


def decision_figures(
    overall: Found, groupings: Sequence[Found], calibration: Found
) -> list[FilledFigure]:
    """Each argument has the code that gives some rows, and the rows."""
    figures = [FilledFigure(_WHOLE, *overall)]
    for code, rows in groupings:
        column = next(iter(rows[0]))
        # A user's column may have any name, so no name but the results' may mean anything.
        figure = replace(
            _WHOLE,
            name=f"by-{anchor_of(column.removeprefix('by_'))}",
            title=findings.spread("The gap"),
            label=studies.grouped_gap(PLAY, [column]).label,
            heading=lambda *_: "",
        )
        figures.append(FilledFigure(figure, code, rows))
    columns = _CALIBRATION.columns
    if "ci_low" not in calibration[1][0]:
        columns = [replace(column, interval=None) for column in columns]
    figures.append(FilledFigure(replace(_CALIBRATION, columns=columns), *calibration))
    for place, item in enumerate(figures, 1):
        item.number = f"Figure {place}"
    return figures


def render_decisions(table: str, figures: Sequence[FilledFigure]) -> str:
    return render("decisions.html", table=table, figures=figures)
