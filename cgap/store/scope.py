"""Restrict the views to some datasets, so that an analysis does not pay for the others."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import duckdb

from cgap.base.sql import among
from cgap.store.tables import dataset_tables


def scoped(
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    sample: Mapping[str, str] | None = None,
) -> AbstractContextManager[None]:
    """Within this block every table and view on this connection holds only `datasets`.

    `sample` is from `copy_sample`.
    """
    (store,) = connection.execute("select current_database()").fetchone() or ()
    wanted = among("dataset", datasets)
    whole = {t: f"from {store}.main.{t} where {wanted}" for t in dataset_tables()}
    return shadowed(connection, whole | dict(sample or {}))


@contextmanager
def shadowed(connection: duckdb.DuckDBPyConnection, queries: Mapping[str, str]) -> Iterator[None]:
    """Override tables with temporary views, which DuckDB looks up before stored ones."""
    for name, query in queries.items():
        connection.execute(f"create temp view {name} as {query}")
    yield
    for name in queries:
        connection.execute(f"drop view temp.{name}")
