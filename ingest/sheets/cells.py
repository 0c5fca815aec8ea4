"""Infer each text column's type. Different cells never become one value without a note."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.errors import Unreadable
from cgap.ingest.sheets.layout import NUMBER, SheetOptions, TextTable
from cgap.ingest.sheets.values import (
    DATES,
    MISSING,
    PROLIFIC_MISSING,
    any_match,
    as_booleans,
    as_numbers,
    as_timestamps,
    is_missing,
    tidied,
)

# Columns that are text in the store, and so must be text to be joined.
_IDS = {"dataset", "source_id", "player", "actor", "partner"}
# No version, list or code is written with a sign, a percent sign, or decimals like these.
_MEASURED = r"[-+%\x{2212}]|[.,]0\d|\.\d{4}"
_TIME = r"^(?=.*\b\d{4}\b).*\d:\d\d"

# A column's parsed values, for each decimal mark or date order that fits all of its cells.
Readings = dict[str, pa.Array]


class _Column:
    """A dictionary-encoded column, so that each distinct text is parsed once."""

    def __init__(self, table: TextTable, name: str, cells: pa.Array) -> None:
        self.table, self.name = table, name
        encoded = cells.dictionary_encode()
        self.written, self.texts = encoded.dictionary, tidied(encoded.dictionary)
        self.text_of_row = encoded.indices.to_numpy().astype(np.min_scalar_type(len(self.written)))
        self.is_empty = is_missing(self.texts).false_count == 0
        self.numbers: Readings = {}
        self.dates: Readings = {}
        self.booleans = None

    def find_readings(self) -> None:
        if self.is_empty:
            return
        if not any_match(self.texts, "[.,\uff0c\uff0e]"):
            numbers = as_numbers(self.texts, ".")
            self.numbers = _fitting((mark, numbers) for mark in ".,")
        else:
            self.numbers = _fitting(
                (mark, as_numbers(self._with_mark(mark), mark)) for mark in ".,"
            )
        if self.numbers:
            return
        self.booleans = as_booleans(self.texts)
        day_first = month_first = as_timestamps(self.texts, "dmy")
        if any_match(self.texts, r"^\d\d?[-/]\d"):
            month_first = as_timestamps(self.texts, "mdy")
        self.dates = _fitting(zip(DATES, (day_first, month_first), strict=True))

    def _with_mark(self, mark: str) -> pa.Array:
        """The texts, with a workbook's own numbers written with this decimal mark."""
        if mark == "." or self.name not in self.table.own_numbers:
            return self.texts
        is_own = pc.is_in(self.texts, self.table.own_numbers[self.name])
        return pc.if_else(is_own, pc.replace_substring(self.texts, ".", mark), self.texts)

    def cite(self, *places: int) -> str:
        """Name some of the texts, with the first line of each."""
        lines = (
            f"line {self.table.lines[np.argmax(self.text_of_row == place)]}" for place in places
        )
        return f"{' and '.join(lines)}, column {self.name}: {self._quoted(places)}"

    def _quoted(self, places: Iterable[int]) -> str:
        return " and ".join(repr(self.written[int(place)].as_py()[:60]) for place in places)

    def note(self, places: Iterable[int], words: str) -> None:
        self.table.notes.append(f"column {self.name}: {self._quoted(places)} {words}")

    def merged(self, values: pa.Array) -> np.ndarray:
        """Pairs of places whose texts differ, though they have the same value."""
        places = pc.sort_indices(values).to_numpy()
        ordered = values.take(places)
        ties = np.flatnonzero(pc.equal(ordered[1:], ordered[:-1]).fill_null(False))
        return np.column_stack([places[ties], places[ties + 1]])


def typed_table(table: TextTable, options: SheetOptions) -> pa.Table:
    """Empties `table` as it goes, to hold each column only once, and adds to its notes."""
    as_number = {name.lower() for name in options.number}
    as_text = {name.lower() for name in options.text}
    if unknown := (as_number | as_text) - {name.lower() for name in table.header}:
        raise Unreadable(f"it has no column {min(unknown)}, only {', '.join(table.header[:50])}")
    columns = [_Column(table, name, table.columns.pop(0)) for name in table.header]
    pa.default_memory_pool().release_unused()
    for column in columns:
        name = column.name.lower()
        if name not in as_text and name not in _IDS - as_number:
            column.find_readings()
    has_points = table.separator == "," and any(c.numbers.keys() == {"."} for c in columns)
    for column in columns:
        # A quoted "0,1" is a list beside decimal points, and so is any "1,234" in a survey.
        is_list = has_points and column.numbers.keys() == {","}
        is_list |= table.is_qualtrics and any_match(column.texts, ",") and table.separator != ";"
        if is_list and not options.decimal and column.name.lower() not in as_number:
            column.numbers = {}
    proven_mark = _proven_choice([column.numbers for column in columns])
    date_order = options.date_order or _proven_choice([column.dates for column in columns])

    arrays = []
    while columns:
        column = columns.pop(0)
        is_number, values = column.name.lower() in as_number, column.booleans
        if column.numbers:
            mark = options.decimal or _likely_mark(column, proven_mark)
            values = _choose(column, column.numbers, mark, "--decimal . or --decimal ,")
            if not is_number and not _are_numbers(column, values):
                values = None
        elif is_number and not column.is_empty:
            place = _first_misfit(column.texts, options.decimal or ".,")
            raise Unreadable(f"{column.cite(place)} does not fit a column of numbers")
        elif values is not None:
            _note_merged(column, column.merged(values))
        elif column.dates:
            option = "--date-order dmy or --date-order mdy"
            values = _days_or_times(_choose(column, column.dates, date_order, option))
            _note_merged(column, column.merged(values))
        elif column.name.lower() not in as_text | _IDS:
            _note_stray_word(column)
        if values is None:
            values = _text(
                column, [""] if column.name.lower() in as_text else ["", *PROLIFIC_MISSING]
            )
        _note_missing(column, values)
        arrays.append(values.take(column.text_of_row))
    return pa.table(arrays, table.header)


