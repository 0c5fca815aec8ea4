"""A figure or table: where its rows come from, how they are shown, and how to read them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from cgap.analysis.naming import questions_in
from cgap.base.citations import citation
from cgap.base.definitions import definitions, names_used
from cgap.base.output import as_csv, write_text
from cgap.base.sql import Row
from cgap.base.words import listing
from cgap.reports.charts.base import Chart, Spec, save, to_svg
from cgap.reports.charts.squares import heat_map
from cgap.reports.latex import latex_lines, latex_matrix
from cgap.reports.lines import Column, Line, largest
from cgap.reports.matrices import Matrix, matrix_of
from cgap.reports.names import Names
from cgap.reports.numbers import SCORE

MOST_LISTED = 200
CUT_SHORT = Column("n_truncated", "Games cut short")
_MOST_NAMED = 4


@dataclass(frozen=True)
class Figure:
    # Its anchor, and the name of its files.
    name: str
    # Its finding, from its lines and columns; a table in an appendix has a plain title.
    title: str | Callable[[Sequence[Line], Sequence[Column]], str]
    how_to_read: str
    # SQL, in which {chosen} is a condition on the dataset, or a command that starts with `cgap`.
    code: str
    label: Callable[[Row], str]
    columns: Sequence[Column]
    chart: Chart | None = None
    # The two columns that are the sides of a heat map, in place of `chart`.
    matrix: tuple[str, str] | None = None
    # A column that splits a label's row into several, which the table names.
    part: Callable[[Row], str] | None = None
    heading: Callable[[Names, Row], str] = Names.group
    order: Callable[[Row], float] = lambda _: 0
    # The columns, beyond the grain, that a real play must share with a row to be its example.
    examples: Sequence[str] | None = None
    # The column by which the largest rows are chosen, if it is not one of the usual counts.
    count_column: str | None = None
    # Further findings from its lines, as sentences under each of a few leads.
    remarks: Callable[[Sequence[Line]], Mapping[str, Sequence[str]]] = lambda _: {}
    most_drawn: int = 20
    most_listed: int = MOST_LISTED


@dataclass
class FilledFigure:
    figure: Figure
    # As the reader would run it.
    code: str
    rows: Sequence[Row]
    names: Names = field(default_factory=Names)
    # Such as "Figure 3".
    number: str = ""
    # Such as what was sampled for it.
    note: str = ""
    # Keys that the rows have only for the chart's sake.
    hidden: Sequence[str] = ()

    def __post_init__(self) -> None:
        columns = self.figure.columns
        if CUT_SHORT not in columns and any(row.get(CUT_SHORT.name) for row in self.rows):
            self.figure = replace(self.figure, columns=(*columns, CUT_SHORT))

    @property
    def cut_short(self) -> str:
        """For a chart's caption, since its table is folded away."""
        lines = [line for line in self.lines if line.row.get(CUT_SHORT.name)]
        if not lines:
            return ""
        labels = [line.label for line in self.lines]
        where = [
            f"{line.row[CUT_SHORT.name]:,} for {line.label}"
            + f" ({line.heading})" * (labels.count(line.label) > 1)
            for line in lines[:_MOST_NAMED]
        ] + ["more in the rows"] * (len(lines) > _MOST_NAMED)
        if any(column.unit == SCORE for column in self.figure.columns):
            return f"Scores leave out games cut short, and so may be biased: {listing(where)}."
        return f"This covers games cut short: {listing(where)}."

    @cached_property
    def lines(self) -> list[Line]:
        figure = self.figure
        rows = sorted(self.rows, key=figure.order)
        lines = [
            Line(figure.heading(self.names, row), figure.label(row), row, figure.count_column)
            for row in rows
        ]
        headings = list(dict.fromkeys(line.heading for line in lines))
        places = {heading: place for place, heading in enumerate(headings)}
        return sorted(lines, key=lambda line: places[line.heading])

    @cached_property
    def matrix(self) -> Matrix | None:
        sides = self.figure.matrix
        return matrix_of(self.lines, self.figure.columns[0], *sides) if sides else None

    @cached_property
    def drawn(self) -> list[Line]:
        if self.matrix:
            shown = set(map(id, self.matrix.cells.values()))
            return [line for line in self.lines if id(line.row) in shown]
        return largest(self.lines, self.figure.most_drawn)

    @cached_property
    def listed(self) -> list[Line]:
        part, lines = self.figure.part, largest(self.lines, self.figure.most_listed)
        if not part:
            return lines
        labels = (", ".join(filter(None, (line.label, part(line.row)))) for line in lines)
        return [line._replace(label=label) for line, label in zip(lines, labels, strict=True)]

    @cached_property
    def title(self) -> str:
        title = self.figure.title
        if isinstance(title, str):
            return title
        lines, columns = self.lines, self.figure.columns
        if self.matrix:
            lines = [line for line in lines if line.heading == self.matrix.heading]
        # A title names only what the reader can see, and says so if the rest would change it.
        shown = (self.drawn if self.matrix or self.figure.chart else None) or lines
        told = title(shown, columns)
        return told if told == title(lines, columns) else f"{told} (of the largest groups)"

    @property
    def spec(self) -> Spec | None:
        chart = self.figure.chart
        return (
            heat_map(self.matrix)
            if self.matrix
            else chart and chart(self.drawn, self.figure.columns)
        )

    @cached_property
    def svg(self) -> Markup | None:
        return to_svg(spec) if (spec := self.spec) else None

    @property
    def units(self) -> list[str]:
        """What its intervals take to be independent."""
        with_interval = (
            r for r in self.rows if any(c.ends(r)[0] is not None for c in self.figure.columns)
        )
        return list(dict.fromkeys(row["unit"] for row in with_interval if row.get("unit")))

    @property
    def draws_intervals(self) -> bool:
        """False for bars and heat maps, whose intervals are in their rows alone."""
        return not self.svg or (not self.matrix and self.figure.name != "cues")

    @property
    def lacks_intervals(self) -> bool:
        columns = [column for column in self.figure.columns if column.interval is not None][:1]
        # A published figure or a forecast has no interval, however many games are behind it.
        measured = [
            row
            for row in self.rows
            if not (row.get("published") or row.get("predictor") or questions_in([row]))
        ]
        return any(
            r.get(c.name) is not None and c.ends(r)[0] is None for c in columns for r in measured
        )

    @property
    def units_in_words(self) -> str:
        if len(self.units) == 1:
            return self.units[0]
        *some, last = dict.fromkeys(word for unit in self.units for word in unit.split(" and "))
        return f"each row's own {', '.join(some)} or {last}"

    @property
    def citations(self) -> list[str]:
        names = names_used(self.figure.code) or ["ratio_of"] * bool(self.units)
        used = (definitions()[name] for name in names)
        return [citation(item) for item in used if item.kind != "table"]

    @property
    def files(self) -> dict[str, str]:
        """The CSV has all rows as the code gives them; the LaTeX has them as the page does."""
        names = [name for name in self.rows[0] if name not in self.hidden]
        listed = latex_lines(self.listed, self.figure.columns)
        return {
            "csv": as_csv(names, ([row[name] for name in names] for row in self.rows)),
            "tex": latex_matrix(self.matrix) if self.matrix else listed,
        }

    @property
    def links(self) -> dict[str, str]:
        return {
            suffix: f"data:text/plain;charset=utf-8,{quote(text, safe=' ,:/+()={}')}"
            for suffix, text in self.files.items()
        }

    def write_files(self, folder: Path) -> None:
        stem = f"{self.number.lower().replace(' ', '-')}-{self.figure.name}".lstrip("-")
        for suffix, text in self.files.items():
            write_text(folder / f"{stem}.{suffix}", text)
        for suffix in ("svg", "pdf") if self.svg else ():
            save(str(self.svg), folder / f"{stem}.{suffix}")


def anchor_of(title: str) -> str:
    return re.sub(r"[\W_]+", "-", title.lower().replace("'", "")).strip("-")
