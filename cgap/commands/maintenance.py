"""List, describe and verify what a store holds."""

import duckdb

from cgap.analysis.dictionary import describe_in
from cgap.analysis.opening import damaged_files, open_database, open_with_udfs, rebuild, writing
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, rows_of
from cgap.store import catalog
from cgap.store.access import is_writable
from cgap.store.lake import ADDED, Lake


def datasets(store: StrPath | None = None) -> list[Row]:
    """Each dataset with its counts of games, plays and rejects."""
    with open_database(store) as connection:
        return rows_of(connection, "from datasets")


def added_tables(store: StrPath | None = None) -> list[str]:
    shards = Lake(store_path(store)).manifest().shards
    return sorted(shard.name for shard in shards if shard.kind == ADDED)


def describe(name: str | None = None, store: StrPath | None = None) -> list[Row]:
    """List the tables, views and macros, or describe the columns of one. It needs no store."""
    if Lake(store_path(store)).exists():
        connection = open_database(store)
    else:
        catalog.install(connection := duckdb.connect())
    with connection:
        return describe_in(connection, name)


def check(store: StrPath | None = None) -> list[str]:
    """Check a store for damage, and rebuild what is derived. Returns the problems found, if any."""
    lake, problems = Lake(store_path(store)), []
    for shard in lake.manifest().shards:
        try:
            lake.verified(shard)
        except CgapError as error:
            problems.append(str(error))
    if problems:
        return problems
    rebuild(lake.store)
    if not is_writable(lake.store) and (problems := damaged_files(lake.store)):
        return problems
    with open_with_udfs(lake.store) as connection:
        problems = [
            "{dataset}, game {game_id}, turn {turn}: p_loss {p_loss} contradicts the outcome "
            "or the UDF".format(**play)
            for play in rows_of(connection, query_text("invariant_breaks"))
        ]
    return [*problems, *filter(None, [lake.unlisted_notice()])]


def recover(store: StrPath | None = None) -> list[str]:
    """Repair a store whose manifest, the list of its data files, is lost, damaged or out of date.

    Returns a line for each dataset or table that was recovered.
    """
    from cgap.store.recovery import blank_manifest, take_back

    with writing(store, if_lost=blank_manifest) as writer:
        return take_back(writer)


def is_damage(error: Exception) -> bool:
    """Whether DuckDB's error may come from a damaged catalog or derived file."""
    signs = ("Corrupt database file", "Could not read enough bytes", "Could not read all bytes")
    # Damaged Parquet fails in many words, so the checksums decide.
    is_vague = type(error) in (duckdb.Error, duckdb.IOException, duckdb.InvalidInputException)
    is_catalog = any(sign in str(error) for sign in signs)
    return is_catalog or (is_vague and bool(damaged_files()))
