"""Replace cgap.duckdb without losing what other clients have made in it."""

import secrets
from collections.abc import Callable
from pathlib import Path

import duckdb

from cgap.base.definitions import query_text, stored_definitions
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.paths import CATALOG
from cgap.base.sql import identifier, quote
from cgap.store import database
from cgap.store.catalog import Catalog
from cgap.store.copying import copy_database
from cgap.store.files import put_in_place
from cgap.store.lake import Shard


def foreign_catalog_error(path: Path) -> CgapError:
    return CgapError(
        f"{path} is not the catalog of a lake in that folder, and cgap will not replace it. "
        "Move it away, or name another store with --store."
    )


class OldCatalog:
    """Held open from here to its replacement, so that no client begins to write in between."""

    def __init__(self, store: Path) -> None:
        self._path = store / CATALOG
        self._connection: duckdb.DuckDBPyConnection | None = None
        # Every object in it: its kind, its qualified name, and whether cgap made it.
        self._objects: list[tuple[str, str, bool]] = []
        self._why_set_aside: str | None = None
        self.shards: list[Shard] = []
        self.is_in_use = False
        if self._path.exists():
            try:
                self._inspect()
            except duckdb.CatalogException as error:
                self.close()
                raise foreign_catalog_error(self._path) from error
            except duckdb.Error as error:
                self.is_in_use = database.is_in_use(error)
                self._why_set_aside = "it cannot be read"

    def _inspect(self) -> None:
        self._connection = connection = database.attach(self._path)
        connection.execute("from store_state")
        self.shards = [Shard(*row) for row in connection.execute("from shards").fetchall()]
        connection.execute(f"set variable names = [{', '.join(map(quote, stored_definitions()))}]")
        objects = connection.execute(query_text("catalog_objects")).fetchall()
        self._objects = [
            (kind, f"theirs.{identifier(schema)}.{identifier(name)}", is_ours)
            for kind, schema, name, is_ours in objects
        ]

    def copy_users_objects(
        self, catalog: Catalog, change: Callable[[duckdb.DuckDBPyConnection], None] | None
    ) -> None:
        """Copy into the new catalog whatever cgap did not make, after any `change` to it."""
        if all(is_ours for *_, is_ours in self._objects):
            return
        drops = (f"drop {kind} {name}" for kind, name, is_ours in self._objects if is_ours)
        connection = catalog.connection
        database.attach_copy(connection, self._path, catalog.path.parent)
        try:
            connection.execute(";".join(drops))
            if change:
                change(connection)
            copy_database(connection, "theirs", "cgap")
        except (duckdb.OperationalError, duckdb.InterruptException):
            raise  # Such as a full disk, which is no fault of theirs.
        except duckdb.Error as error:
            self._why_set_aside = f"what you made in it does not fit the new one ({error})"

    def replace_with(self, synced_draft: Path) -> None:
        self.close()  # Windows replaces no file that is open.
        wal = database.wal_of(self._path)
        try:
            if self._why_set_aside:
                aside = self._path.with_stem(f"cgap-set-aside-{secrets.token_hex(4)}")
                self._path.rename(aside)
                if wal.exists():
                    wal.rename(database.wal_of(aside))
                warn(
                    f"rebuilding {CATALOG}. The old one is kept as {aside}, because "
                    f"{self._why_set_aside}."
                )
            put_in_place(synced_draft, self._path)
            wal.unlink(missing_ok=True)
        except PermissionError:
            self.is_in_use = True

    def close(self) -> None:
        if self._connection:
            self._connection.close()
