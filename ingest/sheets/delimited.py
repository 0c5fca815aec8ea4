"""Tables of text with any usual separator. The first rows tell the layout; Arrow reads the rest."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cgap.base.errors import Unreadable
from cgap.ingest.containers.file import File
from cgap.ingest.sheets.layout import (
    NUMBER,
    SAMPLE_ROWS,
    Conventions,
    Row,
    TextTable,
    find_heading,
    keep_data,
    used_width,
    usual_width,
)
from cgap.ingest.sheets.values import tidied, tidy

_SEPARATORS = ",;\t|"
# Parts nothing, for a table of one column.
_NO_SEPARATOR = "\x1f"
_MAX_ROW = 16 << 20
_SAMPLE_CELLS = 100_000

csv.field_size_limit(max(csv.field_size_limit(), 2 * _MAX_ROW))


def has_columns(head: bytes, names: Sequence[str]) -> bool:
    """Whether one of a file's first lines could be a header with these names."""
    wanted = {name.encode() for name in names}
    lines = re.split(rb"[\r\n]+", head[:4000].lower())[:10]
    return any(wanted <= set(re.findall(rb"\w+", line)) for line in lines if b"{" not in line)


def read_rows(file: File, required: Sequence[str] = ()) -> list[dict[str, str]]:
    """A table whose columns are known, by their lower-case names."""
    table = parse_table(file.read_text().encode(), Conventions())
    header = [name.lower() for name in table.header]
    if missing := [name for name in required if name not in header]:
        raise Unreadable(f"{file.name} has no column {missing[0]}")
    columns = (tidied(column).to_pylist() for column in table.columns)
    return [dict(zip(header, row, strict=True)) for row in zip(*columns, strict=True)]


def parse_table(content: bytes, conventions: Conventions) -> TextTable:
    """`content` is UTF-8."""
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not content.endswith(b"\n"):
        content += b"\n"
    declared = re.match(rb'"?sep=([\t -~])"?\n', content)
    start = max(conventions.header_line or 1, 2 if declared else 1)
    if declared:
        separator = declared[1].decode()
    else:
        fits = {s: _fit(_sample(content, s, start), conventions) for s in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__) if any(fits.values()) else _NO_SEPARATOR
    content = _with_plain_quotes(content, separator, start)
    sample = _sample(content, separator, start)
    heading = find_heading(sample, conventions)
    body = sample[heading.n_rows :]
    first = body[0].line if body else content.count(b"\n") + 1
    width = usual_width([row.cells for row in body]) if body else 0
    columns = _read_body(content, separator, first, heading.names, width)
    lines_of = partial(_lines_of, content, separator, first)
    return keep_data(
        TextTable(heading, list(heading.names), columns, lines_of, separator), conventions
    )


def _from_line(content: bytes, line: int) -> io.BytesIO:
    stream = io.BytesIO(content)
    for _ in islice(stream, line - 1):
        pass
    return stream


def _rows(stream: io.BytesIO, separator: str, first: int) -> Iterator[tuple[int, list[str]]]:
    """The rows that Arrow counts, which are all but empty lines, each with its first line."""
    lines = io.TextIOWrapper(stream, "utf-8", errors="replace")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), first
    for cells in reader:
        if cells:
            yield line, cells
        line = first + reader.line_num


def _lines_of(content: bytes, separator: str, first: int, places: Sequence[int]) -> list[int]:
    rows = islice(_rows(_from_line(content, first), separator, first), max(places) + 1)
    lines = {place: line for place, (line, _) in enumerate(rows) if place in places}
    return [lines[place] for place in places]


def _sample(content: bytes, separator: str, first: int) -> list[Row]:
    head = io.BytesIO(_from_line(content, first).read(2 * _MAX_ROW))
    sample, size = [], 0
    for line, cells in _rows(head, separator, first):
        if tidy(joined := "".join(cells)):
            sample.append(Row(line, list(map(tidy, cells))))
            size += len(cells) + len(joined) // 10
        if len(sample) == SAMPLE_ROWS or (size > _SAMPLE_CELLS and len(sample) > 10):
            break
    return sample


