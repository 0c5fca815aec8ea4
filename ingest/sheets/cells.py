"""Give a column of text its type. Where two readings would give different values, refuse."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.ingest.sheets.delimited import TextTable

# These mean "no value" in a column of numbers, dates or truths. In one of text they are text.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\u2013", "\u2014", "."}
_MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# Columns that are text in the store, and so must be text to be joined.
_IDS = {"dataset", "source_id", "player", "actor", "partner"}
_GAPS = " '\u2019"
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{grouping}{_GAPS}]\d{{3}})+)"
        rf"(?:\{mark}\d+)?|\{mark}\d+)(?:[eE][-+]?\d{{1,3}})?(?:\s?%)?",
        re.ASCII,
    )
    for mark, grouping in (".,", ",.")
}
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_CLEAR_DATES = (
    "%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y",
    "%b %d, %Y", "%B %d, %Y", "%b %d %Y",
)  # fmt: skip
_DATES = {
    "dmy": (*_CLEAR_DATES, "%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"),
    "mdy": (*_CLEAR_DATES, "%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"),
}

Reading = dict[str, Any]


@dataclass(frozen=True)
class Conventions:
    """What the user has said about a table, to settle what the table does not."""

    decimal: str | None = None
    date_order: str | None = None
    text: Sequence[str] = ()
    header_line: int | None = None


class TypedNumber(str):
    """A workbook's own number, written with a point whatever its text cells use."""


def typed_table(table: TextTable, conventions: Conventions) -> pa.Table:
    columns = [[row[place] for row in table.rows] for place in range(len(table.header))]
    as_text = _IDS | {name.lower() for name in conventions.text}
    values = [
        []
        if name.lower() in as_text
        else [c for c in dict.fromkeys(cells) if c.lower() not in _MISSING]
        for name, cells in zip(table.header, columns, strict=True)
    ]
    numbers = [_readings(cells, ".,", _number) for cells in values]
    dates = [_readings(cells, list(_DATES), _moment) for cells in values]
    if table.separator == "," and any(readings.keys() == {"."} for readings in numbers):
        # Beside decimal points, a quoted "0,1" is a list.
        numbers = [{} if readings.keys() == {","} else readings for readings in numbers]
    proven_mark = _settled(numbers)
    date_order = conventions.date_order or _settled(dates)

    arrays = []
    for place, cells in enumerate(columns):
        reading = _truths(values[place])
        mark = conventions.decimal or _likely_mark(values[place], table.separator, proven_mark)
        for options, choice, option in (
            (numbers[place], mark, "--decimal . or --decimal ,"),
            (dates[place], date_order, "--date-order dmy or --date-order mdy"),
        ):
            if options and not reading:
                reading = _choose(options, choice, table, place, option)
        arrays.append(_array(cells, reading))
    return pa.table(arrays, table.header)


def _readings(
    cells: Sequence[str], conventions: Sequence[str], parse: Callable[[str, str], Any]
) -> dict[str, Reading]:
    """What the cells mean under each convention that fits them all."""
    readings = {}
    for convention in conventions if cells else ():
        try:
            readings[convention] = {cell: parse(cell, convention) for cell in cells}
        except ValueError:
            continue
    return readings


def _settled(columns: Sequence[dict[str, Reading]]) -> str | None:
    """The convention of the columns that fit only one, if they agree."""
    proven = {next(iter(readings)) for readings in columns if len(readings) == 1}
    return proven.pop() if len(proven) == 1 else None


def _likely_mark(cells: Sequence[str], separator: str, proven: str | None) -> str | None:
    """1.234 is a decimal, unless semicolons or other columns suggest that it may be 1234."""
    if separator == ";" or any("," in cell for cell in cells):
        return proven
    return None if proven == "," else "."


def _choose(
    readings: dict[str, Reading], choice: str | None, table: TextTable, place: int, option: str
) -> Reading:
    if choice in readings:
        return readings[choice]
    first, *others = readings.values()
    for line, row in zip(table.lines, table.rows, strict=True):
        cell = row[place]
        if others and first.get(cell) != others[0].get(cell):
            raise Unreadable(
                f"line {line}, column {table.header[place]}: {cell!r} could be {first[cell]} or "
                f"{others[0][cell]}. Say which with {option}, or keep it with --text."
            )
    return first


def _number(cell: str, mark: str) -> int | float:
    if isinstance(cell, TypedNumber):
        return float(cell)
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    # Spreadsheets may write -5 as (5) or 5-.
    cell = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", cell)
    # Leading zeros do not match: 007 is an id, and stays text.
    if not _NUMBERS[mark].fullmatch(cell):
        raise ValueError(cell)
    plain = re.sub(rf"[^-\deE\{mark}]", "", cell).replace(mark, ".")
    if cell.endswith("%"):
        return float(Decimal(plain) / 100)
    if plain.lstrip("-").isdigit():
        if abs(int(plain)) >= 2**63:
            raise ValueError(cell)
        return int(plain)
    return float(plain)


def _moment(cell: str, order: str) -> datetime:
    if not 6 <= len(cell) <= 40 or not re.search(r"\d[-/., ]", cell):
        raise ValueError(cell)
    if re.match(r"\d{4}-\d\d-\d\d", cell):
        moment = datetime.fromisoformat(cell)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    for clock in _CLOCKS[1:] if ":" in cell else _CLOCKS[:1]:
        for date in _DATES[order]:
            try:
                return datetime.strptime(cell, date + clock)
            except ValueError:
                continue
    raise ValueError(cell)


def _truths(cells: Sequence[str]) -> Reading:
    is_truth = all(cell.lower() in ("true", "false") for cell in cells)
    return {cell: cell.lower() == "true" for cell in cells} if is_truth else {}


def _array(cells: Sequence[str], reading: Reading) -> pa.Array:
    has_huge = any(type(value) is int and abs(value) > 2**53 for value in reading.values())
    if not reading or (has_huge and float in map(type, reading.values())):
        return pa.array([cell or None for cell in cells], pa.string())
    if all(isinstance(value, datetime) and value.time() == time() for value in reading.values()):
        reading = {cell: moment.date() for cell, moment in reading.items()}
    return pa.array([reading.get(cell) for cell in cells])
