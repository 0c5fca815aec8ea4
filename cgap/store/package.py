"""A replication package: a store with only what may leave another, or one database of it."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import duckdb
import pyarrow as pa

from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import CATALOG, LAKE, LOCK
from cgap.base.sql import columns_of, identifier, quote
from cgap.base.temporary import temporary_folder
from cgap.store import catalog, database
from cgap.store.derived import Derived
from cgap.store.games import public_shard
from cgap.store.lake import ADDED, Lake, Shard
from cgap.store.privacy import ExportOptions, Privacy
from cgap.store.screening import VERDICTS
from cgap.store.tables import dataset_tables
from cgap.store.writer import Writer

# Of cgap's own tables, the columns that leave only if named.
_ON_REQUEST = ("file", "reason", "age")


def fill(
    package: Writer,
    source: Lake,
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    asked: ExportOptions,
) -> None:
    manifest = source.manifest()
    added = [shard for shard in manifest.shards if shard.kind == ADDED]
    named, others = _named_columns(connection, added, asked.columns)
    privacy = Privacy(connection, manifest.key, replace(asked, columns=others), is_package=True)
    package.manifest.built = [name for name in manifest.built if name in datasets]
    for shard in manifest.shards:
        if shard.dataset in datasets and shard.kind != VERDICTS:
            rows = public_shard(source, shard, privacy)
            package.add(shard.kind, shard.name, rows.replace_schema_metadata())
    for dataset in datasets:
        _add_verdicts(package, connection, dataset, privacy)
    for shard, columns in named.items():
        # Naming it keeps the table. Only --source-ids keeps the ids, and then everywhere.
        wanted = replace(asked, columns=[column for column in columns if column != "source_id"])
        rows = public_shard(source, shard, Privacy(connection, manifest.key, wanted, True))
        package.replace(ADDED, shard.name, rows.replace_schema_metadata())


def _named_columns(
    connection: duckdb.DuckDBPyConnection, added: Sequence[Shard], names: Sequence[str]
) -> tuple[dict[Shard, list[str]], list[str]]:
    """By added table, what `names` means as COLUMN or TABLE.COLUMN; and what is cgap's own."""
    wanted, used = {name.strip().lower() for name in names}, set()
    named: dict[Shard, list[str]] = {}
    for shard in added:
        for column in map(str.lower, columns_of(connection, f"added.{identifier(shard.name)}")):
            if spellings := wanted & {column, f"{shard.name}.{column}"}:
                named.setdefault(shard, []).append(column)
                used |= spellings
    if unknown := sorted(wanted - used - set(_ON_REQUEST)):
        raise CgapError(f"no added table has a column {unknown[0]!r}; see `cgap describe TABLE`")
    return named, sorted(wanted - used)


def _add_verdicts(
    package: Writer, connection: duckdb.DuckDBPyConnection, dataset: str, privacy: Privacy
) -> None:
    """Under an alias the screen cannot tell a bot, so its reasons go along."""
    verdicts = connection.execute(query_text("verdicts_by_fingerprint"), [dataset]).fetchall()
    if not verdicts:
        return
    games = "select fingerprint, game_id from games where dataset = ?"
    ids = dict(package.draft().connection.execute(games, [dataset]).fetchall())
    rows = [
        {"game_id": ids[privacy.fingerprint(fingerprint, is_open)], "seat": seat, "step": step}
        for fingerprint, is_open, seat, step in verdicts
    ]
    package.add(VERDICTS, dataset, pa.Table.from_pylist(rows))


def forget_place(store: Path) -> None:
    """Remove what holds the store's path, which may hold a name. The first command puts it back."""
    derived = Derived(store)
    if index := derived.index():
        index.catalog, index.folder = None, ""
        derived.index_path.write_bytes(index.encoded())
    for name in (CATALOG, LOCK, f"{LAKE}/{LOCK}"):
        (store / name).unlink(missing_ok=True)


def write_standalone(store: Path, path: Path) -> None:
    """One database with real tables, which needs no other file."""
    with (
        temporary_folder() as folder,
        database.attach(Path(folder, CATALOG), "recovery_mode 'no_wal_writes'") as connection,
    ):
        connection.execute(f"{database.WITHIN_MEMORY}; set enable_progress_bar = false")
        catalog.install(connection)
        connection.execute(f"attach {quote(str(store / CATALOG))} as source (read_only)")
        for table in (*dataset_tables(), "shards", "store_state"):
            connection.execute(f"insert into cgap.main.{table} from source.main.{table}")
        for shard in Lake(store).manifest().shards:
            if shard.kind == ADDED:
                rows = f"from source.added.{identifier(shard.name)}"
                catalog.add_table(connection, shard.name, rows, kind="table")
        database.close_draft(connection)
        shutil.copyfile(Path(folder, CATALOG), path)
