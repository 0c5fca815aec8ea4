"""Open a store, with the paper's figures measured anew whenever its datasets change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import duckdb

from cgap.analysis.corpora import PAPER_DATASETS
from cgap.base.paths import StrPath, store_path
from cgap.store.access import is_writable, private_workplace
from cgap.store.database import WITHIN_MEMORY
from cgap.store.derived import Derived
from cgap.store.lake import Lake
from cgap.store.reading import open_current

if TYPE_CHECKING:
    import pyarrow as pa

    from cgap.store.writer import Writer


def writing(store: StrPath | None = None, **options: Any) -> Writer:
    """The options are those of `Writer`."""
    return _writer(Lake(store_path(store)), **options)


def _writer(lake: Lake, **options: Any) -> Writer:
    from cgap.store.draft import ComputedTable
    from cgap.store.writer import Writer

    paper = ComputedTable("paper_measurements", PAPER_DATASETS, _measure_paper)
    return Writer(lake, [paper], **options)


def open_database(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection without the UDFs, to a catalog that is up to date."""
    lake = Lake(store_path(store))
    connection = open_current(lake)
    if connection is None and not is_writable(lake.store):
        lake = Lake(lake.store, private_workplace(lake.store))
        connection = open_current(lake)
    # More than once only if another writer is caught in the middle of its commit.
    while connection is None:
        with _writer(lake):
            pass
        connection = open_current(lake, is_last_try=True)
    return connection


def rebuild(store: StrPath | None = None) -> None:
    """Make the catalog afresh, and any derived file that does not match its checksum."""
    lake = _as_read(store)
    lake.manifest()  # A mistyped --store must not create one.
    if is_writable(lake.workplace):
        with _writer(lake, rebuild=True):
            pass


def damaged_files(store: StrPath | None = None) -> list[str]:
    """A line for each derived file in use that does not match its checksum."""
    return Derived(_as_read(store).workplace).damage()


def _as_read(store: StrPath | None) -> Lake:
    """The lake, with the folder of the derived files that a query would read."""
    lake = Lake(store_path(store))
    if is_writable(lake.store) or Derived(lake.store).current_index(lake.manifest()):
        return lake
    return Lake(lake.store, private_workplace(lake.store))


def open_with_udfs(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    from cgap.derive import udf

    connection = open_database(store)
    udf.register(connection)
    return connection


def open_for_analysis(store: StrPath | None = None) -> duckdb.DuckDBPyConnection:
    connection = open_database(store)
    connection.execute(WITHIN_MEMORY)
    return connection


def _measure_paper(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    # Imported here, so that other writes do not wait for statsmodels.
    from cgap.analysis.paper import measure_paper_figures

    return measure_paper_figures(connection)
