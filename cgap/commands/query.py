"""Ask the store questions, in SQL or through ibis."""

from collections.abc import Sequence
from typing import Any

import duckdb

from cgap.analysis.opening import open_database, open_with_udfs
from cgap.base.paths import StrPath
from cgap.base.sql import create_view, interruptibly
from cgap.base.words import listed
from cgap.store.sampling import copy_sample, sample_steps


def connect(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only DuckDB connection, with the SQL functions that compute the posterior.

    It sees the store as it is now, and does not follow later changes.
    """
    return open_with_udfs(store)


def ibis(store: StrPath | None = None) -> Any:
    """An ibis backend on `connect(store)`."""
    import ibis

    return ibis.duckdb.from_connection(connect(store))


def query(
    sql: str,
    store: StrPath | None = None,
    *,
    sample: int | None = None,
    where: str | Sequence[str] | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    datasets: str | Sequence[str] = (),
) -> duckdb.DuckDBPyConnection:
    """Run `sql`, and return the connection with the result ready to fetch.

    sample: use a random sample of about this many games of each dataset that has at least twice as
            many.

    With `where`, `join`, `person`, `study` or `datasets`, every view shows the same games, plays
    and people as `report` with those arguments.
    """
    # Registering a UDF imports numpy and pyarrow, which is half of a short query's time.
    connection = connect(store) if "p_life_loss" in sql.lower() else open_database(store)
    if where or join or on or person or study or datasets:
        # Imported here, so that a plain query does not wait for them.
        from cgap.analysis.selection.moves import select_moves
        from cgap.analysis.selection.narrowing import narrow, show_only
        from cgap.analysis.selection.options import selection_from

        chosen = selection_from(
            where=where, join=join, on=on, person=person, study=study, datasets=listed(datasets),
            store=store,
        )  # fmt: skip
        show_only(connection, narrow(connection, chosen, select_moves(connection, chosen)))
    if sample:
        for table, rows in copy_sample(connection, sample_steps(connection, sample)).items():
            create_view(connection, table, rows)
    return interruptibly(connection, sql)
