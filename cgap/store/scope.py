"""Show the views only some datasets, so that an analysis of a few costs no more than those few."""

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
    """Temporary views come before stored ones when a name is looked up."""
    for name, query in queries.items():
        connection.execute(f"create temp view {name} as {query}")
    yield
    for name in queries:
        connection.execute(f"drop view temp.{name}")
