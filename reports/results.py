"""What the public functions return: rows that show themselves, convert, and have a chart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cgap.base.errors import CgapError
from cgap.base.output import tabulated
from cgap.base.paths import StrPath
from cgap.base.sql import Row
from cgap.reports.charts.base import NARROW, Spec, save, to_altair, to_svg
from cgap.reports.figure import Figure, FilledFigure
from cgap.reports.lines import Column
from cgap.reports.numbers import TEXT

if TYPE_CHECKING:
    import altair as alt

_MOST_SHOWN, _MOST_DRAWN = 20, 100


class Result:
    """Behaves as its Arrow table, `rows`: `result["gap"]`, `.to_pandas()`, `.to_pylist()`."""

    def __init__(self, rows: Sequence[Row], figure: Figure, notes: Sequence[str] = ()) -> None:
        self.rows = pa.Table.from_pylist(list(rows))
        self.notes = list(notes)
        self._figure = figure

    def plot(self) -> alt.TopLevelMixin:
        """An altair chart of the rows."""
        chart: alt.TopLevelMixin = to_altair(self._spec())
        return chart

    def save_plot(self, path: StrPath) -> None:
        """Write the chart as .svg, .pdf or .png."""
        save(to_svg(self._spec()), Path(path))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "rows":
            raise AttributeError(name)
        return getattr(self.rows, name)

    def __getitem__(self, key: Any) -> Any:
        return self.rows[key]

    def __len__(self) -> int:
        return len(self.rows)

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self.rows.__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        table, notes = self._shown("table")
        return "\n".join(filter(None, [table.rstrip(), *notes]))

    def _repr_html_(self) -> str:
        table, notes = self._shown("html")
        return table + "".join(f"<p>{escape(note)}</p>" for note in notes)

    def _laid_out(self) -> FilledFigure:
        return FilledFigure(
            replace(self._figure, most_drawn=_MOST_DRAWN), "", self.rows.to_pylist()
        )

    def _spec(self) -> Spec:
        if not len(self):
            raise CgapError("there is no row to plot")
        return self._laid_out().spec(NARROW) or {}

    def _shown(self, form: str) -> tuple[str, list[str]]:
        """The table as a page would have it, and what goes under it."""
        if not len(self):
            return "", self.notes or ["no rows"]
        item = self._laid_out()
        lines, columns = item.listed[:_MOST_SHOWN], list(item.figure.columns)
        columns += [Column("note", "Note", TEXT)] * ("note" in lines[0].row)
        labels = [place for place in (0, 1) if any(line[place] for line in lines)]
        cells = [
            [*(line[place] for place in labels), *(column.told(line.row) for column in columns)]
            for line in lines
        ]
        headers = [""] * len(labels) + [column.title for column in columns]
        is_numeric = [False] * len(labels) + [column.unit != TEXT for column in columns]
        n_more = len(item.lines) - len(lines)
        more = [f"... and {n_more:,} more rows"] * (n_more > 0)
        return tabulated(headers, cells, form, is_numeric), more + self.notes
