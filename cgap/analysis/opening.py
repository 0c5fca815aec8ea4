"""Open a store, with the paper's figures measured anew whenever its datasets change."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import duckdb

from cgap.analysis.corpora import PAPER_DATASETS
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.store.database import WITHIN_MEMORY
from cgap.store.reading import open_current

if TYPE_CHECKING:
    import pyarrow as pa

    from cgap.store.writer import Writer


def writing(store: StrPath | None = None, *, rebuild: bool = False) -> Writer:
    from cgap.store.draft import Measurement
    from cgap.store.writer import Writer

    # In a worker, such a write would wait for ever for the run that it is a part of.
    if (agents := sys.modules.get("cgap.agents.workspace")) and agents.is_running_agents():
        raise CgapError(
            "an agent cannot write to a store while it is loaded or plays. Put what its file does "
            'as a script under `if __name__ == "__main__":`'
        )
    paper = Measurement("paper_measurements", PAPER_DATASETS, _measure_paper, "cgap.analysis.paper")
    return Writer(store_path(store), [paper], rebuild=rebuild)


def open_database(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection without the UDFs, to a catalog that is up to date."""
    folder = store_path(store)
    connection = open_current(folder)
    # More than once only if another writer is caught in the middle of its commit.
    while connection is None:
        with writing(folder):
            pass
        connection = open_current(folder, is_last_try=True)
    return connection


def open_for_analysis(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    connection = open_database(store)
    connection.execute(WITHIN_MEMORY)
    return connection


def _measure_paper(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    # Imported here, so that other writes do not wait for statsmodels.
    from cgap.analysis.paper import measure_paper_figures

    return measure_paper_figures(connection)
