"""Run the many queries of a page, on some of a store's datasets."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pyarrow as pa

from cgap.base.definitions import install_order, names_used
from cgap.base.sql import Row, among, rows_of
from cgap.store.scope import scoped

# Planning a query takes one core, and on a small store as long as running it.
_AT_ONCE = 2


def for_datasets(sql: str, datasets: Sequence[str]) -> str:
    """Fill in each {chosen}, or {chosen COLUMN}."""
    return re.sub(r"\{chosen ?(\w*)\}", lambda found: among(found[1] or "dataset", datasets), sql)


@contextmanager
def fetching(
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    queries: Sequence[str],
    sample: Mapping[str, str] | None = None,
) -> Iterator[list[Future[list[Row]]]]:
    """The queries' rows, as they come. A view with intervals that several use is computed once."""
    (catalog,) = connection.execute("select current_database()").fetchone() or ()
    uses = [_summaries_under(query) for query in queries]
    n_uses = Counter(name for names in uses for name in names)
    shared: dict[str, Future[pa.Table]] = {}

    @contextmanager
    def cursor(wanted: Sequence[str]) -> Iterator[duckdb.DuckDBPyConnection]:
        with connection.cursor() as own:
            own.execute(f"use {catalog}")
            for name in wanted:
                if name in shared:
                    own.register(name, shared[name].result())
            with scoped(own, datasets, sample):
                yield own

    def view(name: str) -> pa.Table:
        with cursor(_summaries_under(f"from {name}")[:-1]) as own:
            return own.table(name).to_arrow_table()

    def rows(query: str, wanted: Sequence[str]) -> list[Row]:
        with cursor(wanted) as own:
            return rows_of(own, query)

    threads = ThreadPoolExecutor(_AT_ONCE)
    try:
        # A task waits only for earlier ones, which have started by then.
        for name in _summaries_under(" ".join(queries)):
            if n_uses[name] > 1:
                shared[name] = threads.submit(view, name)
        yield [threads.submit(rows, *task) for task in zip(queries, uses, strict=True)]
    finally:
        threads.shutdown(cancel_futures=True)


def _summaries_under(query: str) -> list[str]:
    """The views under a query that have intervals, each after those that it needs."""
    named = names_used(query)
    return [
        item.name
        for item in (install_order(*named) if named else ())
        if item.kind == "view" and any(part.name == "ratio_of" for part in install_order(item.name))
    ]
