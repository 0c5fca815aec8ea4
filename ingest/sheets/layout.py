"""Which rows of a sheet are its header and its data, and which are titles, units or totals."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.errors import Unreadable
from cgap.ingest.sheets.values import MISSING, SPACES, as_numbers, tidied, tidy

# The first rows, which tell the layout.
SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384
NUMBER = re.compile(r"[-+]?[., ]*\d[\d., ]*(?:e[-+]?\d+|%)?", re.IGNORECASE)
_UNIT = re.compile(r"(?!n/?a$|nan$|null$|none$)\D{1,12}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[]\D+[)\]]")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_KNOWN_COLUMNS = {"dataset", "game_id", "source_id", "player"}
# A name in a Qualtrics header, and the label under it.
_SURVEY_LABELS = {
    ("StartDate", "Start Date"),
    ("RecordedDate", "Recorded Date"),
    ("ResponseId", "Response ID"),
    ("V1", "ResponseID"),
}

Cells = list[list[str]]


@dataclass(frozen=True)
class Conventions:
    """What the user has said about a table, to settle what the table does not."""

    decimal: str | None = None
    date_order: str | None = None
    text: Sequence[str] = ()
    number: Sequence[str] = ()
    header_line: int | None = None
    no_header: bool = False
    columns: Sequence[str] = ()

    @property
    def is_layout_stated(self) -> bool:
        return bool(self.header_line or self.no_header or self.columns)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def __str__(self) -> str:
        shown = ", ".join(filter(None, self.cells))
        return f"line {self.line} ({shown[:40] + '...' * (len(shown) > 40)!r})"


@dataclass(frozen=True)
class Heading:
    """All that stands above the data."""

    names: list[str]
    titles: Sequence[Row] = ()
    # The header, and the units or questions under it.
    rows: Sequence[Row] = ()
    is_survey: bool = False

    @property
    def n_rows(self) -> int:
        return len(self.titles) + len(self.rows)


@dataclass
class TextTable:
    heading: Heading
    header: list[str]
    columns: list[pa.ChunkedArray]
    # The lines on which some rows start, given their places. Slow, and for messages only.
    lines_of: Callable[[Sequence[int]], list[int]]
    separator: str
    # By column, the cells that a workbook holds as numbers, which always have a decimal point.
    own_numbers: Mapping[str, pa.Array] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def find_heading(sample: Sequence[Row], conventions: Conventions) -> Heading:
    """`sample` is the first rows that are not empty, from the header's line if that is stated."""
    if not sample:
        raise Unreadable("the table is empty")
    rows = [row.cells for row in sample]
    if max(map(len, rows)) > MAX_COLUMNS:
        raise Unreadable(f"it has more than the limit of {MAX_COLUMNS:,} columns")
    if conventions.no_header or conventions.columns:
        return Heading(_given_names(rows, conventions.columns))
    if conventions.header_line:
        return Heading(rows[0], rows=sample[:1])
    n_titles = _count_titles(rows)
    header, *below = rows[n_titles:]
    n_labels = _count_survey_labels(header, below)
    if not n_labels and _is_data(header, below):
        first = sample[n_titles]
        raise Unreadable(
            f"{first} looks like data, not like a header. If there is no header, give --no-header "
            f"or name the columns with --columns; if this is it, give --header-line {first.line}."
        )
    end = n_titles + 1 + (n_labels or _starts_with_units(below))
    return Heading(header, sample[:n_titles], sample[n_titles:end], n_labels > 0)


