"""Versions of the derived files and the catalog. When one changes, those are made again."""

from functools import cache

from cgap.base import citations
from cgap.base.citations import cited_checksum, digest
from cgap.base.definitions import definitions
from cgap.base.paths import PACKAGE, SQL, digest_of
from cgap.store.tables import COMPUTED, column_types, dataset_tables

# Raise it if the same rows are written down in another way. Stores are replayed; citations stay.
FILES_VERSION = 1


def rows_version() -> str:
    """Of the files of rows. A new column needs new files, but changes no cited number."""
    columns = [column_types(table) for table in sorted(dataset_tables())]
    return f"{citations.ROWS_VERSION}.{FILES_VERSION}-{digest(columns)}"


def computed_version() -> str:
    """Of the tables that are computed from whole datasets, such as the bot screen's."""
    return digest(
        [cited_checksum(definitions()[table]) for table in sorted(dataset_tables(COMPUTED))]
    )


def catalog_version() -> str:
    """Changes with a comment too, as the catalog holds those. A new one replays nothing."""
    return digest(_catalog_sources(), citations.ROWS_VERSION)


@cache
def _catalog_sources() -> str:
    stored = (file for file in SQL.rglob("*.*") if SQL / "queries" not in file.parents)
    return digest_of([*stored, PACKAGE / "store/catalog.py"])
