"""Open a store, with the paper's figures measured anew whenever its datasets change."""

from __future__ import annotations

from typing import TYPE_CHECKING

import duckdb

from cgap.analysis.corpora import PAPER_DATASETS
from cgap.base.paths import StrPath, store_path
from cgap.store.catalog import Measurement, code_digest
from cgap.store.database import WITHIN_MEMORY, attach, state_of
from cgap.store.lake import Lake

if TYPE_CHECKING:
    import pyarrow as pa

    from cgap.store.writer import Writer


def writing(store: StrPath | None = None, *, rebuild: bool = False) -> Writer:
    from cgap.store.writer import Writer

    paper = Measurement("paper_measurements", PAPER_DATASETS, _measure_paper)
    return Writer(store_path(store), [paper], rebuild=rebuild)


def open_database(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection without the UDFs, to a database that is up to date."""
    folder = store_path(store)
    wanted = (code_digest(), Lake(folder).manifest().digest())
    try:
        connection = attach(folder)
        if state_of(connection) == wanted:
            return connection
        connection.close()
    except duckdb.Error:
        pass  # Missing or damaged, which the writer mends just as it does a stale one.
    with writing(folder):
        pass
    return attach(folder)


def open_for_analysis(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    connection = open_database(store)
    connection.execute(WITHIN_MEMORY)
    return connection


def _measure_paper(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    # Imported here, so that other writes do not wait for statsmodels.
    from cgap.analysis.paper import measure_paper_figures

    return measure_paper_figures(connection)
