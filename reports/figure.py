"""A figure or table: where its rows come from, how they are shown, and how to read them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from operator import itemgetter
from urllib.parse import quote

from markupsafe import Markup

from cgap.analysis.naming import questions_in
from cgap.base.citations import citation
from cgap.base.definitions import definitions, names_used
from cgap.base.output import as_csv
from cgap.base.sql import Row
from cgap.base.words import listing
from cgap.reports.charts.base import NARROW, WIDE, Chart, Spec, to_svg
from cgap.reports.charts.squares import heat_map
from cgap.reports.examples import ExampleRule
from cgap.reports.latex import latex_lines, latex_matrix
from cgap.reports.lines import Column, Line, largest
from cgap.reports.matrices import Matrix, matrix_of
from cgap.reports.names import PUBLISHED, Names, mark_of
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
    examples: ExampleRule | None = None
    # For the table of contents, if its name does not say it.
    topic: str = ""
    # Columns that only label a row. Users name them, so such a name must mean nothing to cgap.
    user_columns: Sequence[str] = ()
    # What an interval needs three of.
    independent: str = "people, teams or decks"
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
    # Moves that could be its examples, best first.
    candidates: Sequence[Row] = ()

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
        results = (_results(row, figure.user_columns) for row in rows)
        lines = [
            Line(figure.heading(self.names, own), figure.label(row), own, figure.count_column)
            for row, own in zip(rows, results, strict=True)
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
        return list(map(self._with_part, largest(self.lines, self.figure.most_listed)))

    def _with_part(self, line: Line) -> Line:
        part = self.figure.part(line.row) if self.figure.part else ""
        return line._replace(label=", ".join(filter(None, (line.label, part))))

    @cached_property
    def examples(self) -> list[tuple[Line, list[Row]]]:
        """Some of the drawn lines, each with moves from among those that it counts."""
        rule, column = self.figure.examples, self.figure.columns[0]
        lines = [line for line in self.drawn if line.row.get(column.name) is not None]
        if not (rule and lines):
            return []
        found = ((line, rule.for_line(line, self.candidates)) for line in rule.rank(lines, column))
        chosen = islice(filter(itemgetter(1), found), rule.most)
        return [
            (self._with_part(line), [move | {"anchor": _anchor_of_move(move)} for move in moves])
            for line, moves in sorted(chosen, key=lambda pair: lines.index(pair[0]))
        ]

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

    def spec(self, width: int) -> Spec | None:
        if self.matrix:
            return heat_map(self.matrix, width)
        return self.figure.chart and self.figure.chart(self.drawn, self.figure.columns, width)

    @cached_property
    def svg(self) -> Markup | None:
        return to_svg(spec) if (spec := self.spec(NARROW)) else None

    @cached_property
    def wide_svg(self) -> Markup | None:
        return to_svg(spec) if (spec := self.spec(WIDE)) else None

    @property
    def units(self) -> list[str]:
        """What its intervals take to be independent."""
        rows, columns = (line.row for line in self.lines), self.figure.columns
        with_interval = (r for r in rows if any(c.ends(r)[0] is not None for c in columns))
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
            for row in (line.row for line in self.lines)
            if not (mark_of(row) == PUBLISHED or row.get("predictor") or questions_in([row]))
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


def _results(row: Row, user_columns: Sequence[str]) -> Row:
    """A view has the unit of its intervals in a column, and a command names it in its note."""
    own = {name: value for name, value in row.items() if name not in user_columns}
    named = re.match(r"\w+ over ([^;]*)", own.get("note") or "")
    return own | {"unit": named[1]} if named else own


def _anchor_of_move(move: Row) -> str:
    return f"{move['shows']}-{move['public_id']}-{move['turn']}"


def anchor_of(title: str) -> str:
    return re.sub(r"[\W_]+", "-", title.lower().replace("'", "")).strip("-")
