"""Give each column of text its type. Different cells never become one value in silence."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.errors import Unreadable
from cgap.ingest.sheets.layout import NUMBER, Conventions, TextTable
from cgap.ingest.sheets.values import (
    DATES,
    MISSING,
    any_match,
    as_moments,
    as_numbers,
    as_truths,
    is_missing,
    tidied,
)

# Columns that are text in the store, and so must be text to be joined.
_IDS = {"dataset", "source_id", "player", "actor", "partner"}
_PIECE = 1 << 18
# No version, list or code is written with a sign, a percent sign, or decimals like these.
_MEASURED = r"[-+%\x{2212}]|[.,]0\d|\.\d{4}"

# What a column's texts mean under each convention that fits them all.
Readings = dict[str, pa.ChunkedArray]


class _Column:
    """Cells, kept as the different texts of each piece, so that a text is read once a piece."""

    def __init__(self, table: TextTable, name: str, cells: pa.ChunkedArray) -> None:
        self.table, self.name = table, name
        starts = range(0, len(cells) or 1, _PIECE)
        pieces = [cells[at : at + _PIECE].combine_chunks().dictionary_encode() for at in starts]
        self.picks = [
            piece.indices.cast(pa.uint8()) if len(piece.dictionary) <= 256 else piece.indices
            for piece in pieces
        ]
        self.written = pa.chunked_array(piece.dictionary for piece in pieces)
        self.texts = pa.chunked_array(map(tidied, self.written.chunks))
        self.numbers: Readings = {}
        self.dates: Readings = {}
        self.truths = None

    def find_readings(self) -> None:
        if self.is_empty:
            return
        if self._is_plain:
            numbers = as_numbers(self.texts, ".")
            self.numbers = _fitting((mark, numbers) for mark in ".,")
        else:
            self.numbers = _fitting((mark, as_numbers(self._with(mark), mark)) for mark in ".,")
        if self.numbers:
            return
        self.truths = as_truths(self.texts)
        day_first = month_first = as_moments(self.texts, "dmy")
        if any_match(self.texts, r"^\d\d?[-/]\d"):
            month_first = as_moments(self.texts, "mdy")
        self.dates = _fitting(zip(DATES, (day_first, month_first), strict=True))

    @cached_property
    def is_empty(self) -> bool:
        return all(is_missing(chunk).false_count == 0 for chunk in self.texts.chunks)

    @cached_property
    def _is_plain(self) -> bool:
        return not any_match(self.texts, "[.,\uff0c\uff0e]")

    def _with(self, mark: str) -> pa.ChunkedArray:
        if mark == "." or self.name not in self.table.own_numbers:
            return self.texts
        is_own = pc.is_in(self.texts, self.table.own_numbers[self.name])
        return pc.if_else(is_own, pc.replace_substring(self.texts, ".", mark), self.texts)

    def spread(self, values: pa.ChunkedArray) -> pa.ChunkedArray:
        """From a value for each text to one for each row."""
        parts, start = [], 0
        for picks, texts in zip(self.picks, self.written.chunks, strict=True):
            parts += values[start : start + len(texts)].take(picks).chunks
            start += len(texts)
        return pa.chunked_array(parts, values.type)

    def cite(self, *places: int) -> str:
        """Name some of the texts, with the first line of each."""
        texts = [self.written[int(place)].as_py() for place in places]
        rows = [pc.index(self.spread(pc.equal(self.written, text)), True).as_py() for text in texts]
        lines = " and ".join(f"line {line}" for line in self.table.lines_of(rows))
        return f"{lines}, column {self.name}: " + " and ".join(repr(text[:60]) for text in texts)

    def note(self, places: Iterable[int], words: str) -> None:
        # Without lines, which would take a pass over the file for each column.
        cells = " and ".join(repr(self.written[int(place)].as_py()[:60]) for place in places)
        self.table.notes.append(f"column {self.name}: {cells} {words}")

    def merged(self, values: pa.ChunkedArray) -> np.ndarray:
        """Pairs of places whose texts differ, though they have the same value."""
        is_text = values.type == pa.string()
        keys = (pc.rank(values, tiebreaker="dense") if is_text else values).drop_null().to_numpy()
        ordered = np.sort(keys)
        is_tie = ordered[1:] == ordered[:-1]
        del ordered
        pairs = [np.empty((0, 2), np.int64)]
        if is_tie.any():
            places = np.argsort(keys)
            if values.null_count and not is_text:
                places = np.flatnonzero(values.is_valid())[places]
            written, ties = self.written.combine_chunks(), np.flatnonzero(is_tie)
            for start in range(0, len(ties), _PIECE):
                one, other = (places[ties[start : start + _PIECE] + step] for step in (0, 1))
                differs = pc.not_equal(written.take(one), written.take(other))
                pairs.append(np.column_stack([one, other])[np.flatnonzero(differs)])
        return np.sort(np.concatenate(pairs))


def typed_table(table: TextTable, conventions: Conventions) -> pa.Table:
    """Empties `table` as it goes, to hold each column only once, and adds to its notes."""
    as_number = {name.lower() for name in conventions.number}
    as_text = {name.lower() for name in conventions.text}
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
        is_list |= (
            table.heading.is_survey and any_match(column.texts, ",") and table.separator != ";"
        )
        if is_list and not conventions.decimal and column.name.lower() not in as_number:
            column.numbers = {}
    proven_mark = _settled([column.numbers for column in columns])
    date_order = conventions.date_order or _settled([column.dates for column in columns])

    arrays = []
    while columns:
        column = columns.pop(0)
        is_number, values = column.name.lower() in as_number, column.truths
        if column.numbers:
            mark = conventions.decimal or _likely_mark(column, proven_mark)
            values = _choose(column, column.numbers, mark, "--decimal . or --decimal ,")
            if not is_number and not _are_numbers(column, values):
                values = None
        elif is_number and not column.is_empty:
            place = _first_misfit(column.texts, conventions.decimal or ".,")
            raise Unreadable(f"{column.cite(place)} does not fit a column of numbers")
        elif values is not None:
            _note_merged(column, column.merged(values))
        elif column.dates:
            option = "--date-order dmy or --date-order mdy"
            values = _days_or_times(_choose(column, column.dates, date_order, option))
            _note_merged(column, column.merged(values))
        elif column.name.lower() not in as_text | _IDS:
            _note_stray_word(column)
        if values is not None:
            _note_missing(column, values)
        arrays.append(column.spread(_text(column) if values is None else values))
    return pa.table(arrays, table.header)


def _fitting(readings: Iterable[tuple[str, pa.ChunkedArray | None]]) -> Readings:
    return {convention: values for convention, values in readings if values is not None}


def _settled(columns: Sequence[Readings]) -> str | None:
    """The convention of the columns that fit only one, if they agree."""
    proven = {next(iter(readings)) for readings in columns if len(readings) == 1}
    return proven.pop() if len(proven) == 1 else None


def _likely_mark(column: _Column, proven: str | None) -> str | None:
    """1.234 is a decimal, unless semicolons or other columns suggest that it may be 1234."""
    if column.table.separator == ";" or pc.any(pc.match_substring(column.texts, ",")).as_py():
        return proven
    return None if proven == "," else "."


def _choose(
    column: _Column, readings: Readings, choice: str | None, option: str
) -> pa.ChunkedArray:
    if choice in readings:
        return readings[choice]
    first, *others = readings.values()
    for other in others:
        is_open = pc.not_equal(first, other)
        if (place := pc.index(is_open, True).as_py()) >= 0:
            raise Unreadable(
                f"{column.cite(place)} could be {first[place]} or {other[place]}. "
                f"Say which with {option}, or keep it with --text."
            )
    return first


def _are_numbers(column: _Column, values: pa.ChunkedArray) -> bool:
    """Whether to take a column that reads as numbers for numbers. Refuses if that is open."""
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
        is_open = pc.or_(*(pc.match_substring_regex(side, pattern) for side in (one, other)))
        if (place := pc.index(is_open, True).as_py()) >= 0:
            raise Unreadable(
                f"{column.cite(*pairs[place])} are the same number, but would differ as versions, "
                f"lists or codes. Say which with --number {column.name} or --text {column.name}."
            )
    _note_merged(column, pairs)
    return True


def _digits(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """The significant digits of numbers."""
    digits = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), r"[eE].*|[^\deE]", "")
    return pc.utf8_trim(digits, "0")


def _note_merged(column: _Column, pairs: np.ndarray) -> None:
    if len(pairs):
        column.note(pairs[0], "are read as the same value")


def _note_missing(column: _Column, values: pa.ChunkedArray) -> None:
    if values.null_count > 1 and len(marks := column.texts.filter(values.is_null()).unique()) > 1:
        places = [pc.index(column.texts, mark).as_py() for mark in marks[:4]]
        column.note(places, "are read as NULL")


def _note_stray_word(column: _Column) -> None:
    first = enumerate(column.texts[:200].to_pylist())
    present = {place: text for place, text in first if text.lower() not in MISSING}
    words = [place for place, text in present.items() if not NUMBER.fullmatch(text)]
    if 0 < 2 * len(words) < len(present):
        column.note(words[:1], "is no number, so the column is text")


def _days_or_times(moments: pa.ChunkedArray) -> pa.ChunkedArray:
    days = moments.cast(pa.date32())
    return days if days.cast(moments.type).equals(moments) else moments


def _text(column: _Column) -> pa.ChunkedArray:
    if not column.texts.equals(column.written):
        pairs = column.merged(column.texts)
        _note_merged(column, pairs[column.texts.take(pairs[:, 0]).to_numpy() != ""])
    return pc.if_else(pc.equal(column.texts, ""), None, column.texts)


def _first_misfit(texts: pa.ChunkedArray, marks: str) -> int:
    """The place of the first text up to which no decimal mark reads all as numbers."""
    return bisect_left(
        range(len(texts)),
        True,
        key=lambda last: all(as_numbers(texts[: last + 1], mark) is None for mark in marks),
    )
