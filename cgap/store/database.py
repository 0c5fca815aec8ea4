"""Attach a store's database."""

import os
import secrets
import tempfile
from pathlib import Path

import duckdb

from cgap.base.sql import quote

FILE = "cgap.duckdb"
# cgap's own work spills to disk past this, and each thread needs its share of it. Users'
# connections keep DuckDB's defaults.
WITHIN_MEMORY = f"set memory_limit = '1200MB'; set threads = {min(os.cpu_count() or 1, 4)}"


def attach(folder: Path) -> duckdb.DuckDBPyConnection:
    spill = Path(tempfile.gettempdir()) / f"cgap-spill-{secrets.token_hex(8)}"
    # Connecting to the path itself would reuse any connection that is open on an older file.
    connection = duckdb.connect(config={"temp_directory": str(spill)})
    connection.execute(f"attach {quote(str(folder / FILE))} as cgap (read_only); use cgap")
    return connection


def state_of(connection: duckdb.DuckDBPyConnection) -> tuple[str, ...] | None:
    return connection.execute("select code_digest, manifest_digest from store_state").fetchone()
