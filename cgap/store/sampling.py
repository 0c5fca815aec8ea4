"""Show the views a random share of each large dataset's games."""

from collections.abc import Sequence

import duckdb

from cgap.base.sql import among, quote
from cgap.store.tables import column_types, dataset_tables


def sample_steps(connection: duckdb.DuckDBPyConnection, n_games: int) -> dict[str, int]:
    """For each dataset with twice `n_games` or more, the k for which one game in k is enough."""
    counts = connection.execute("select dataset, count(*) from games group by all").fetchall()
    return {dataset: n // n_games for dataset, n in counts if n >= 2 * n_games}


def copy_sample(
    connection: duckdb.DuckDBPyConnection, steps: dict[str, int], datasets: Sequence[str] = ()
) -> dict[str, str]:
    """Copy the sample of `datasets`, or of all, into memory. Returns the query for each table.

    Ids are hashes, so those that k divides are a random sample, and always the same one.
    """
    if not steps:
        return {}
    step = " ".join(f"when {quote(dataset)} then {k}" for dataset, k in steps.items())
    chosen = among("dataset", datasets) if datasets else "true"
    tables = [table for table in dataset_tables() if "game_id" in column_types(table)]
    for table in tables:
        connection.execute(
            f"create table memory.sample_of_{table} as from {table} "
            f"where {chosen} and game_id % (case dataset {step} else 1 end) = 0"
        )
    return {table: f"from memory.sample_of_{table}" for table in tables}
