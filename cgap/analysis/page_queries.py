"""Run the many queries of a page, on some of a store's datasets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue

import duckdb

from cgap.base.definitions import install_order, names_used
from cgap.base.sql import Row, create_view, rows_of
from cgap.store.sampling import copy_sample
from cgap.store.scope import scoped

# Up to here, queries run side by side on one thread each, which saves a quarter of the CPU time.
# Past it, several at once would not fit in memory.
_FEW_GAMES = 200_000


@contextmanager
def running_sampled(
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    queries: Mapping[str, bool],
    steps: dict[str, int],
) -> Iterator[dict[str, Future[list[Row]]]]:
    """Each query's rows, as they come. `queries` says of each whether it needs every game.

    The others get the sample that `steps`, from `sample_steps`, describes.
    """
    of_all: dict[str, Future[list[Row]]] = {}
    if steps:
        whole = [query for query, takes_all in queries.items() if takes_all]
        with running_queries(connection, datasets, whole) as of_all:
            wait(of_all.values())
    sample = copy_sample(connection, steps, datasets)
    rest = [query for query in queries if query not in of_all]
    with running_queries(connection, datasets, rest, sample) as of_sample:
        yield of_all | of_sample


@contextmanager
def running_queries(
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    queries: Sequence[str],
    sample: Mapping[str, str] | None = None,
) -> Iterator[dict[str, Future[list[Row]]]]:
    """Each query's rows, as they come. A view with intervals that several use is computed once."""
    uses = {query: _summaries_under(query) for query in queries}
    n_uses = Counter(name for names in uses.values() for name in names)
    shared: dict[str, Future[list[Row]]] = {}
    idle: SimpleQueue[duckdb.DuckDBPyConnection] = SimpleQueue()

    def run(statement: str, wanted: Sequence[str]) -> list[Row]:
        cursor = idle.get()
        try:
            for name in (name for name in wanted if name in shared):
                shared[name].result()
                create_view(cursor, name, f"from memory.shared_{name}")
            return rows_of(cursor, statement)
        finally:
            idle.put(cursor)

    with ExitStack() as stack:
        cursors = stack.enter_context(_cursors(connection, datasets, sample))
        threads = stack.enter_context(ThreadPoolExecutor(len(cursors)))
        for cursor in cursors:
            idle.put(cursor)
            stack.callback(cursor.interrupt)
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        # A task waits only for earlier ones, which have started by then.
        for name in _summaries_under(" ".join(queries)):
            if n_uses[name] > 1:
                keep = f"create or replace table memory.shared_{name} as from {name}"
                shared[name] = threads.submit(run, keep, _summaries_under(f"from {name}")[:-1])
        yield {query: threads.submit(run, query, wanted) for query, wanted in uses.items()}


@contextmanager
def _cursors(
    connection: duckdb.DuckDBPyConnection, datasets: Sequence[str], sample: Mapping[str, str] | None
) -> Iterator[list[duckdb.DuckDBPyConnection]]:
    """One for each query that is to run at once."""
    settings = "select current_database(), current_setting('threads')"
    ((catalog, n_threads),) = connection.execute(settings).fetchall()

    def opened() -> duckdb.DuckDBPyConnection:
        cursor = stack.enter_context(connection.cursor()).execute(f"use {catalog}")
        stack.enter_context(scoped(cursor, datasets, sample))
        return cursor

    with ExitStack() as stack:
        cursors = [opened()]
        if cursors[0].execute("select count(*) from games").fetchall()[0][0] <= _FEW_GAMES:
            connection.execute("set threads = 1")
            stack.callback(connection.execute, f"set threads = {n_threads}")
            cursors += [opened() for _ in range(n_threads - 1)]
        yield cursors


def _summaries_under(query: str) -> list[str]:
    """The views under a query that have intervals, each after those that it needs."""
    named = names_used(query)
    return [
        item.name
        for item in (install_order(*named) if named else ())
        if item.kind == "view" and any(part.name == "ratio_of" for part in install_order(item.name))
    ]
