"""Restrict the views to a random sample of each large dataset's games."""

import os
import tempfile
import weakref
from collections.abc import Sequence

import duckdb

from cgap.base.sql import among, quote
from cgap.store.database import scan
from cgap.store.tables import column_types, dataset_tables


def sample_steps(
    connection: duckdb.DuckDBPyConnection, n_games: int, datasets: Sequence[str] = ()
) -> dict[str, int]:
    """For each dataset with twice `n_games` or more, the k for which one game in k is enough."""
    query = f"select dataset, count(*) from games where {_chosen(datasets)} group by all"
    counts = connection.execute(query).fetchall()
    return {dataset: n // n_games for dataset, n in counts if n >= 2 * n_games}


def copy_sample(
    connection: duckdb.DuckDBPyConnection, steps: dict[str, int], datasets: Sequence[str] = ()
) -> dict[str, str]:
    """Copy the sample of `datasets`, or of all, and return the query for each table.

    Ids are hashes, so those that k divides are a random sample, and always the same one.
    """
    if not steps:
        return {}
    step = " ".join(f"when {quote(dataset)} then {k}" for dataset, k in steps.items())
    is_drawn = f"{_chosen(datasets)} and game_id % (case dataset {step} else 1 end) = 0"
    # Parquet is quicker than tables in memory, to write and to read.
    tables = (table for table in dataset_tables() if "game_id" in column_types(table))
    paths = {table: _nameless_file(connection) for table in tables}
    for table, path in paths.items():
        rows = f"from {table} where {is_drawn}"
        connection.execute(f"copy ({rows}) to {quote(path)} (format parquet, use_tmp_file false)")
    return {table: f"from {scan([path])}" for table, path in paths.items()}


def _nameless_file(owner: object) -> str:
    """A file that vanishes with `owner`, even if the process is killed: it holds people's names."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, file.close)
    return file.name if os.name == "nt" else f"/dev/fd/{file.fileno()}"


def _chosen(datasets: Sequence[str]) -> str:
    return among("dataset", datasets) if datasets else "true"
