"""Show the views only some datasets, so that an analysis of a few costs no more than those few."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb

from cgap.base.definitions import definitions
from cgap.base.sql import quote


@contextmanager
def scoped(connection: duckdb.DuckDBPyConnection, datasets: Sequence[str]) -> Iterator[None]:
    """Within this block every table and view on this connection holds only `datasets`.

    Temporary views come before stored ones when a name is looked up.
    """
    (store,) = connection.execute("select current_database()").fetchone() or ()
    wanted = ", ".join(map(quote, datasets)) or "null"
    shadows = {
        name: f"from {store}.main.{name} where dataset in ({wanted})"
        for name, item in definitions().items()
        if item.kind == "table" and "dataset varchar" in item.text and name != "paper_figures"
    }
    for name, query in shadows.items():
        connection.execute(f"create temp view {name} as {query}")
    yield
    for name in shadows:
        connection.execute(f"drop view temp.{name}")
