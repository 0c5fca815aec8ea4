"""A user's own table, from delimited text, an Excel workbook, Parquet, Stata or JSON."""

import io
import json
import re
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from cgap.base.errors import Unreadable
from cgap.base.output import warn
from cgap.ingest.containers.file import HEAD_BYTES, MAX_WHOLE_FILE
from cgap.ingest.sheets.cells import typed_table
from cgap.ingest.sheets.delimited import parse_table
from cgap.ingest.sheets.layout import SheetOptions, TextTable
from cgap.ingest.sheets.values import any_match, tidied

MAX_CELLS = 50_000_000
_MAX_NOTES = 30


def read_table(
    path: Path, options: SheetOptions, sheet: str | None, encoding: str | None
) -> pa.Table:
    if path.stat().st_size > MAX_WHOLE_FILE:
        raise Unreadable(f"it is past the limit of {MAX_WHOLE_FILE >> 20} MB for an added table")
    content = path.read_bytes()
    if content.startswith(b"PAR1"):
        return _parquet(content)
    if content.startswith(b"PK\x03\x04"):
        from cgap.ingest.sheets.workbooks import worksheet_table

        return _typed(worksheet_table(content, sheet, options), options)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it is an old or a locked Excel workbook; save it as .xlsx or CSV")
    if path.suffix.lower() == ".dta":
        return _stata(content)
    codec = encoding or json.detect_encoding(content)
    try:
        head = content[:HEAD_BYTES].decode(codec, "replace")
        if len(re.findall("[\0-\x08]", head)) > 1 + len(head) / 100:
            raise Unreadable("it is not text, xlsx, Parquet or Stata's .dta; save it as CSV")
        content = content.decode(codec).removeprefix("\ufeff").encode()
    except (UnicodeError, LookupError) as error:
        raise Unreadable(
            f"it is not {encoding or 'UTF-8'} text ({error}). Name its encoding, as in "
            "--encoding cp1252, or save it as UTF-8."
        ) from error
    # A Markdown fence, as copied with a table, becomes empty lines.
    if fenced := re.fullmatch(rb"```\w*(\s.*)```\s*", content, re.DOTALL):
        content = fenced[1]
    if path.suffix.lower() in (".json", ".jsonl") or re.match(
        rb'\s*(\[\s*[{\[\]]|\{\s*")', content
    ):
        return _json(content)
    table = parse_table(content, options)
    del content
    return _typed(table, options)


def _typed(table: TextTable, options: SheetOptions) -> pa.Table:
    for place in reversed(range(len(table.header))):
        if not table.header[place] and not any_match(tidied(table.columns[place]), "."):
            del table.header[place], table.columns[place]
    # pandas and R write their row names under an empty header.
    table.header[0] = table.header[0] or "row_name"
    if not all(table.header):
        raise Unreadable(
            f"column {table.header.index('') + 1} has values but no name in the header; "
            "if the header is further down, give --header-line"
        )
    typed = typed_table(table, options)
    if len(table.notes) > _MAX_NOTES:
        table.notes[_MAX_NOTES:] = [f"and {len(table.notes) - _MAX_NOTES} more such notes"]
    for note in table.notes:
        warn(note)
    return typed


def _parquet(content: bytes) -> pa.Table:
    try:
        file = pq.ParquetFile(io.BytesIO(content))
        if file.metadata.num_rows * file.metadata.num_columns > 4 * MAX_CELLS:
            raise Unreadable(f"it has more than the limit of {4 * MAX_CELLS:,} cells")
        return file.read()
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"the Parquet file is damaged ({error})") from error


def _stata(content: bytes) -> pa.Table:
    import pandas as pd

    try:
        frame = pd.read_stata(io.BytesIO(content), convert_categoricals=False)
    except Exception as error:  # pandas has no error class for this.
        raise Unreadable(f"it is not a Stata file, or is damaged ({error})") from error
    return pa.table(frame.replace({"": None}))


def _json(content: bytes) -> pa.Table:
    """A list of objects, one object a line, an object of columns, or such a list under one key."""
    try:
        values: Any = msgspec.json.Decoder().decode_lines(content)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"it is not valid JSON ({error})") from error
    data = values[0] if len(values) == 1 else values
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
            data = lists[0]
        elif len(lists) < len(data):
            data = [data]
    if not isinstance(data, dict):
        if not isinstance(data, list) or not all(isinstance(row, dict) for row in data):
            raise Unreadable("a JSON table is a list of objects, one for each row")
        names = dict.fromkeys(name for row in data for name in row)
        if len(names) * len(data) > MAX_CELLS:
            raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
        data = {name: [row.get(name) for row in data] for name in names}
    if len({len(cells) for cells in data.values()}) > 1:
        raise Unreadable("its columns differ in length")
    return pa.table({name: _json_column(name, cells) for name, cells in data.items()})


def _json_column(name: str, cells: list[Any]) -> pa.Array:
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError) as error:
        raise Unreadable(f"column {name} mixes kinds of value ({error})") from error
