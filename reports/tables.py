"""Rows as a table on the page, and as CSV and LaTeX to download."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from cgap.base.definitions import GRAIN
from cgap.base.output import as_csv, tabulated
from cgap.base.sql import Row
from cgap.reports.pages import P_VALUE, PERCENT, PLAIN, POINTS, number

_IN_POINTS = ("gap", "signal", "partners_gap", "partners_ci", "published", "loss_difference")
_IN_PERCENT = ("mean_p", "share", "playability", "disambiguation", "partner_loss")
# These take the unit of whatever their figure is about.
_OF_THE_FIGURE = ("estimate", "ci_low", "ci_high", "difference")
_PLAIN_SIGNS = {"−": "-", "–": "--"}


def unit_of(column: str, figure_unit: str) -> str:
    if column in _OF_THE_FIGURE:
        return figure_unit
    if column.startswith(_IN_POINTS):
        return POINTS
    if column.startswith(_IN_PERCENT) or column.endswith(("_share", "_rate")):
        return PERCENT
    return P_VALUE if column.startswith("p_") else PLAIN


@dataclass(frozen=True)
class Table:
    headers: list[str]
    cells: list[list[str]]
    is_numeric: list[bool]
    n_left_out: int
    # The CSV has the values as the views give them; the LaTeX has them as the page does.
    csv_link: str
    latex_link: str


def make_table(rows: Sequence[Row], figure_unit: str | None, limit: int) -> Table:
    """`figure_unit` None leaves every number as it is."""
    shown, columns = rows[:limit], list(rows[0])
    visible = [
        column
        for column in columns
        if column not in GRAIN[1:] or len({row[column] for row in rows}) > 1
    ]
    units = [PLAIN if figure_unit is None else unit_of(c, figure_unit) for c in visible]
    headers = [
        column.replace("_", " ") + (" (pp)" if unit == POINTS else "")
        for column, unit in zip(visible, units, strict=True)
    ]
    cells = [
        [number(row[column], unit) for column, unit in zip(visible, units, strict=True)]
        for row in shown
    ]
    is_numeric = [not any(isinstance(row[column], str) for row in shown) for column in visible]
    plain = [[cell.translate(str.maketrans(_PLAIN_SIGNS)) for cell in row] for row in cells]
    csv = as_csv(columns, (list(row.values()) for row in shown))
    latex = tabulated(headers, plain, "latex", is_numeric)
    return Table(
        headers, cells, is_numeric, len(rows) - len(shown), _link("csv", csv), _link("x-tex", latex)
    )


def _link(kind: str, text: str) -> str:
    squeezed = " ".join(filter(None, text.split(" "))) if kind == "x-tex" else text
    return f"data:text/{kind};charset=utf-8,{quote(squeezed, safe=' ,:/+()=')}"
