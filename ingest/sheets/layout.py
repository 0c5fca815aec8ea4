"""Which of a sheet's first rows is its header, and which are titles, labels or units."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.ingest.sheets.values import MISSING, tidy

MAX_COLUMNS = 16_384
NUMBER = re.compile(r"[-+]?[., ]*\d[\d., ]*(?:e[-+]?\d+|%)?", re.IGNORECASE)
_UNIT = re.compile(r"(?!n/?a$|nan$|null$|none$)\D{1,12}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[]\D+[)\]]")
_KNOWN_COLUMNS = {"dataset", "game_id", "source_id", "player"}
# A name in a Qualtrics header, and the label under it.
_SURVEY_LABELS = {
    ("StartDate", "Start Date"),
    ("RecordedDate", "Recorded Date"),
    ("ResponseId", "Response ID"),
    ("V1", "ResponseID"),
}
# What SurveyMonkey's second header has under a question with only one column.
_ONLY_ANSWER = ("Response", "Open-Ended Response")

Cells = list[list[str]]
# Each row's first line, and its cells as they are written.
SheetRows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class SheetOptions:
    """The user's options for reading a table, which settle what cannot be inferred."""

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


class SheetRow(NamedTuple):
    line: int
    cells: list[str]

    def __str__(self) -> str:
        shown = ", ".join(filter(None, self.cells))
        return f"line {self.line} ({shown[:40] + '...' * (len(shown) > 40)!r})"


@dataclass
class TextTable:
    header: list[str]
    # The header, and the units or questions under it.
    header_rows: Sequence[SheetRow] = ()
    is_qualtrics: bool = False
    notes: list[str] = field(default_factory=list)
    columns: list[pa.Array] = field(default_factory=list)
    # The line on which each row starts.
    lines: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))
    separator: str = ","
    # By column, the cells that a workbook holds as numbers, which always have a decimal point.
    own_numbers: Mapping[str, pa.Array] = field(default_factory=dict)


def first_rows(rows: SheetRows) -> list[SheetRow]:
    """Enough of those that are not empty to tell the layout."""
    sample, size = [], 0
    for line, cells in rows:
        if tidy(joined := "".join(cells)):
            sample.append(SheetRow(line, list(map(tidy, cells[: MAX_COLUMNS + 1]))))
            size += len(cells) + len(joined) // 10
        if len(sample) == 200 or (size > 100_000 and len(sample) > 10):
            break
    return sample


def find_header(sample: Sequence[SheetRow], options: SheetOptions) -> TextTable:
    if not sample:
        raise Unreadable("the table is empty")
    rows = [row.cells for row in sample]
    if max(map(len, rows)) > MAX_COLUMNS:
        raise Unreadable(f"it has more than the limit of {MAX_COLUMNS:,} columns")
    if options.no_header or options.columns:
        return TextTable(_given_names(rows, options.columns))
    if options.header_line:
        return TextTable(rows[0], sample[:1])
    start = _count_titles(rows)
    first, (header, *below) = sample[start], rows[start:]
    notes = [f"left out {row} as a title" for row in sample[:start]]
    if below and _is_second_header(header, below[0]):
        notes.append(f"named the columns from {first} and {sample[start + 1]}")
        return TextTable(_joined_names(header, below[0]), sample[start : start + 2], notes=notes)
    n_labels = _count_survey_labels(header, below)
    if not n_labels and _is_data(header, below):
        raise Unreadable(
            f"{first} looks like data, not like a header. If there is no header, give --no-header "
            f"or name the columns with --columns; if this is it, give --header-line {first.line}."
        )
    if not n_labels and _may_be_data(header, below):
        notes.append(f"took {first} as the header; if it is data, give --no-header or --columns")
    labels = sample[start + 1 :][: n_labels or _starts_with_units(below)]
    kind = "a survey's labels" if n_labels else "units"
    notes += [f"left out {row} as {kind}" for row in labels]
    return TextTable(header, [first, *labels], n_labels > 0, notes)


def distinct_names(names: Sequence[str], note: Callable[[str], None]) -> list[str]:
    """A second Q2 becomes Q2_2. As in SQL, letter case makes no difference."""
    taken, last_number, distinct = set(map(str.lower, names)), dict[str, int](), list(names)
    for place, name in enumerate(names):
        if name and (key := name.lower()) in last_number:
            last_number[key] = next(
                n for n in count(last_number[key] + 1) if f"{key}_{n}" not in taken
            )
            distinct[place] = f"{name}_{last_number[key]}"
            note(f"column {place + 1} repeats the name {name}, so it is named {distinct[place]}")
        last_number.setdefault(name.lower(), 1)
    return distinct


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


def _cells_under(place: int, rows: Cells) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place].lower() not in MISSING]


def _are_numbers(cells: list[str]) -> bool:
    return bool(cells) and all(map(NUMBER.fullmatch, cells))


def has_word_above_numbers(rows: Cells) -> bool:
    return any(
        _are_numbers(_cells_under(place, rows[1:]))
        for place, cell in enumerate(rows[0])
        if cell.lower() not in MISSING and not NUMBER.fullmatch(cell)
    )


def _is_surely_header(row: list[str]) -> bool:
    return not row[0] or not {"id", *_KNOWN_COLUMNS}.isdisjoint(map(str.lower, row))


def _may_be_data(header: list[str], below: Cells) -> bool:
    """Whether all cells are different words, so that nothing tells a header from a row."""
    cells = [cell for row in (header, *below) for cell in row if cell]
    is_words = len(set(cells)) == len(cells) and not any(cell[0].isdigit() for cell in cells)
    return is_words and not _is_surely_header(header)


def _is_data(header: list[str], below: Cells) -> bool:
    """Whether some names are like the cells under them, and none is a word above numbers."""
    below = [row for row in below if row != header]
    if _is_surely_header(header) or has_word_above_numbers([header, *below]):
        return False
    # Rounds or years.
    run = [int(name) for name in header if name.isdecimal() and len(name) < 5]
    if len(run) > 1 and set(np.diff(run)) == {1} and (len(run) > 2 or run[0] > 1900):
        return False
    for place, name in enumerate(header):
        if name.lower() not in MISSING and (cells := _cells_under(place, below)):
            shapes = {re.sub(r"\d+", "0", cell) for cell in (name, *cells)}
            if _are_numbers(cells) or len(shapes) == 1 or name in cells:
                return True
    return False


def _is_second_header(header: list[str], row: list[str]) -> bool:
    """SurveyMonkey puts the parts of each question under it, and nothing under its own columns."""
    has_id = re.fullmatch("respondent.?id", header[0], re.IGNORECASE)
    return _ONLY_ANSWER[1] in row or (not row[0] and bool(has_id or _ONLY_ANSWER[0] in row))


def _joined_names(questions: list[str], parts: list[str]) -> list[str]:
    names, question = [], ""
    for above, part in zip_longest(questions, parts, fillvalue=""):
        question = above or question
        names.append(f"{question} - {part}" if part and part not in _ONLY_ANSWER else above)
    return names


def _count_survey_labels(header: list[str], below: Cells) -> int:
    """Qualtrics puts the questions under the header, and mostly a row of import ids under them."""
    for place, row in enumerate(below[:2]):
        if any(re.match(r"""\{\s*["']ImportId""", cell) for cell in row):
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
