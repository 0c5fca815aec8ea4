"""Compose SQL text, and fetch rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import duckdb

Row = dict[str, Any]


def rows_of(connection: duckdb.DuckDBPyConnection, sql: str, *parameters: object) -> list[Row]:
    result = connection.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def interruptibly(connection: duckdb.DuckDBPyConnection, sql: str) -> duckdb.DuckDBPyConnection:
    """Run a user's SQL so that Ctrl-C stops it. DuckDB's own checks can be hours apart."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(connection.execute, sql).result()
        except KeyboardInterrupt:
            connection.interrupt()
            raise


def columns_of(connection: duckdb.DuckDBPyConnection, relation: str) -> list[str]:
    return [row[0] for row in connection.execute(f"describe from {relation}").fetchall()]


def fewest_clusters(connection: duckdb.DuckDBPyConnection) -> int:
    return int(connection.execute("select fewest_clusters()").fetchall()[0][0])


def create_view(connection: duckdb.DuckDBPyConnection, name: str, query: str) -> str:
    """A view for this connection alone. Returns its name."""
    connection.execute(f"create or replace temp view {name} as {query}")
    return name


def select(
    relation: str,
    columns: Mapping[str, str] | None = None,
    where: Iterable[str] = (),
    *,
    is_distinct: bool = False,
) -> str:
    """`columns` has an expression for each name; without it, all are kept."""
    listed = ", ".join(f"{sql} as {identifier(name)}" for name, sql in (columns or {}).items())
    # The line break ends any comment that a user's condition ends with.
    conditions = " and ".join(f"({condition}\n)" for condition in where)
    query = f"select {'distinct ' * is_distinct}{listed or '*'} from {relation}"
    return f"{query} where {conditions}" if conditions else query


def widened(relation: str, other: str, keys: Mapping[str, str], columns: Mapping[str, str]) -> str:
    """Each row of `relation`, with some columns of the row of `other` that matches it, if any.

    keys:    pairs of expressions, on `ours` and on `theirs`, that must be equal.
    columns: the name that each column of `other` gets.
    """
    added = "".join(f", theirs.{identifier(c)} as {identifier(to)}" for c, to in columns.items())
    matches = " and ".join(f"{ours} = {theirs}" for ours, theirs in keys.items())
    return f"select ours.*{added} from {relation} as ours left join {other} as theirs on {matches}"


def named(columns: Iterable[str]) -> dict[str, str]:
    """Columns as `select` takes them."""
    return {column: identifier(column) for column in columns}


def struct(columns: Iterable[str]) -> str:
    fields = ", ".join(f"{quote(column)}: {identifier(column)}" for column in columns)
    return f"{{{fields}}}" if fields else "0"


def equal_to(values: Mapping[str, object]) -> str:
    """The condition that each column has its value, or is NULL if that is None."""
    conditions = (
        f"{_as_typed(column)} " + ("is null" if value is None else f"= {quote(str(value))}")
        for column, value in values.items()
    )
    return " and ".join(conditions) or "true"


def _as_typed(name: str) -> str:
    """For SQL that a user reads: in quotes only if it needs them."""
    is_plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.lower() not in _keywords()
    return name if is_plain else identifier(name)


@cache
def _keywords() -> set[str]:
    with duckdb.connect() as connection:
        found = connection.execute("select keyword_name from duckdb_keywords()").fetchall()
    return {word for (word,) in found}


def among(column: str, texts: Iterable[str]) -> str:
    """The condition that a column has one of the texts."""
    return f"{column} in ({', '.join(map(quote, texts)) or 'null'})"


def for_datasets(sql: str, datasets: Sequence[str]) -> str:
    """Fill in each {chosen}, or {chosen COLUMN}."""
    return re.sub(r"\{chosen ?(\w*)\}", lambda found: among(found[1] or "dataset", datasets), sql)


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
