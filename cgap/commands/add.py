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
from cgap.base.paths import StrPath
from cgap.ingest.sheets.cells import Conventions
from cgap.ingest.sheets.user_tables import read_table
from cgap.store.lake import ADDED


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
    header_line: int | None = None,
    encoding: str | None = None,
) -> pa.Table:
    """Store a file, or a pandas, polars or Arrow table, as the table `name`, and return it.

    decimal, date_order: "." or ",", and "dmy" or "mdy", for a file that leaves them open.
    text: columns to keep as text, whatever they look like.
    header_line: the line or row of the header, from 1, if titles hide it.
    """
    name = name.lower()
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", name):
        raise CgapError(f"a table's name is letters, digits and _, no digit first; {name!r} is not")
    if isinstance(source, str | os.PathLike):
        try:
            table = read_table(
                Path(source), Conventions(decimal, date_order, text, header_line), sheet, encoding
            )
        except Unreadable as error:
            raise CgapError(f"{source}: {error}") from error
    else:
        table = pa.table(source)
    # DuckDB has no half-precision numbers.
    widened = (f.with_type(pa.float32()) if f.type == pa.float16() else f for f in table.schema)
    table = table.cast(pa.schema(widened))
    names = [column.lower() for column in table.column_names]
    if not names:
        raise CgapError("the table has no columns")
    if doubled := [column for column in names if names.count(column) > 1]:
        raise CgapError(f"two columns are named {doubled[0]!r}; rename one")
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
        writer.replace(ADDED, name, table)
    return table
