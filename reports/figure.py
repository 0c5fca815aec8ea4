"""A figure: where its rows come from, how they are drawn, and how to read them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import duckdb

from cgap.base.definitions import definitions, names_used
from cgap.base.sql import Row
from cgap.reports.charts.base import Chart, Drawing
from cgap.reports.pages import POINTS
from cgap.reports.tables import Table, make_table

MOST_ROWS = 250


@dataclass(frozen=True)
class Figure:
    title: str
    how_to_read: str
    # The query for its rows; with `compute`, the one that the computation starts from.
    sql: str
    chart: Chart | None = None
    # The unit of its estimates and intervals. None leaves all numbers as they are.
    unit: str | None = POINTS
    compute: Callable[[duckdb.DuckDBPyConnection], list[Row]] | None = None
    # What a store must have for the figure to have rows.
    needs: str = "completed games with plays"
    has_examples: bool = False
    is_folded: bool = False
    most_rows: int = MOST_ROWS

    @property
    def anchor(self) -> str:
        return anchor_of(self.title)

    @property
    def versions(self) -> list[str]:
        used = (definitions()[name] for name in names_used(self.sql))
        return [item.citation for item in used if item.kind != "table"]


@dataclass(frozen=True)
class Section:
    title: str
    introduction: str
    figures: Sequence[Figure]

    @property
    def anchor(self) -> str:
        return anchor_of(self.title)


@dataclass(frozen=True)
class LaidOut:
    figure: Figure
    rows: Sequence[Row]
    drawing: Drawing
    table: Table | None

    @property
    def units(self) -> list[str]:
        """What its intervals take to be independent."""
        with_interval = (row for row in self.rows if row.get("ci_low") is not None)
        return list(dict.fromkeys(row["unit"] for row in with_interval if row.get("unit")))


def lay_out(figure: Figure, rows: Sequence[Row], drawn: Sequence[Row] | None = None) -> LaidOut:
    """`drawn` are the chart's rows, where they are not the table's."""
    drawn = rows if drawn is None else drawn
    return LaidOut(
        figure,
        rows,
        figure.chart(drawn) if figure.chart and drawn else Drawing(),
        make_table(rows, figure.unit, figure.most_rows) if rows else None,
    )


def anchor_of(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
