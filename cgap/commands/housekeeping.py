"""List, describe, drop and verify what a store holds."""

import difflib
from pathlib import Path

import duckdb

from cgap.analysis.opening import open_database, writing
from cgap.base.definitions import query_text, stored_definitions
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, rows_of
from cgap.commands.query import connect
from cgap.store import catalog
from cgap.store.lake import ADDED, Lake


def datasets(store: StrPath | None = None) -> list[Row]:
    """Each dataset with its counts of games, plays and rejects."""
    with open_database(store) as connection:
        return rows_of(connection, "from datasets")


def added_tables(store: StrPath | None = None) -> list[str]:
    shards = Lake(store_path(store)).manifest().shards
    return sorted(shard.name for shard in shards if shard.kind == ADDED)


def describe(name: str | None = None, store: StrPath | None = None) -> list[Row]:
    """Every table, view and macro, or the columns of one. Works without a store too."""
    if Lake(store_path(store)).exists():
        connection = open_database(store)
    else:
        catalog.install(connection := duckdb.connect())
    with connection:
        return describe_in(connection, name)


def describe_in(connection: duckdb.DuckDBPyConnection, name: str | None) -> list[Row]:
    stored = stored_definitions()
    listing: list[Row] = [
        {
            "name": n,
            "kind": item.kind,
            "version": item.header.get("version"),
            "meaning": item.comment,
        }
        for n, item in stored.items()
    ]
    for (added,) in connection.execute("select name from shards where kind = 'added'").fetchall():
        listing.append({"name": added, "kind": "added", "version": None, "meaning": "Yours."})
    if name is None:
        return listing
    entry = next((row for row in listing if row["name"] == name.lower()), None)
    if entry is None:
        close = difflib.get_close_matches(name.lower(), [row["name"] for row in listing])
        advice = f"Did you mean {' or '.join(close)}?" if close else "`cgap describe` lists them."
        raise CgapError(f"there is no table, view or macro {name!r}. {advice}")
    columns = rows_of(connection, query_text("column_meanings"), entry["name"])
    return [{"name": entry["name"], "type": entry["kind"], "meaning": entry["meaning"]}, *columns]


def drop(name: str, store: StrPath | None = None, *, is_table: bool = False) -> str:
    """Delete a dataset, or an added table, and say which. If both have the name, see `is_table`."""

    folder = store_path(store)
    Lake(folder).manifest()  # A mistyped --store must not create one.
    with writing(folder) as writer:
        shards = writer.manifest.shards
        of_dataset = [] if is_table else [shard for shard in shards if shard.dataset == name]
        is_like_dataset = name.lower() in {s.dataset.lower() for s in shards if s.dataset}
        doomed = (
            writer.shards(ADDED, name.lower()) if is_table or not is_like_dataset else of_dataset
        )
        if not doomed:
            names = ", ".join(sorted({shard.name for shard in shards})) or "nothing"
            raise CgapError(f"there is no dataset or added table {name!r}. The store has: {names}")
        writer.remove(doomed.__contains__)
        if of_dataset and name in writer.manifest.built:
            writer.manifest.built.remove(name)
    return f"the dataset {name}" if of_dataset else f"the table {name.lower()}"


def check(store: StrPath | None = None) -> list[str]:
    """What is wrong with a store: nothing, if the list is empty. A damaged database is rebuilt."""
    lake, problems = Lake(store_path(store)), []
    for shard in lake.manifest().shards:
        try:
            lake.verified(shard)
        except CgapError as error:
            problems.append(str(error))
    if problems:
        return problems
    try:
        return _check_database(lake.store)
    except duckdb.Error as error:
        if not is_damage(error):
            raise
        rebuild(lake.store)
        return _check_database(lake.store)


def _check_database(store: Path) -> list[str]:
    with connect(store) as connection:
        # DuckDB verifies a block's checksum when it reads the block.
        tables = "select schema_name, table_name from duckdb_tables() where database_name = 'cgap'"
        for schema, table in connection.execute(tables).fetchall():
            connection.execute(f"select max(hash(columns(*))) from {schema}.{table}").fetchall()
        return [
            "{dataset}, game {game_id}, turn {turn}: p_loss {p_loss} contradicts the outcome "
            "or the UDF".format(**play)
            for play in rows_of(connection, query_text("invariant_breaks"))
        ]


def is_damage(error: Exception) -> bool:
    signs = ("Corrupt database file", "Could not read enough bytes", "Could not read all bytes")
    return any(sign in str(error) for sign in signs)


def rebuild(store: StrPath | None = None) -> None:
    """Derive the database afresh from the lake."""

    with writing(store, rebuild=True):
        pass
