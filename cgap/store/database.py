"""Attach a catalog, and name files to DuckDB."""

import glob
import os
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb

from cgap.base.sql import quote

# cgap's own work spills to disk past this, and each thread needs its share of it. Users'
# connections keep DuckDB's defaults.
WITHIN_MEMORY = f"set memory_limit = '1200MB'; set threads = {min(os.cpu_count() or 1, 4)}"
# A draft that is not finished is thrown away, so it needs no log. Small blocks make a small file.
AS_DRAFT = "recovery_mode 'no_wal_writes', block_size 16384"


def attach(path: Path, options: str = "read_only") -> duckdb.DuckDBPyConnection:
    spill = Path(tempfile.gettempdir()) / f"cgap-spill-{secrets.token_hex(8)}"
    # Connecting to the path itself would reuse any connection that is open on an older file.
    connection = duckdb.connect(config={"temp_directory": str(spill)})
    connection.execute(f"attach {quote(str(path))} as cgap ({options}); use cgap")
    connection.execute("set parquet_metadata_cache = true")
    return connection


def attach_copy(connection: duckdb.DuckDBPyConnection, path: Path, folder: Path) -> None:
    """Copy a database into `folder`, and attach the copy as `theirs`, for writing."""
    copy = shutil.copyfile(path, folder / "theirs.duckdb")
    if wal_of(path).exists():
        shutil.copyfile(wal_of(path), wal_of(copy))
    connection.execute(f"attach {quote(str(copy))} as theirs")


def scan(paths: Sequence[str]) -> str:
    """Exactly these files, whatever in their paths looks like a pattern or a partition."""
    listed = ", ".join(quote(glob.escape(path)) for path in paths)
    return f"read_parquet([{listed}], hive_partitioning = false)"


def close_draft(connection: duckdb.DuckDBPyConnection) -> None:
    # Closing would checkpoint too, but would hide a failure such as a full disk.
    connection.execute("checkpoint cgap")
    connection.close()


def wal_of(path: Path) -> Path:
    """The write-ahead log, where a client that is writing keeps its latest changes."""
    return path.with_name(f"{path.name}.wal")


def is_in_use(error: duckdb.Error) -> bool:
    """Whether attaching failed because another program, or this one, has the file to write."""
    signs = ("Could not set lock", "Unique file handle conflict", "used by another process")
    return any(sign in str(error) for sign in signs)
