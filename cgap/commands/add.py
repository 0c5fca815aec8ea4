"""Keep a user's own table in the store."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from cgap.analysis.opening import writing
from cgap.base.definitions import stored_definitions
from cgap.base.errors import CgapError, Unreadable
from cgap.base.output import warn
from cgap.base.paths import StrPath, store_path
from cgap.base.study_file import read_study
from cgap.base.words import listed
from cgap.ingest.sheets.layout import SheetOptions, distinct_names
from cgap.ingest.sheets.user_tables import read_table
from cgap.store.lake import ADDED
from cgap.store.recruiter_ids import with_player_names


def add(
    source: StrPath | Any,
    name: str,
    *,
    store: StrPath | None = None,
    replace: bool = False,
    sheet: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    text: Sequence[str] = (),
    number: Sequence[str] = (),
    header_line: int | None = None,
    no_header: bool = False,
    columns: Sequence[str] = (),
    encoding: str | None = None,
    study: StrPath | None = None,
) -> pa.Table:
    """Store a file, or a pandas, polars or Arrow table, as the table `name`, and return it.

    decimal, date_order: "." or ",", and "dmy" or "mdy", for a file that leaves them open.
    text, number: columns to keep as text, or to read as numbers though 1.5 and 1.50 become one.
    header_line: the line or row of the header, from 1, if titles hide it.
    no_header, columns: every row is data, under the names column1, column2... or under `columns`.
    study: a hosted study's file. Recruiters' ids become `player` names, and this says whose.
    """
    name = name.lower()
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", name):
        raise CgapError(f"a table's name is letters, digits and _, no digit first; {name!r} is not")
    if isinstance(source, str | os.PathLike):
        if header_line and (no_header or columns):
            raise CgapError("--no-header and --columns are for a file that has no --header-line")
        text, number, columns = map(listed, (text, number, columns))
        options = SheetOptions(decimal, date_order, text, number, header_line, no_header, columns)
        try:
            table = read_table(Path(source), options, sheet, encoding)
        except Unreadable as error:
            raise CgapError(f"{source}: {error}") from error
    else:
        table = pa.table(source)
    # DuckDB has no half-precision numbers.
    widened = (f.with_type(pa.float32()) if f.type == pa.float16() else f for f in table.schema)
    table = table.cast(pa.schema(widened))
    if not table.column_names:
        raise CgapError("the table has no columns")
    table = table.rename_columns(distinct_names(table.column_names, warn))
    described = read_study(study) if study else None
    with writing(store) as writer:
        if writer.shards(ADDED, name) and not replace:
            raise CgapError(f"the name {name} is taken by a table you added; --replace replaces it")
        keywords = (
            "from duckdb_keywords() where keyword_name = ? and keyword_category != 'unreserved'"
        )
        if (
            name in stored_definitions()
            or writer.draft().connection.execute(keywords, [name]).fetchone()
        ):
            raise CgapError(f"the name {name} is taken by cgap or by SQL; choose another")
        connection = writer.draft().connection
        table = with_player_names(table, name, store_path(store), described, connection)
        writer.replace(ADDED, name, table)
    return table
