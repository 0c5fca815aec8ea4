"""Open a store for reading, if it is up to date."""

import duckdb

from cgap.base.paths import CATALOG
from cgap.store import database
from cgap.store.access import is_writable
from cgap.store.derived import Derived, Index
from cgap.store.files import stamp_of
from cgap.store.lake import Lake
from cgap.store.versions import catalog_version


def open_current(lake: Lake, is_last_try: bool = False) -> duckdb.DuckDBPyConnection | None:
    """None if a writer has something to mend."""
    derived, path = Derived(lake.workplace), lake.workplace / CATALOG
    index = derived.current_index(lake.manifest())
    if index is None:
        return None
    wanted = (stamp_of(path), str(derived.folder), catalog_version())
    is_as_left = (index.catalog, index.folder, index.catalog_version) == wanted
    cannot_be_rebuilt = is_last_try or not is_writable(lake.workplace)
    try:
        connection = database.attach(path)
        if is_as_left and not database.wal_of(path).exists():
            return connection
        connection.close()
    except duckdb.Error as error:
        cannot_be_rebuilt |= database.is_in_use(error)
    return _with_own_catalog(derived, index) if cannot_be_rebuilt else None


def _with_own_catalog(derived: Derived, index: Index) -> duckdb.DuckDBPyConnection:
    """For a store that is read-only, or whose catalog another client has open for writing."""
    from cgap.store.catalog import Catalog

    catalog = Catalog(derived)
    try:
        catalog.complete(index)
        database.close_draft(catalog.connection)
        return database.attach(catalog.path)
    finally:
        catalog.discard()
