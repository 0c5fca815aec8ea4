"""Ask the store questions, in SQL or through ibis."""

from typing import Any

import duckdb

from cgap.analysis.opening import open_database, open_with_udfs
from cgap.base.paths import StrPath
from cgap.base.sql import create_view, interruptibly
from cgap.store.sampling import copy_sample, sample_steps


def connect(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only DuckDB connection with the UDFs. It keeps seeing the store as it is now."""
    return open_with_udfs(store)


def ibis(store: StrPath | None = None) -> Any:
    """An ibis backend on `connect(store)`."""
    import ibis

    return ibis.duckdb.from_connection(connect(store))


def query(
    sql: str, store: StrPath | None = None, *, sample: int | None = None
) -> duckdb.DuckDBPyConnection:
    """Run `sql`, and return the connection with the result ready to fetch.

    sample: take about so many games, at random, of each dataset that has twice as many or more.
    """
    # Registering a UDF imports numpy and pyarrow, which is half of a short query's time.
    connection = connect(store) if "p_life_loss" in sql.lower() else open_database(store)
    if sample:
        for table, rows in copy_sample(connection, sample_steps(connection, sample)).items():
            create_view(connection, table, rows)
    return interruptibly(connection, sql)
