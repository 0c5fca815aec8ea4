"""Tables of text as people and spreadsheets save them: any usual separator, titles, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from cgap.base.errors import Unreadable
from cgap.ingest.containers.file import File

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
# A row of units under the header, and one of totals at the foot, are not data.
_UNIT = re.compile(r"(?!n/?a$|nan$|null$|-$)\D{1,12}", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[\d., ]+")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_KNOWN_COLUMNS = {"dataset", "game_id", "source_id", "player"}

NumberedRows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    # The line on which each row ends.
    lines: list[int]
    separator: str
    # The lines of titles, units and totals.
    left_out: list[int]


def has_columns(head: bytes, names: Sequence[str]) -> bool:
    """Whether one of a file's first lines could be a header with these names."""
    wanted = {name.encode() for name in names}
    lines = re.split(rb"[\r\n]+", head[:4000].lower())[:10]
    return any(wanted <= set(re.findall(rb"\w+", line)) for line in lines if b"{" not in line)


def read_rows(file: File, required: Sequence[str] = ()) -> list[dict[str, str]]:
    """A table whose columns are known, by their lower-case names."""
    table = parse_table(file.read_text())
    header = [name.lower() for name in table.header]
    if missing := [name for name in required if name not in header]:
        raise Unreadable(f"{file.name} has no column {missing[0]}")
    return [dict(zip(header, row, strict=True)) for row in table.rows]


def parse_table(text: str, header_line: int | None = None) -> TextTable:
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    try:
        numbered = list(_filled_rows(text, separator, is_strict=True))
    except csv.Error as error:
        raise Unreadable(f"a quote is never closed, or a cell is too long ({error})") from error
    return table_of_rows(numbered, separator, header_line)


def table_of_rows(numbered: NumberedRows, separator: str, header_line: int | None) -> TextTable:
    """Find the header among rows that are not empty, and drop the columns that are.

    A stated `header_line` makes every row below it data.
    """
    if header_line:
        n_titles = sum(line < header_line for line, _ in numbered)
    else:
        n_titles = _count_titles([row for _, row in numbered[:_SAMPLE_ROWS]]) if numbered else 0
    if n_titles == len(numbered):
        raise Unreadable("the table is empty")
    left_out, ((_, header), *body) = numbered[:n_titles], numbered[n_titles:]
    # Files joined end to end repeat their header.
    body = [(line, row) for line, row in body if row != header]
    if not header_line and len(body) > 1 and _is_units(body[0][1], body[1][1]):
        left_out.append(body.pop(0))
    if not header_line and len(body) > 1 and _TOTAL.fullmatch(next(filter(None, body[-1][1]))):
        left_out.append(body.pop())
    n_named = _used_width(header)
    for line, row in body:
        if len(row) < n_named or any(row[len(header) :]):
            raise Unreadable(
                f"line {line} has {len(row)} cells, but the header has {len(header)} "
                f"(separated by {separator!r})"
            )
    rows = [row + [""] * (len(header) - len(row)) for _, row in body]
    kept = [place for place, name in enumerate(header) if name or any(row[place] for row in rows)]
    rows = [[row[place] for place in kept] for row in rows]
    lines, skipped = ([line for line, _ in part] for part in (body, left_out))
    return TextTable([header[place] for place in kept], rows, lines, separator, skipped)


def _is_units(row: list[str], next_row: list[str]) -> bool:
    """Whether a row has only short words above numbers, and nothing in its first or other cells."""
    filled = [(cell, below) for cell, below in zip(row, next_row, strict=False) if cell]
    first = next(place for place, below in enumerate(next_row) if below)
    return not any(row[: first + 1]) and all(
        _UNIT.fullmatch(cell) and _NUMBER.fullmatch(below) for cell, below in filled
    )


def tidy(cell: str) -> str:
    cell = cell.replace("\u00a0", " ").strip()
    # The apostrophe that keeps a spreadsheet from running text, as in cgap's own CSV.
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _filled_rows(text: str, separator: str, is_strict: bool) -> Iterator[tuple[int, list[str]]]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=is_strict)
    for row in reader:
        cells = [tidy(cell) for cell in row]
        if any(cells):
            yield reader.line_num, cells


def _used_width(row: list[str]) -> int:
    return max(place for place, cell in enumerate(row, 1) if cell)


def _count_titles(rows: list[list[str]]) -> int:
    """The rows above the header."""
    width = _usual_width(rows)
    if not _KNOWN_COLUMNS.isdisjoint(map(str.lower, rows[0])) and len(rows[0]) == width:
        return 0
    titles = takewhile(
        lambda place: _is_title(rows[place], rows[place + 1 :], width), range(len(rows) - 1)
    )
    n_titles = sum(1 for _ in titles)
    return n_titles if n_titles < min(20, len(rows) - 1) or len(rows[0]) < width else 0


def _is_title(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a row has a few words where the rows below have a whole table."""
    named = {place for place, cell in enumerate(row) if cell}
    used = {place for other in below for place, cell in enumerate(other) if cell}
    if len(used) <= 1:
        return False
    if len(row) < width - 1 or named == {min(used | named)}:
        return True
    # The next row must then look like a header, or this one is a header that lacks a name.
    names = [cell.lower() for cell in below[0] if cell]
    is_header_next = len(names) == len(used) and not any(_NUMBER.fullmatch(n) for n in names)
    has_holes = len(named) <= 2 and bool(used - named - {min(used)})
    return is_header_next and (has_holes or not _KNOWN_COLUMNS.isdisjoint(names))


def _usual_width(rows: list[list[str]]) -> int:
    widths = [len(row) for row in rows]
    return max(set(widths), key=lambda width: (widths.count(width) * min(width, 2), width))


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows a separator cuts into the same number of cells, and how many."""
    try:
        rows = [
            row for _, row in islice(_filled_rows(text[: 1 << 20], separator, False), _SAMPLE_ROWS)
        ]
    except csv.Error:
        return 0, 0
    width = _usual_width(rows) if rows else 1
    return (sum(len(row) == width for row in rows), width) if width > 1 else (0, 0)
