"""The versions that users cite."""

import hashlib

from cgap.base.definitions import Definition, definitions
from cgap.base.paths import SQL

# Raise it if any stored game can give another value in an existing column: a change to the rules, a
# variant, the posterior or cgap/derive/. Every store is then replayed, and every citation changes.
ROWS_VERSION = 1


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
    """What it adds to a checksum: its SQL or, for a table, its CSV file or its code's version."""
    if item.kind != "table":
        return item.checksum
    rows = SQL / f"{item.name}.csv"
    return digest(rows.read_text(encoding="utf-8") if rows.exists() else item.header.get("version"))


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]
