"""Copy a DuckDB database, filling its tables in an order that their foreign keys allow."""

from graphlib import TopologicalSorter

import duckdb

from cgap.base.definitions import query_text
from cgap.base.sql import Row, identifier, rows_of


def copy_database(connection: duckdb.DuckDBPyConnection, source: str, target: str) -> None:
    """All of it or, after an error, none."""
    tables = {
        _name(table["schema_name"], table["table_name"]): table
        for table in rows_of(connection, query_text("tables_and_keys"), source)
    }
    parents = {
        name: {_name(table["schema_name"], key["parent"]) for key in table["foreign_keys"]} - {name}
        for name, table in tables.items()
    }
    connection.begin()
    try:
        connection.execute(f"copy from database {source} to {target} (schema)")
        for name in TopologicalSorter(parents).static_order():
            _copy_rows(connection, f"{source}.{name}", f"{target}.{name}", tables[name])
    except duckdb.Error:
        connection.rollback()
        raise
    connection.commit()


def _copy_rows(connection: duckdb.DuckDBPyConnection, source: str, target: str, table: Row) -> None:
    stored = (c for c in map(identifier, table["columns"]) if _is_stored(connection, target, c))
    copy = f"insert into {target} by name select {', '.join(stored)} from {source}"
    own_keys = [key for key in table["foreign_keys"] if key["parent"] == table["table_name"]]
    if not own_keys:
        connection.execute(copy)
        return
    # A row may refer only to rows of an earlier statement, so they go in one generation at a time.
    has_parents = " and ".join(_has_parent(key, target) for key in own_keys)
    connection.execute(f"create or replace temp table waiting as select rowid as id from {source}")
    is_waiting = "rowid in (from temp.waiting)"
    ready = f"select rowid from {source} as child where {is_waiting} and {has_parents}"
    while connection.execute(f"create or replace temp table ready as {ready}").fetchone() != (0,):
        connection.execute(f"{copy} where rowid in (from temp.ready)")
        connection.execute("delete from temp.waiting where id in (from temp.ready)")
    connection.execute(f"{copy} where {is_waiting}")


def _has_parent(key: Row, table: str) -> str:
    ours = [f"child.{identifier(column)}" for column in key["columns"]]
    theirs = [f"parent.{identifier(column)}" for column in key["parent_columns"]]
    matches = " and ".join(map(" = ".join, zip(ours, theirs, strict=True)))
    is_null = " or ".join(f"{column} is null" for column in ours)
    return f"({is_null} or exists (from {table} as parent where {matches}))"


def _is_stored(connection: duckdb.DuckDBPyConnection, table: str, column: str) -> bool:
    """DuckDB's listings do not tell a generated column from one with a default."""
    try:
        connection.execute(f"explain insert into {table} ({column}) values (null)")
    except duckdb.BinderException:
        return False
    return True


def _name(schema: str, table: str) -> str:
    return f"{identifier(schema)}.{identifier(table)}"
