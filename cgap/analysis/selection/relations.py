"""Find what the user named in the store, or say what there is instead."""

import difflib
from collections.abc import Sequence

import duckdb

from cgap.base.errors import CgapError
from cgap.base.sql import columns_of, identifier


def listed(given: str | Sequence[str] | None) -> list[str]:
    """An argument that may be one text or several."""
    return [given] if isinstance(given, str) and given else list(given or ())


def find_column(connection: duckdb.DuckDBPyConnection, relation: str, name: str) -> str:
    columns = columns_of(connection, relation)
    spellings = {column.lower(): column for column in columns}
    # A joined table's column is `arm` or `conditions.arm`; only the latter if moves have an `arm`.
    for wanted in (name.strip().lower(), name.strip().lower().partition(".")[2]):
        if wanted in spellings:
            return spellings[wanted]
    columns = [column for column in columns if not column.startswith("cgap_")]
    close = difflib.get_close_matches(name, columns)
    advice = f"Did you mean {close[0]}?" if close else "For an added table's, give --join TABLE."
    raise CgapError(f"there is no column {name!r}. {advice} Columns: {', '.join(columns)}")


def existing_datasets(connection: duckdb.DuckDBPyConnection, names: Sequence[str]) -> list[str]:
    """`names`, or all the store's datasets if there are none."""
    names = listed(names)
    query = "select distinct name from shards where kind != 'added' order by all"
    known = [name for (name,) in connection.execute(query).fetchall()]
    if unknown := [name for name in names if name not in known]:
        raise CgapError(
            f"there is no dataset {unknown[0]!r}. The store has: {', '.join(known) or 'none'}"
        )
    return list(names) or known


def added_table(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    added = [
        row[0]
        for row in connection.execute("select name from shards where kind = 'added'").fetchall()
    ]
    if name.lower() not in added:
        raise CgapError(
            f"no table {name!r} has been added. Added tables: {', '.join(added) or 'none'}"
        )
    return f"added.{identifier(name)}"
