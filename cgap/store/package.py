"""A replication package: a store with only what may leave another, or one database of it."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.definitions import query_text
from cgap.base.paths import CATALOG, LAKE, LOCK
from cgap.base.sql import identifier, quote
from cgap.base.temporary import temporary_folder
from cgap.derive.batch import to_table
from cgap.derive.export_ids import ORDER, with_order
from cgap.derive.items import RECORDS
from cgap.store import catalog, database
from cgap.store.derived import Derived
from cgap.store.games import GameNumbers, exported_games, in_leaving_order
from cgap.store.lake import ADDED, GAMES, Lake
from cgap.store.links import OF_GAMES, OF_PEOPLE, Links
from cgap.store.privacy import Privacy, in_neutral_order
from cgap.store.screening import VERDICTS
from cgap.store.tables import dataset_tables
from cgap.store.writer import Writer


@dataclass(frozen=True)
class LeavingTable:
    """An added table, as stored, and what of it goes into a package."""

    rows: pa.Table
    links: Links
    named: Collection[str]

    @property
    def shown(self) -> list[str]:
        """The columns that leave with their own values."""
        leaving = (c for c in self.rows.column_names if c in self.named or c in self.links)
        return [c for c in leaving if self.links.get(c) not in (*OF_PEOPLE, *OF_GAMES)]


def fill(
    package: Writer,
    source: Lake,
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    tables: Mapping[str, LeavingTable],
    privacy: Privacy,
    numbers: GameNumbers,
) -> None:
    package.manifest.built = [name for name in source.manifest().built if name in datasets]
    for dataset in datasets:
        for kind, rows in _shards(source, dataset, privacy, numbers):
            package.add(kind, dataset, rows.replace_schema_metadata())
        # Under an alias the screen cannot tell a bot, so its reasons go along.
        verdicts = connection.execute(query_text("public_verdicts"), [dataset]).to_arrow_table()
        if len(verdicts):
            package.add(VERDICTS, dataset, verdicts)
    for name, table in tables.items():
        package.replace(ADDED, name, privacy.added(table.rows, table.links, table.named))


def _shards(
    lake: Lake, dataset: str, privacy: Privacy, numbers: GameNumbers
) -> Iterator[tuple[str, pa.Table]]:
    """Each new shard's kind and rows. The store's own would tell which games came in together."""
    for rows in in_leaving_order(lake, dataset, privacy):
        games = list(exported_games(rows, dataset, privacy, numbers))
        fingerprints = privacy.fingerprints(rows["fingerprint"]).to_pylist()
        yield GAMES, with_order(to_table(games, fingerprints), games)
    shards = [shard for shard in lake.manifest().shards if shard.dataset == dataset]
    for kind in sorted({shard.kind for shard in shards} - {GAMES, VERDICTS}):
        tables = [lake.read(shard) for shard in shards if shard.kind == kind]
        rows = pa.concat_tables(tables, promote_options="permissive")
        if kind == RECORDS:
            rows = _with_numbers(rows, numbers)
        rows = privacy.rows(kind, rows)
        if kind == RECORDS:
            yield kind, rows.take(pc.sort_indices(rows["fingerprint"]))
        else:
            yield kind, in_neutral_order(rows)


def _with_numbers(records: pa.Table, numbers: GameNumbers) -> pa.Table:
    records = records.select([name for name in records.column_names if name not in ORDER.names])
    found = map(numbers.__getitem__, records["fingerprint"].to_pylist())
    for field, values in zip(ORDER, zip(*found, strict=True), strict=True):
        records = records.append_column(field, pa.array(values, field.type))
    return records


def remove_own_path(store: Path) -> None:
    """Remove every mention of the store's path, which may name someone. Opening it mends that."""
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