def _fitting(readings: Iterable[tuple[str, pa.Array | None]]) -> Readings:
    return {convention: values for convention, values in readings if values is not None}


def _proven_choice(columns: Sequence[Readings]) -> str | None:
    """The decimal mark or date order of the unambiguous columns, if they agree."""
    proven = {next(iter(readings)) for readings in columns if len(readings) == 1}
    return proven.pop() if len(proven) == 1 else None


def _likely_mark(column: _Column, proven: str | None) -> str | None:
    """1.234 is a decimal, unless semicolons or other columns suggest that it may be 1234."""
    if column.table.separator == ";" or any_match(column.texts, ","):
        return proven
    return None if proven == "," else "."


def _choose(column: _Column, readings: Readings, choice: str | None, option: str) -> pa.Array:
    if choice in readings:
        return readings[choice]
    first, *others = readings.values()
    for other in others:
        is_ambiguous = pc.not_equal(first, other)
        if (place := pc.index(is_ambiguous, True).as_py()) >= 0:
            raise Unreadable(
                f"{column.cite(place)} could be {first[place]} or {other[place]}. "
                f"Say which with {option}, or keep it with --text."
            )
    return first


def _are_numbers(column: _Column, values: pa.Array) -> bool:
    """Whether a column that parses as numbers should be numeric. Raises if that is ambiguous."""
    advice = f"so the column is text; --number {column.name} reads it as numbers"
    if values.type == pa.float64():
        is_lost = pc.greater_equal(pc.abs(values), 2.0**53)
        if pc.any(is_lost).as_py():
            is_whole = pc.invert(pc.match_substring_regex(column.texts, r"[eE]|[.,]\d{1,2}$"))
            is_lost = pc.or_(pc.and_(is_lost, is_whole), pc.is_inf(values))
        if (place := pc.index(is_lost, True).as_py()) >= 0:
            column.note([place], f"has more digits than a double holds, {advice}")
            return False
    pairs = column.merged(values)
    if not len(pairs):
        return True
    one, other = (column.texts.take(places) for places in pairs.T)
    is_rounded = pc.not_equal(_digits(one), _digits(other))
    if (place := pc.index(is_rounded, True).as_py()) >= 0:
        column.note(pairs[place], f"differ by less than a double holds, {advice}")
        return False
    if not any_match(column.texts, _MEASURED):
        # 1.10 may be the version after 1.1, "3,0" a list, and 12e4 a code. 2.0 is always 2.
        pattern = r"^\d+(?:\.\d*[1-9]0+|,\d?0)$|[eE]"
        is_ambiguous = pc.or_(*(pc.match_substring_regex(side, pattern) for side in (one, other)))
        if (place := pc.index(is_ambiguous, True).as_py()) >= 0:
            raise Unreadable(
                f"{column.cite(*pairs[place])} are the same number, but would differ as versions, "
                f"lists or codes. Say which with --number {column.name} or --text {column.name}."
            )
    _note_merged(column, pairs)
    return True


def _digits(texts: pa.Array) -> pa.Array:
    """The significant digits of numbers."""
    digits = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), r"[eE].*|[^\deE]", "")
    return pc.utf8_trim(digits, "0")


def _note_merged(column: _Column, pairs: np.ndarray) -> None:
    if len(pairs):
        column.note(pairs[0], "are read as the same value")


def _note_missing(column: _Column, values: pa.Array) -> None:
    marks = column.texts.filter(values.is_null()).unique().to_pylist()
    if len(marks) > 1 or set(marks) & set(PROLIFIC_MISSING):
        places = [pc.index(column.texts, mark).as_py() for mark in marks[:4]]
        column.note(places, f"{'are' if len(places) > 1 else 'is'} read as NULL")


def _note_stray_word(column: _Column) -> None:
    first = enumerate(column.texts[:200].to_pylist())
    present = {place: text for place, text in first if text.lower() not in MISSING}
    words = [place for place, text in present.items() if not NUMBER.fullmatch(text)]
    if 0 < 2 * len(words) < len(present):
        column.note(words[:1], "is not a number, so the column is text")
    elif words and all(re.search(_TIME, present[place][:60]) for place in words):
        column.note(words[:1], "has a form or time zone that cgap does not know, so it stays text")


def _days_or_times(timestamps: pa.Array) -> pa.Array:
    days = timestamps.cast(pa.date32())
    return days if days.cast(timestamps.type).equals(timestamps) else timestamps


def _text(column: _Column, nulls: list[str]) -> pa.Array:
    if not column.texts.equals(column.written):
        pairs = column.merged(column.texts)
        _note_merged(column, pairs[np.array(column.texts.take(pairs[:, 0])) != ""])
    return pc.if_else(pc.is_in(column.texts, pa.array(nulls)), None, column.texts)


def _first_misfit(texts: pa.Array, marks: str) -> int:
    """The index of the first text at which no decimal mark fits all the texts so far."""
    return bisect_left(
        range(len(texts)),
        True,
        key=lambda last: all(as_numbers(texts[: last + 1], mark) is None for mark in marks),
    )
