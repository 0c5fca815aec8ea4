"""What a page may show of the user's own labels and conditions."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.selection.identity import OF_GAMES, columns_named
from cgap.base.sql import Row
from cgap.derive.aliases import game_alias_of

# It is no SQL, so a command that is pasted with it fails, and gives no other rows.
WITHHELD = "<your condition, which names people>"


@dataclass(frozen=True)
class PageLabels:
    # The store's key, under which people get their aliases.
    key: str
    shows_names: bool = False

    def of_rows(
        self, connection: duckdb.DuckDBPyConnection, rows: list[Row], columns: Iterable[str]
    ) -> list[Row]:
        """The rows with aliases in these columns. Games among agents hide nobody."""
        from cgap.store.privacy import public_names

        for column in () if self.shows_names else columns:
            values = [row[column] for row in rows]
            if column in OF_GAMES:
                aliases = [None if v is None else game_alias_of(str(v), self.key) for v in values]
            else:
                aliases = public_names(connection, values, self.key)
            rows = [
                row | {column: str(row[column]) if _is_open(row, column) else alias}
                for row, alias in zip(rows, aliases, strict=True)
            ]
        return rows

    def of_conditions(self, conditions: Sequence[str], private: Collection[str]) -> list[str]:
        """A condition that holds one of the `private` columns against a value is withheld."""

        def names_people(sql: str) -> bool:
            return bool(re.search(r"['$]|\b\d", sql) and columns_named(private, [sql]))

        return [WITHHELD if names_people(s) and not self.shows_names else s for s in conditions]


def _is_open(row: Row, column: str) -> bool:
    return row.get("setting") == "ai-ai" and column == "source_id" and row[column] is not None