def keep_data(table: TextTable, conventions: Conventions) -> TextTable:
    """Drop what is not data from all that lies under a heading, and note what went."""
    heading, lines_of, notes = table.heading, table.lines_of, table.notes
    notes += [f"left out {row} as a title" for row in heading.titles]
    label = "a survey's labels" if heading.is_survey else "units"
    notes += [f"left out {row} as {label}" for row in heading.rows[1:]]
    is_data = np.ones(len(table.columns[0]), bool)
    is_data[_rows_equal_to([], table.columns)] = False
    # Files joined end to end repeat their heading. In one column, that may as well be a value.
    if not conventions.is_layout_stated and sum(map(bool, table.header)) > 1:
        for row in heading.rows:
            if len(repeats := _rows_equal_to(row.cells, table.columns)):
                is_data[repeats] = False
                lines = ", ".join(map(str, lines_of(repeats[:5].tolist())))
                more = f" and {len(repeats) - 5} more" * (len(repeats) > 5)
                notes.append(f"left out line {lines}{more} as a repeat of {row}")
        if is_data.sum() > 1:
            last = len(is_data) - 1 - int(is_data[::-1].argmax())
            cells = [tidy(column[last].as_py()) for column in table.columns]
            if _TOTAL.fullmatch(next(filter(None, cells))):
                is_data[last] = False
                is_data[last] = not _is_total(cells, table.columns, pa.array(is_data))
                verdict = "kept {} as data" if is_data[last] else "left out {} as totals"
                notes.append(verdict.format(Row(lines_of([last])[0], cells)))
    if not is_data.all():
        for place, column in enumerate(table.columns):
            table.columns[place] = column.filter(is_data)
        table.lines_of = lambda places: lines_of(np.flatnonzero(is_data)[list(places)].tolist())
    for place in reversed(range(len(table.header))):
        column = table.columns[place]
        if not table.header[place] and len(_rows_equal_to([], [column])) == len(column):
            del table.header[place], table.columns[place]
    return table


def usual_width(rows: Cells) -> int:
    widths = [len(row) for row in rows]
    return max(set(widths), key=lambda width: (widths.count(width) * min(width, 2), width))


def used_width(row: list[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _given_names(rows: Cells, names: Sequence[str]) -> list[str]:
    width = max(map(used_width, rows))
    if names and not width <= len(names) <= max(map(len, rows)):
        raise Unreadable(f"it has {width} columns, but --columns names {len(names)}")
    return list(names) or [f"column{place + 1}" for place in range(width)]


def _rows_equal_to(cells: list[str], columns: Sequence[pa.ChunkedArray]) -> np.ndarray:
    places = None
    for place, column in enumerate(columns):
        left = pc.utf8_trim(column if places is None else column.take(places), SPACES)
        is_equal = pc.equal(left, cells[place] if place < len(cells) else "").to_numpy()
        places = np.flatnonzero(is_equal) if places is None else places[is_equal]
        if not len(places):
            break
    assert places is not None
    return places


def _is_total(cells: list[str], columns: Sequence[pa.ChunkedArray], is_above: pa.Array) -> bool:
    """Whether a last row labelled Total sums the others up, or is one of them."""
    (label, labels), *others = (pair for pair in zip(cells, columns, strict=True) if pair[0])
    if pc.any(pc.equal(tidied(labels.filter(is_above)), label)).as_py():
        return False
    if len(others) + 1 < len(cells):
        return not any(cell.isalpha() and cell.lower() not in MISSING for cell, _ in others)
    for cell, column in others:
        for mark in ".,":
            texts = pa.chunked_array([*tidied(column.filter(is_above)).chunks, [cell]])
            if (numbers := as_numbers(texts, mark)) is not None and numbers[-1].is_valid:
                above, total = numbers[:-1].cast(pa.float64(), safe=False), numbers[-1].as_py()
                summaries = [summary(above).as_py() or 0 for summary in (pc.sum, pc.mean)]
                if np.isclose(summaries, total, rtol=0.01).any():
                    return True
    return False


def _cells_under(place: int, rows: Cells) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place].lower() not in MISSING]


def _are_numbers(cells: list[str]) -> bool:
    return bool(cells) and all(map(NUMBER.fullmatch, cells))


