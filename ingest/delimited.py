"""Tables of text as people and spreadsheets save them: any usual separator, titles, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from cgap.errors import Unreadable
from cgap.ingest.reader import File

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
# A row of units under the header, and one of totals at the foot, are not data.
_UNIT = re.compile(r"(?!n/?a$|nan$|null$|-$)\D{1,12}", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    # The line on which each row ends.
    lines: list[int]
    separator: str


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


def parse_table(text: str, separator: str | None = None) -> TextTable:
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    separator = separator or max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    try:
        numbered = list(_filled_rows(text, separator, is_strict=True))
    except csv.Error as error:
        raise Unreadable(f"a quote is never closed, or a cell is too long ({error})") from error
    return table_of_rows(numbered, separator)


def table_of_rows(numbered: list[tuple[int, list[str]]], separator: str) -> TextTable:
    """Find the header among rows that are not empty, and drop the columns that are."""
    if not numbered:
        raise Unreadable("the table is empty")
    (_, header), *body = numbered[_count_titles([row for _, row in numbered[:_SAMPLE_ROWS]]) :]
    # Files joined end to end repeat their header.
    body = [(line, row) for line, row in body if row != header]
    if len(body) > 1 and _is_units(body[0][1], body[1][1]):
        del body[0]
    if len(body) > 1 and _TOTAL.fullmatch(next(filter(None, body[-1][1]))):
        del body[-1]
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
    return TextTable([header[place] for place in kept], rows, [line for line, _ in body], separator)


def _is_units(row: list[str], next_row: list[str]) -> bool:
    """Whether a row has only short words above numbers, and nothing in its other cells."""
    filled = [(cell, below) for cell, below in zip(row, next_row, strict=False) if cell]
    return len(filled) < len(row) and all(
        _UNIT.fullmatch(cell) and re.fullmatch(r"[-+]?[\d., ]+", below) for cell, below in filled
    )


def tidy(cell: str) -> str:
    return cell.replace("\u00a0", " ").strip()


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
    """The rows above the header: narrower than the table, or with only their first cell filled."""
    width = _usual_width(rows)
    if width == 1:
        return 0
    # A row just one cell short may be a header that lacks a name, which is an error to report.
    is_header = (len(row) >= width - 1 and not _is_lone_cell(row, rows) for row in rows)
    return next((place for place, found in enumerate(is_header) if found), 0)


def _is_lone_cell(row: list[str], rows: list[list[str]]) -> bool:
    """Whether only the table's first column is filled, in a table that has more."""
    margin = min(next(place for place, cell in enumerate(other) if cell) for other in rows)
    return _used_width(row) == margin + 1 < max(map(_used_width, rows))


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