def _fit(sample: list[Row], conventions: Conventions) -> tuple[int, ...]:
    """How many rows a separator cuts into the same number of cells, and how many. Or nothing."""
    rows = [row.cells for row in sample]
    if not rows or (width := usual_width(rows)) == 1:
        return ()
    n_fitting = sum(len(row) == width for row in rows)
    if len(rows[0]) == 1:
        # That is a title above a table, or the name of one column whose cells hold the separator.
        header, *below = dropwhile(lambda row: len(row) == 1, rows)
        n_whole = sum(len(row) == 1 for row in below)
        is_list = n_fitting == 1 or n_whole >= n_fitting or all(map(NUMBER.fullmatch, header))
        if is_list or conventions.is_layout_stated:
            return ()
    return n_fitting, width


def _with_plain_quotes(content: bytes, separator: str, first: int) -> bytes:
    """Arrow lets an open quote swallow the rows below, and takes one after a space for text."""
    if b'"' not in content:
        return content
    start = _from_line(content, first).tell()
    offsets = pa.py_buffer(np.array([start, len(content)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(content)])
    ends, quoted = rf"\x{ord(separator):02x}\n", '"(?:[^"]|"")*"'
    cell = rf' *(?:{quoted} *|[^" {ends}][^{ends}]*)?[{ends}]'
    if rest := pc.replace_substring_regex(whole, rf"\A(?:{cell})*", "")[0].as_py():
        line = content.count(b"\n", 0, len(content) - len(rest)) + 1
        shown = rest[:40].partition(b"\n")[0].decode(errors="replace")
        raise Unreadable(
            f"line {line}: the quote in {shown!r} is never closed at the end of a cell"
        )
    if pc.match_substring_regex(whole, rf'\A(?:{cell})* +"')[0].as_py():
        plain = pc.replace_substring_regex(whole, rf"(?m)(^|[{ends}]) *({quoted})", r"\1\2")
        return content[:start] + bytes(plain[0].as_py())
    return content


def _read_body(
    content: bytes, separator: str, first: int, header: list[str], usual: int
) -> list[pa.ChunkedArray]:
    """A column of text for each name. Rows may lack or add empty cells that have no name."""
    n_named = used_width(header)
    width = max(usual, n_named)
    # By place: the rows that Arrow sets aside, and how many cells those have that cannot be right.
    uneven: dict[int, list[str]] = {}
    wrong: dict[int, int] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        cells = next(csv.reader([row.text], delimiter=separator))
        n_used = used_width(list(map(tidy, cells)))
        if n_used and (len(cells) < n_named or n_used > len(header)):
            wrong[row.number - 1] = len(cells)
            return "error"
        uneven[row.number - 1] = cells[:n_used]
        return "skip"

    def refuse(place: int, n_cells: int) -> Unreadable:
        return Unreadable(
            f"line {_lines_of(content, separator, first, [place])[0]} has {n_cells} cells, "
            f"but the header has {len(header)} (separated by {separator!r})"
        )

    schema = pa.schema((str(place), pa.string()) for place in range(width))
    table = schema.empty_table()
    try:
        if body := pa.py_buffer(content)[_from_line(content, first).tell() :]:
            table = pyarrow.csv.read_csv(
                body,
                # Only a single thread knows the number of a row.
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=_MAX_ROW, column_names=schema.names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside
                ),
                pyarrow.csv.ConvertOptions(column_types=schema),
            )
    except pa.ArrowInvalid as error:
        if wrong:
            raise refuse(*wrong.popitem()) from error
        raise Unreadable(f"a row is longer than the limit of {_MAX_ROW >> 20} MB") from error
    columns, n_even = list(table.columns), len(table)
    del table
    columns += [pa.chunked_array([pa.repeat("", n_even)])] * (len(header) - width)
    if uneven:
        before = np.array(list(uneven)) - np.arange(len(uneven))
        order = np.insert(np.arange(n_even), before, n_even + np.arange(len(uneven)))
        for place, column in enumerate(columns):
            cells = [row[place] if place < len(row) else "" for row in uneven.values()]
            columns[place] = pa.chunked_array([*column.chunks, cells]).take(order)
    for column in columns[len(header) :]:
        if (place := pc.index(pc.not_equal(tidied(column), ""), True).as_py()) >= 0:
            raise refuse(place, width)
    return columns[: len(header)]
