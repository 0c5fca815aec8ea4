"""The catalog: a DuckDB database with sql/'s views and macros, over the files in derived/."""

import glob
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import duckdb

from cgap.base.citations import cited_checksum
from cgap.base.definitions import install_order, stored_definitions
from cgap.base.paths import CATALOG, PACKAGE, SQL, digest_of
from cgap.base.sql import identifier, quote
from cgap.base.temporary import temporary_folder
from cgap.store import database
from cgap.store.database import scan
from cgap.store.derived import IDS, Derived, Index
from cgap.store.disk_cache import cached_on_disk
from cgap.store.lake import ADDED
from cgap.store.tables import column_types, dataset_tables
from cgap.store.versions import catalog_version


class Catalog:
    """The next catalog, built in a temporary folder: DuckDB cannot write to a path with a `?`."""

    def __init__(self, derived: Derived) -> None:
        self._derived = derived
        with ExitStack() as undo:
            self.path = undo.enter_context(temporary_folder()) / CATALOG
            self.path.write_bytes(_blank())
            self.connection = database.attach(self.path, database.AS_DRAFT)
            self._undo = undo.pop_all()
        self.connection.execute(f"{database.WITHIN_MEMORY}; set enable_progress_bar = false")
        self._shown: dict[str, list[str]] = defaultdict(list)

    def show(self, index: Index) -> None:
        """Point the tables at the index's files. The views above them need no change."""
        paths = defaultdict(list)
        for table, _, file in index.files():
            paths[table].append(self._derived.path(file))
        for table in dataset_tables():
            if paths[table] != self._shown[table]:
                self.connection.execute(_as_view(table, paths[table]))
        self._shown = paths

    def complete(self, index: Index) -> None:
        """Add the user's tables, and the metadata tables that list shards, files and versions."""
        self.show(index)
        for part in index.parts:
            if part.first.kind == ADDED:
                rows = scan([self._derived.path(part.files[ADDED])])
                add_table(self.connection, part.first.name, f"select {part.columns} from {rows}")
        shards = [(s.kind, s.name, s.file, s.sha256) for s in index.manifest.shards]
        files = [
            (table, dataset, self._derived.path(file))
            for table, dataset, file in index.files()
            if table not in (IDS, ADDED)
        ]
        insert(self.connection, "shards", shards)
        insert(self.connection, "derived_files", files)
        insert(self.connection, "store_state", [(catalog_version(), index.manifest.digest())])

    def discard(self) -> None:
        self.connection.close()
        self._undo.close()


def install(connection: duckdb.DuckDBPyConnection) -> None:
    """Create every macro, view and table. Tables are real ones here, without any dataset's rows."""
    for item in install_order():
        connection.execute(item.text)
    stored = stored_definitions().values()
    versions = [(i.name, str(i.version), cited_checksum(i)) for i in stored if i.kind != "table"]
    insert(connection, "view_versions", versions)
    for file in SQL.glob("*.csv"):
        rows = f"read_csv({quote(glob.escape(str(file)))}, all_varchar = true, header = true)"
        connection.execute(f"insert into {file.stem} from {rows}")
    listing = "select table_name, list(column_name) from duckdb_columns() group by all"
    columns = dict(connection.execute(listing).fetchall())
    commented = (item for item in stored if item.kind != "macro")
    connection.execute(";".join(_comments(i.kind, i.name, columns[i.name]) for i in commented))


def add_table(
    connection: duckdb.DuckDBPyConnection, name: str, query: str, kind: str = "view"
) -> None:
    # A schema of their own keeps users' tables safe from any view that cgap gains later.
    table = identifier(name)
    connection.execute(f"create schema if not exists added; create {kind} added.{table} as {query}")
    if name not in stored_definitions():
        connection.execute(f"create view main.{table} as from added.{table}")


def insert(
    connection: duckdb.DuckDBPyConnection, table: str, rows: Sequence[Sequence[str | None]]
) -> None:
    """As one text for each column, which is quick to parse. Parameters would import pandas."""
    if rows:
        texts = ("\x1f".join(value or "" for value in column) for column in zip(*rows, strict=True))
        columns = (f"nullif(unnest(string_split({quote(text)}, chr(31))), '')" for text in texts)
        connection.execute(f"insert into {table} select {', '.join(columns)}")


def _as_view(table: str, paths: Sequence[str]) -> str:
    types = column_types(table)
    nulls = ", ".join(f"null::{kind} as {identifier(name)}" for name, kind in types.items())
    query = f"select * from {scan(paths)}" if paths else f"select {nulls} where false"
    return f"create or replace view {table} as {query}; {_comments('view', table, types)}"


def _comments(kind: str, name: str, columns: Iterable[str]) -> str:
    glossary = _glossary()
    statements = [f"comment on {kind} {name} is {quote(stored_definitions()[name].comment)}"]
    for column in columns:
        meaning = glossary.get(f"{name}.{column}") or glossary.get(column, "")
        statements.append(f"comment on column {name}.{identifier(column)} is {quote(meaning)}")
    return ";".join(statements)


@cache
def _glossary() -> dict[str, str]:
    return tomllib.loads((SQL / "glossary.toml").read_text(encoding="utf-8"))


@cache
def _blank() -> bytes:
    """The catalog of an empty store. Binding every view takes a second, so it is cached."""
    code = digest_of([PACKAGE / "base/definitions.py", PACKAGE / "base/citations.py"])
    return cached_on_disk(f"catalog-{duckdb.__version__}-{catalog_version()}-{code}", _make_blank)


def _make_blank() -> bytes:
    with temporary_folder() as folder:
        connection = database.attach(Path(folder, CATALOG), database.AS_DRAFT)
        install(connection)
        for table in dataset_tables():
            connection.execute(f"drop table {table}; {_as_view(table, [])}")
        database.close_draft(connection)
        return Path(folder, CATALOG).read_bytes()
