"""The next database: a copy of the current one, changed aside and then swapped in."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from cgap.base.definitions import stored_definitions
from cgap.base.sql import identifier, quote
from cgap.derive.items import RECORDS
from cgap.store import catalog, database
from cgap.store.lake import ADDED, GAMES, Lake, Manifest, Shard, put_in_place

# 15 digits survive spreadsheets and JSON readers, which keep numbers as doubles.
_N_GAME_IDS = 10**15
# DuckDB appends in order no faster on several threads, which the workers can use instead. And
# labels repeat, so trying other ways to compress them is wasted time.
_FOR_APPENDING = """
    set threads = 1;
    set force_compression = 'dictionary';
    set disabled_compression_methods = 'alp,alprd';
    set enable_progress_bar = false;
"""


class Draft:
    def __init__(self, lake: Lake, scratch: Path, is_from_scratch: bool) -> None:
        self._lake, self._path = lake, scratch / database.FILE
        self._fingerprints: dict[int, int] | None = None
        self._changed: set[str | None] = set()
        is_copy = not is_from_scratch and self._copy_current()
        if not is_copy:
            self._path.unlink(missing_ok=True)
            if lake.manifest().shards:
                print("cgap: rebuilding the database from the lake.", file=sys.stderr)
        self.connection = duckdb.connect(config={"temp_directory": str(scratch / "spill")})
        # A draft that is not finished is thrown away, so it needs no log.
        self.connection.execute(
            f"attach {quote(str(self._path))} as cgap (recovery_mode 'no_wal_writes'); use cgap"
        )
        self.connection.execute(f"{database.WITHIN_MEMORY}; {_FOR_APPENDING}")
        self.connection.begin()
        if not is_copy:
            catalog.install(self.connection)

    def _copy_current(self) -> bool:
        """Whether there is a copy to build on. Copying first works even if the file is locked."""
        try:
            shutil.copyfile(self._lake.store / database.FILE, self._path)
            with database.attach(self._path.parent) as copy:
                state = database.state_of(copy)
        except (FileNotFoundError, duckdb.Error):
            return False
        return state is not None and state[0] == catalog.code_digest()

    def catch_up(self, manifest: Manifest) -> None:
        """Hold exactly the manifest's shards, replaying only those that are new."""
        held = {Shard(*row) for row in self.connection.execute("from shards").fetchall()}
        for gone in held - set(manifest.shards):
            held -= self._forget(gone, held)
        for shard in manifest.shards:
            if shard not in held:
                self._load(shard, manifest.key)

    def _forget(self, gone: Shard, held: set[Shard]) -> set[Shard]:
        """Rows do not say which shard they came from, so those that share its tables go too."""
        is_games = gone.kind in (GAMES, RECORDS)
        kinds = (GAMES, RECORDS) if is_games else (gone.kind,)
        lost = {shard for shard in held if shard.name == gone.name and shard.kind in kinds}
        if not lost:
            return lost
        if gone.kind == ADDED:
            if gone.name not in stored_definitions():
                self.connection.execute(f"drop view main.{identifier(gone.name)}")
            self.connection.execute(f"drop table added.{identifier(gone.name)}")
        else:
            for table in ("games", "seats", "plays", "hints", "discards") if is_games else kinds:
                self.connection.execute(f"delete from {table} where dataset = ?", [gone.name])
        files = [shard.file for shard in lost]
        self.connection.execute("delete from shards where file in ?", [files])
        self._changed.add(gone.dataset)
        self._fingerprints = None
        return lost

    def _load(self, shard: Shard, key: str) -> None:
        if shard.kind == ADDED:
            self._add_table(shard)
        elif shard.kind in (GAMES, RECORDS):
            from cgap.derive import rows as derive
            from cgap.derive.batch import Batch

            rows = self._lake.read(shard)
            is_games = shard.kind == GAMES
            tables = (
                derive.from_games(Batch(rows), key) if is_games else derive.from_records(rows, key)
            )
            self.insert_games(shard.name, tables, self.admit(tables["games"]["fingerprint"]))
        else:
            self._insert(shard.kind, shard.name, self._lake.read(shard))
        self.note(shard)

    def _add_table(self, shard: Shard) -> None:
        # A schema of their own keeps users' tables safe from any view that cgap gains later.
        name = identifier(shard.name)
        self.connection.execute("create schema if not exists added")
        self.connection.register("new_rows", self._lake.read(shard))
        self.connection.execute(f"create table added.{name} as from new_rows")
        self.connection.unregister("new_rows")
        if shard.name not in stored_definitions():
            self.connection.execute(f"create view main.{name} as from added.{name}")

    def admit(self, fingerprints: pa.ChunkedArray) -> np.ndarray:
        """Choose each game's id, or -1 for a game that is already here."""
        known, ids = self._known(), []
        for fingerprint in fingerprints.to_pylist():
            game_id = _id_for(fingerprint, known)
            ids.append(-1 if game_id in known else game_id)
            known[game_id] = fingerprint
        return np.array(ids, np.int64)

    def has(self, fingerprint: int | None) -> bool:
        return fingerprint is not None and _id_for(fingerprint, self._known()) in self._known()

    def _known(self) -> dict[int, int]:
        if self._fingerprints is None:
            stored = self.connection.execute("select game_id, fingerprint from games").fetchnumpy()
            self._fingerprints = dict(zip(*(c.tolist() for c in stored.values()), strict=True))
        return self._fingerprints

    def insert_games(self, dataset: str, tables: dict[str, pa.Table], ids: np.ndarray) -> None:
        for name, rows in tables.items():
            game_ids = ids[rows["game"].to_numpy()]
            rows = rows.drop_columns("game").append_column("game_id", pa.array(game_ids))
            self._insert(name, dataset, rows if (ids >= 0).all() else rows.filter(game_ids >= 0))

    def _insert(self, table: str, dataset: str, rows: pa.Table) -> None:
        given = {name: identifier(name) for name in rows.column_names} | {"dataset": quote(dataset)}
        columns = (given.get(name, "null") for name in self.connection.table(table).columns)
        # Not through `register`: a transaction would keep every registered batch in memory.
        self.connection.from_arrow(rows).project(", ".join(columns)).insert_into(table)

    def note(self, shard: Shard) -> None:
        values = ", ".join(map(quote, (shard.kind, shard.name, shard.file, shard.sha256)))
        self.connection.execute(f"insert into shards values ({values})")
        self._changed.add(shard.dataset)

    def finish(self, manifest: Manifest, measurements: Sequence[catalog.Measurement]) -> None:
        """Refresh what depends on whole datasets, and close the file."""
        self.connection.commit()
        self.connection.execute(database.WITHIN_MEMORY)
        if self._changed - {None}:
            self.connection.execute("delete from screened_seats")
            self.connection.execute("insert into screened_seats by name from bot_screen")
        for measurement in measurements:
            if not self._changed.isdisjoint(measurement.datasets):
                self.connection.execute(f"delete from {measurement.table}")
                rows = measurement.measure(self.connection)
                self.connection.from_arrow(rows).insert_into(measurement.table)
        self.connection.execute("delete from store_state")
        state = [catalog.code_digest(), manifest.digest()]
        self.connection.execute("insert into store_state values (?, ?)", state)
        # Closing would checkpoint too, but would hide a failure such as a full disk.
        self.connection.execute("checkpoint")
        self.connection.close()

    def swap_in(self) -> None:
        # A client that opened the old file for writing may have left its log, which fits no other.
        (self._lake.store / f"{database.FILE}.wal").unlink(missing_ok=True)
        put_in_place(self._path, self._lake.store / database.FILE)


def _id_for(fingerprint: int, known: dict[int, int]) -> int:
    game_id = fingerprint % _N_GAME_IDS
    while known.get(game_id, fingerprint) != fingerprint:
        game_id = (game_id + 1) % _N_GAME_IDS
    return game_id
