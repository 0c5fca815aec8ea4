"""What says that something derived must be made again, and the versions that users cite."""

import hashlib
from functools import cache

from cgap.base.definitions import Definition, definitions
from cgap.base.paths import PACKAGE, SQL, digest_of
from cgap.store.tables import COMPUTED, column_types, dataset_tables

# Raise it if any stored game can give another value in an existing column: a change to the rules, a
# variant, the posterior or cgap/derive/. Every store is then replayed, and every citation changes.
ROWS_VERSION = 1
# Raise it if the same rows are written down in another way. Stores are replayed; citations stay.
FILES_VERSION = 1


def rows_version() -> str:
    """Of the files of rows. A new column needs new files, but changes no cited number."""
    columns = [column_types(table) for table in sorted(dataset_tables())]
    return f"{ROWS_VERSION}.{FILES_VERSION}-{digest(columns)}"


def computed_version() -> str:
    """Of the tables that are computed from whole datasets, such as the bot screen's."""
    return digest(
        [cited_checksum(definitions()[table]) for table in sorted(dataset_tables(COMPUTED))]
    )


def catalog_version() -> str:
    """Changes with a comment too, as the catalog holds those. A new one replays nothing."""
    return digest(_catalog_sources(), ROWS_VERSION)


@cache
def _catalog_sources() -> str:
    stored = (file for file in SQL.rglob("*.*") if SQL / "queries" not in file.parents)
    return digest_of([*stored, PACKAGE / "store/catalog.py"])


def cited_checksum(item: Definition) -> str:
    """Changes only with what can change its numbers: the SQL under it, or the rows' version."""
    names = [item.name]
    for name in names:
        names += [under for under in _directly_under(definitions()[name]) if under not in names]
    return digest(ROWS_VERSION, sorted(_own_part(definitions()[name]) for name in names))


def citation(item: Definition) -> str:
    return f"{item.name} v{item.version}-{cited_checksum(item)[:6]}"


def _directly_under(item: Definition) -> list[str]:
    """A computed table's header names the SQL that fills it."""
    return item.needs + item.header.get("sources", "").replace(",", " ").split()


def _own_part(item: Definition) -> str:
    """Not a table's columns, but its CSV file or the version of the code that fills it."""
    if item.kind != "table":
        return item.checksum
    rows = SQL / f"{item.name}.csv"
    return digest(rows.read_text(encoding="utf-8") if rows.exists() else item.header.get("version"))


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]
