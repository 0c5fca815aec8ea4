"""What the public functions return: rows that show themselves, convert, and have a chart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cgap.base.errors import CgapError
from cgap.base.output import tabulated
from cgap.base.paths import StrPath
from cgap.base.sql import Row
from cgap.reports.figure import Figure, LaidOut

if TYPE_CHECKING:
    import altair as alt

_MOST_SHOWN = 20


class Result:
    """Behaves as its Arrow table, `rows`: `result["gap"]`, `.to_pandas()`, `.to_pylist()`."""

    def __init__(
        self,
        rows: Sequence[Row],
        figure: Figure | Callable[[list[Row]], LaidOut],
        notes: Sequence[str] = (),
    ) -> None:
        self.rows = pa.Table.from_pylist(list(rows))
        self.notes = list(notes)
        self._figure = figure

    def plot(self) -> alt.TopLevelMixin:
        """An altair chart of the rows."""
        from cgap.reports.charts.base import to_altair

        chart: alt.TopLevelMixin = to_altair(self._spec())
        return chart

    def save_plot(self, path: StrPath) -> None:
        """Write the chart as .svg, .pdf or .png."""
        from cgap.reports.charts.base import save, to_svg

        save(to_svg(self._spec()), Path(path))

    def _spec(self) -> dict[str, Any]:
        rows, figure = self.rows.to_pylist(), self._figure
        if not rows:
            raise CgapError("there is no row to plot")
        item = (
            figure(rows) if callable(figure) else LaidOut(replace(figure, most_drawn=100), "", rows)
        )
        return item.spec or {}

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
        return "\n".join([self._table("table").rstrip(), *self._footnotes()])

    def _repr_html_(self) -> str:
        from html import escape

        return self._table("html") + "".join(f"<p>{escape(n)}</p>" for n in self._footnotes())

    def _table(self, form: str) -> str:
        shown = self.rows.slice(0, _MOST_SHOWN)
        cells = [list(row.values()) for row in shown.to_pylist()]
        is_numeric = [pa.types.is_primitive(field.type) for field in shown.schema]
        return tabulated(shown.column_names, cells, form, is_numeric)

    def _footnotes(self) -> list[str]:
        n_more = len(self) - _MOST_SHOWN
        return [f"... and {n_more:,} more rows"] * (n_more > 0) + self.notes
