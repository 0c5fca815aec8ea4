"""Open a store's database for reading, bringing it up to date first if it is not."""

import os
import secrets
import tempfile
from pathlib import Path

import duckdb

from cgap.base.paths import StrPath, store_path
from cgap.base.sql import quote
from cgap.store.catalog import code_digest
from cgap.store.lake import Lake

FILE = "cgap.duckdb"
# cgap's own work spills to disk past this, and each thread needs its share of it. Users'
# connections keep DuckDB's defaults.
WITHIN_MEMORY = f"set memory_limit = '1200MB'; set threads = {min(os.cpu_count() or 1, 4)}"


def open_database(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection without the UDFs."""
    folder = store_path(store)
    wanted = (code_digest(), Lake(folder).manifest().digest())
    try:
        connection = attach(folder)
        if state_of(connection) == wanted:
            return connection
        connection.close()
    except duckdb.Error:
        pass  # Missing or damaged, which the writer mends just as it does a stale one.
    from cgap.store.writer import Writer

    with Writer(folder):
        pass
    return attach(folder)


def open_for_analysis(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    connection = open_database(store)
    connection.execute(WITHIN_MEMORY)
    return connection


def attach(folder: Path) -> duckdb.DuckDBPyConnection:
    spill = Path(tempfile.gettempdir()) / f"cgap-spill-{secrets.token_hex(8)}"
    # Connecting to the path itself would reuse any connection that is open on an older file.
    connection = duckdb.connect(config={"temp_directory": str(spill)})
    connection.execute(f"attach {quote(str(folder / FILE))} as cgap (read_only); use cgap")
    return connection


def state_of(connection: duckdb.DuckDBPyConnection) -> tuple[str, ...] | None:
    return connection.execute("select code_digest, manifest_digest from store_state").fetchone()
