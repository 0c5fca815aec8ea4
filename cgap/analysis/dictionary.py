"""What the store's tables, views, macros and columns mean."""

import difflib

import duckdb

from cgap.analysis.selection.relations import added_names
from cgap.base.definitions import query_text, stored_definitions
from cgap.base.errors import CgapError
from cgap.base.sql import Row, rows_of


def describe_in(connection: duckdb.DuckDBPyConnection, name: str | None) -> list[Row]:
    stored = stored_definitions()
    listing: list[Row] = [
        {
            "name": n,
            "kind": item.kind,
            "version": item.header.get("version"),
            "meaning": item.comment,
        }
        for n, item in stored.items()
    ]
    for added in added_names(connection):
        listing.append({"name": added, "kind": "added", "version": None, "meaning": "Yours."})
    if name is None:
        return listing
    entry = next((row for row in listing if row["name"] == name.lower()), None)
    if entry is None:
        close = difflib.get_close_matches(name.lower(), [row["name"] for row in listing])
        advice = f"Did you mean {' or '.join(close)}?" if close else "`cgap describe` lists them."
        raise CgapError(f"there is no table, view or macro {name!r}. {advice}")
    columns = rows_of(connection, query_text("column_meanings"), entry["name"])
    return [{"name": entry["name"], "type": entry["kind"], "meaning": entry["meaning"]}, *columns]
