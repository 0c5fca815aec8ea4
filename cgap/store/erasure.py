"""Take one person out of every file of a store."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from cgap.base.paths import CATALOG
from cgap.base.sql import among, identifier
from cgap.base.temporary import temporary_folder
from cgap.hanabi.game import AGENT
from cgap.store import database, links
from cgap.store.access import private_workplace
from cgap.store.copying import copy_database
from cgap.store.files import copy_synced, put_in_place
from cgap.store.lake import ADDED, GAMES, REPLAYED_KINDS, Shard, ShardLabel, read_shard, write_shard
from cgap.store.recovery import labels_of
from cgap.store.traces import Traces, is_numbered
from cgap.store.writer import Writer

FITS = "learning_fits"


@dataclass(frozen=True)
class _Change:
    file: str
    label: ShardLabel
    kept: pa.Table


class Erasure:
    """Works out which rows go. `apply` rewrites their shards, and the writer then commits.

    tables: the added tables to erase from, with their links.
    """

    def __init__(self, writer: Writer, traces: Traces, tables: Mapping[str, links.Links]) -> None:
        self._writer, self.traces, self._tables = writer, traces, tables
        self._changes: list[_Change] = []
        # By kind of shard and name, the games or rows that go.
        self.counts = Counter[tuple[str, str]]()
        # Where a name stands in rows that stay, and the files that cannot be read.
        self.mentions, self.unreadable = set[str](), list[str]()
        for file, label, rows in self._shards():
            is_theirs = self._rows_to_erase(label, rows)
            kept = rows.filter(~is_theirs)
            self.mentions |= set(self._mentions(label, kept))
            if is_theirs.any():
                gone = rows.filter(is_theirs)
                is_games = label.kind in REPLAYED_KINDS
                self.counts[GAMES if is_games else label.kind, label.name] += len(
                    gone["fingerprint"].unique() if is_games else gone
                )
                self._changes.append(_Change(file, label, _without_unused_values(kept)))

    def apply(self) -> None:
        """Rewrite the shards that held their rows. One that was unlisted stays unlisted."""
        writer = self._writer
        with temporary_folder(writer.lake.store):
            pass  # Making one removes the drafts that killed commands have left.
        written: dict[str, list[Shard]] = {
            change.file: [write_shard(change.kept, change.label, writer.scratch)]
            if len(change.kept) or change.label.kind == ADDED
            else []
            for change in self._changes
        }
        listed = writer.manifest.shards
        writer.manifest.shards = [new for old in listed for new in written.pop(old.file, [old])]
        writer.taken_back += written
        writer.left_unlisted += [shard.file for shards in written.values() for shard in shards]
        writer.leave_no_copy(lambda connection: _erase_from_copy(connection, self.traces))

    def _shards(self) -> Iterator[tuple[str, ShardLabel, pa.Table]]:
        lake, manifest = self._writer.lake, self._writer.manifest
        for shard in manifest.shards:
            rows, label = read_shard(lake.verified(shard))
            label = label or dict(labels_of(lake, [shard.file]))[shard.file]
            own = label or ShardLabel(shard.kind, shard.name, manifest.key)
            yield shard.file, replace(own, name=shard.name, key=manifest.key), rows
        for file, label in labels_of(lake, lake.unlisted(manifest)):
            if label:
                yield file, label, read_shard(lake.folder / file)[0]
            else:
                self.unreadable.append(str(lake.folder / file))

    def _rows_to_erase(self, label: ShardLabel, rows: pa.Table) -> np.ndarray:
        traces = self.traces
        if label.kind == ADDED and label.name in self._tables:
            found = {
                c: role for c, role in self._tables[label.name].items() if c in rows.schema.names
            }
            return np.asarray(traces.rows_naming(rows, found) | traces.rows_of_games(rows, found))
        if label.kind == ADDED or label.name not in traces.datasets:
            return np.zeros(len(rows), bool)
        games = [game for game in traces.games if game["dataset"] == label.name]
        if label.kind == FITS:
            return np.full(len(rows), bool(games))
        named = {text for dataset, text in traces.source_ids if dataset == label.name}
        is_theirs = _has(rows, "player", traces.names)
        is_theirs |= _has(rows, "game_id", {game["game_id"] for game in games})
        if label.kind in REPLAYED_KINDS:
            is_theirs |= _has_person(rows, traces.names) | _has(rows, "source_id", named)
            theirs = rows["fingerprint"].filter(is_theirs).to_pylist()
            return _has(rows, "fingerprint", {*theirs, *(game["fingerprint"] for game in games)})
        own_ids = named | {game["source_id"] for game in games}
        if label.kind == "rejects":
            # A reject has no players, but its file, its id or its reason may name them.
            rejects = (f"{r['file']} {r['source_id']} {r['reason']}" for r in rows.to_pylist())
            is_theirs |= np.fromiter(map(traces.is_mentioned, rejects), bool, len(rows))
        return np.asarray(is_theirs | _has(rows, "source_id", own_ids))

    def _mentions(self, label: ShardLabel, rows: pa.Table) -> Iterator[str]:
        place = f"the table {label.name}" if label.kind == ADDED else f"{label.name}'s {label.kind}"
        if self.traces.is_mentioned(label.name) and len(rows):
            yield f"the name of {label.name}"
        for name, column in zip(rows.column_names, rows.columns, strict=True):
            values = pc.list_flatten(column) if pa.types.is_list(column.type) else column
            if links.may_hold_ids(values.type) and not pa.types.is_integer(values.type):
                texts = set(links.as_text(values).unique().to_pylist()) - self.traces.other_players
                if self.traces.is_mentioned("\n".join(filter(None, texts))):
                    yield f"{name} in {place}"


def erase_from_set_aside(store: Path, traces: Traces) -> list[str]:
    """Write each catalog that was set aside anew, without their rows. Returns those that fail."""
    failed = []
    for path in sorted(store.glob("cgap-set-aside-*.duckdb")):
        # Deleted rows stay in a database's file, so what is left is copied to another.
        with temporary_folder() as folder, temporary_folder(store) as beside:
            try:
                with database.attach(folder / CATALOG, database.AS_DRAFT) as connection:
                    database.attach_copy(connection, path, folder)
                    _erase_from_copy(connection, traces)
                    copy_database(connection, "theirs", "cgap")
                    database.close_draft(connection)
            except duckdb.Error:
                failed.append(str(path))
                continue
            put_in_place(copy_synced(folder / CATALOG, beside / CATALOG), path)
            database.wal_of(path).unlink(missing_ok=True)
    return failed


def remove_private_copy(store: Path) -> bool:
    """Delete what this user derived while the store was read-only. False if there is nothing."""
    if exists := (workplace := private_workplace(store)).exists():
        shutil.rmtree(workplace)
    return exists


def _erase_from_copy(connection: duckdb.DuckDBPyConnection, traces: Traces) -> None:
    """Delete their rows from the real tables of the database from `attach_copy`."""
    listing = (
        "select schema_name, table_name, list((column_name, data_type)) from duckdb_columns() "
        "semi join duckdb_tables() using (table_oid) where database_name = 'theirs' group by all"
    )
    ids = [str(g[kind]) for g in traces.games for kind in ("game_id", "public_id", "fingerprint")]
    ids += [game["source_id"] for game in traces.games if not game["is_id_shared"]]
    distinctive = [name for name in traces.names if not is_numbered(name)]
    for schema, table, columns in connection.execute(listing).fetchall():
        conditions = []
        for column, kind in columns:
            is_game = column.lower() in ("game_id", "public_id", "fingerprint", "source_id")
            if is_game or kind == "VARCHAR" or links.is_id_header(column):
                names = traces.names if links.is_id_header(column) else distinctive
                conditions.append(
                    among(f"{identifier(column)}::varchar", ids if is_game else names)
                )
        relation = f"theirs.{identifier(schema)}.{identifier(table)}"
        connection.execute(f"delete from {relation} where {' or '.join(conditions) or 'false'}")


def _has(rows: pa.Table, column: str, wanted: set[str] | set[int]) -> np.ndarray:
    if column not in rows.column_names or not wanted:
        return np.zeros(len(rows), bool)
    return np.array(pc.is_in(rows[column], pa.array(wanted, rows[column].type)), bool)


def _has_person(games: pa.Table, names: set[str]) -> np.ndarray:
    is_theirs = np.zeros(len(games), bool)
    if "players" in games.column_names:
        players, kinds = (games[name].combine_chunks() for name in ("players", "kinds"))
        is_named = pc.is_in(players.flatten(), pa.array(names, pa.string()))
        is_person = pc.and_(is_named, pc.not_equal(kinds.flatten(), AGENT))
        is_theirs[players.value_parent_indices().filter(is_person).to_numpy()] = True
    return is_theirs


def _without_unused_values(rows: pa.Table) -> pa.Table:
    """A column of categories would take the erased values along in its dictionary."""
    for place, field in enumerate(rows.schema):
        if pa.types.is_dictionary(field.type):
            column = rows[place].combine_chunks()
            used = column.indices.unique().drop_null().sort()
            indices = pc.index_in(column.indices, used).cast(field.type.index_type)
            values, is_ordered = column.dictionary.take(used), field.type.ordered
            column = pa.DictionaryArray.from_arrays(indices, values, ordered=is_ordered)
            rows = rows.set_column(place, field, column)
    return rows
