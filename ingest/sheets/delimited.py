"""Tables of text with any usual separator."""

import csv
import io
import re
from collections.abc import Sequence
from functools import partial
from itertools import dropwhile, islice

import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.errors import Unreadable
from cgap.ingest.containers.comments import uncommented
from cgap.ingest.containers.file import MAX_WHOLE_FILE, File
from cgap.ingest.sheets.body import text_table
from cgap.ingest.sheets.layout import (
    NUMBER,
    SheetOptions,
    SheetRow,
    SheetRows,
    TextTable,
    first_rows,
    usual_width,
)
from cgap.ingest.sheets.values import tidied

_SEPARATORS = ",;\t|"
# A separator that never occurs, for a table of one column.
_NO_SEPARATOR = "\x1f"
_SAMPLE_BYTES = 16 << 20

csv.field_size_limit(max(csv.field_size_limit(), MAX_WHOLE_FILE))


def has_columns(head: bytes, names: Sequence[str]) -> bool:
    """Whether one of a file's first lines could be a header with these names."""
    wanted = {name.encode() for name in names}
    lines = re.split(rb"[\r\n]+", uncommented(head[:4000]).lower())[:10]
    return any(wanted <= set(re.findall(rb"\w+", line)) for line in lines if b"{" not in line)


def read_rows(file: File, required: Sequence[str] = ()) -> list[dict[str, str]]:
    """A table whose columns are known, by their lower-case names."""
    table = parse_table(file.read_uncommented().encode(), SheetOptions())
    header = [name.lower() for name in table.header]
    if missing := [name for name in required if name not in header]:
        raise Unreadable(f"{file.name} has no column {missing[0]}")
    columns = (tidied(column).to_pylist() for column in table.columns)
    return [dict(zip(header, row, strict=True)) for row in zip(*columns, strict=True)]


def parse_table(content: bytes, options: SheetOptions) -> TextTable:
    """`content` is UTF-8."""
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    declared = re.match(rb'"?sep=([\t -~])"?\n', content)
    start = max(options.header_line or 1, 2 if declared else 1)
    if declared:
        separator = declared[1].decode()
    else:
        head = content[:_SAMPLE_BYTES]
        fits = {s: _fit(first_rows(_rows(head, s, start)), options) for s in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__) if any(fits.values()) else _NO_SEPARATOR
    _check_quotes(content, separator, start)
    return text_table(partial(_rows, content, separator, start), separator, options)


def _rows(content: bytes, separator: str, first: int) -> SheetRows:
    lines = islice(io.TextIOWrapper(io.BytesIO(content), "utf-8", "replace"), first - 1, None)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), first
    for cells in reader:
        yield line, cells
        line = first + reader.line_num


def _fit(sample: list[SheetRow], options: SheetOptions) -> tuple[int, ...]:
    """Score a separator: (rows of the usual width, that width), or () if it does not fit."""
    rows = [row.cells for row in sample]
    if not rows or (width := usual_width(rows)) == 1:
        return ()
    n_fitting = sum(len(row) == width for row in rows)
    if len(rows[0]) == 1:
        # That is a title above a table, or the name of one column whose cells hold the separator.
        header, *below = dropwhile(lambda row: len(row) == 1, rows)
        n_whole = sum(len(row) == 1 for row in below)
        is_list = n_fitting == 1 or n_whole >= n_fitting or all(map(NUMBER.fullmatch, header))
        if is_list or options.is_layout_stated:
            return ()
    return n_fitting, width


def _check_quotes(content: bytes, separator: str, first: int) -> None:
    """An open quote would swallow the rows below. The reader's `strict` refuses spaces as well."""
    if b'"' not in content:
        return
    body, ends = pa.scalar(content.split(b"\n", first - 1)[-1]), rf"\x{ord(separator):02x}\n"
    cell = rf' *(?:"(?:[^"]|"")*" *|[^" {ends}][^{ends}]*)?(?:[{ends}]|\z)'
    if rest := pc.replace_substring_regex(body, rf"\A(?:{cell})*", "").as_py():
        line = content.count(b"\n", 0, len(content) - len(rest)) + 1
        shown = rest[:40].partition(b"\n")[0].decode(errors="replace")
        raise Unreadable(
            f"line {line}: the quote in {shown!r} is never closed at the end of a cell"
        )