def _is_data(header: list[str], below: Cells) -> bool:
    """Whether some names are like the cells under them, and none is a word above numbers."""
    if not header[0] or not {"id", *_KNOWN_COLUMNS}.isdisjoint(map(str.lower, header)):
        return False
    # Rounds or years.
    run = [int(name) for name in header if name.isdecimal() and len(name) < 5]
    if len(run) > 1 and set(np.diff(run)) == {1} and (len(run) > 2 or run[0] > 1900):
        return False
    below = [row for row in below if row != header]
    is_alike = False
    for place, name in enumerate(header):
        if name.lower() in MISSING or not (cells := _cells_under(place, below)):
            continue
        if _are_numbers(cells) and not NUMBER.fullmatch(name):
            return False
        shapes = {re.sub(r"\d+", "0", cell) for cell in (name, *cells)}
        is_alike |= _are_numbers(cells) or len(shapes) == 1 or name in cells
    return is_alike


def _count_survey_labels(header: list[str], below: Cells) -> int:
    """Qualtrics puts the questions under the header, and mostly a row of import ids under them."""
    for place, row in enumerate(below[:2]):
        if all(re.match(r"""\{\s*["']ImportId""", cell) for cell in row if cell):
            return place + 1
    if not below:
        return 0
    labels, *answers = below
    if not _SURVEY_LABELS.isdisjoint(zip(header, labels, strict=False)):
        return 1
    # Without Qualtrics' own columns: numbered questions, and a phrase or the name under each name.
    return (
        any(re.fullmatch(r"Q\d[\d_.]*", name) for name in header)
        and len(set(labels)) == len(header)
        and (labels[0] == header[0] or (" " in labels[0] and len(labels) > 2))
        and not any(NUMBER.fullmatch(label) or label.lower() in MISSING for label in labels)
        and any(_are_numbers(_cells_under(place, answers)) for place in range(len(header)))
        and all(" " in label or label in header for label in labels)
    )


def _starts_with_units(rows: Cells) -> bool:
    """Whether the first row has only words in brackets, or no key and short words above numbers."""
    if len(rows) < 2:
        return False
    row, *below = rows
    filled = {place: cell for place, cell in enumerate(row) if cell}
    is_over_numbers = [any(map(NUMBER.fullmatch, _cells_under(place, below))) for place in filled]
    if all(map(_BRACKETED.fullmatch, filled.values())):
        return any(is_over_numbers)
    key = next(place for place, cell in enumerate(below[0]) if cell)
    return (
        min(filled) > key
        and all(map(_UNIT.fullmatch, filled.values()))
        and all(
            is_over or filled[place] == "-"
            for place, is_over in zip(filled, is_over_numbers, strict=True)
        )
    )


def _count_titles(rows: Cells) -> int:
    """The rows above the header."""
    width = usual_width(rows)
    if not _KNOWN_COLUMNS.isdisjoint(map(str.lower, rows[0])) and len(rows[0]) == width:
        return 0
    titles = takewhile(
        lambda place: _is_title(rows[place], rows[place + 1 :], width), range(len(rows) - 1)
    )
    n_titles = sum(1 for _ in titles)
    return n_titles if n_titles < min(20, len(rows) - 1) or len(rows[0]) < width else 0


def _is_title(row: list[str], below: Cells, width: int) -> bool:
    """Whether a row has a few words where the rows below have a whole table."""
    named = {place for place, cell in enumerate(row) if cell}
    used = {place for other in below for place, cell in enumerate(other) if cell}
    if len(used) <= 1:
        return False
    if len(row) < width - 1 or named == {min(used | named)}:
        return True
    # The next row must then look like a header, or this one is a header that lacks a name.
    names = [cell.lower() for cell in below[0] if cell]
    is_header_next = len(names) == len(used) and not any(NUMBER.fullmatch(n) for n in names)
    has_holes = len(named) <= 2 and bool(used - named - {min(used)})
    return is_header_next and (has_holes or not _KNOWN_COLUMNS.isdisjoint(names))
