"""Write a shard's derived rows as Parquet files with the declared columns, in any process."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cgap.hanabi.game import HUMAN, usual_hand_size
from cgap.store.added_types import typed_columns
from cgap.store.derived import IDS, DerivedFile, Part, new_path
from cgap.store.ids import PRESENT, Ids, read_ids, usual_ids, write_ids
from cgap.store.lake import ADDED, GAMES, REPLAYED_KINDS, Lake, Manifest, Shard
from cgap.store.tables import column_types, never_null

Tables = dict[str, pa.Table]

_ARROW_TYPES = {
    "varchar": pa.string(),
    "boolean": pa.bool_(),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "ubigint": pa.uint64(),
    "double": pa.float64(),
    "timestamp": pa.timestamp("us"),
    "bigint[]": pa.list_(pa.int64()),
}
# For these types and columns a dictionary costs time, and saves little or no room.
_ENCODINGS = {pa.int32(): "DELTA_BINARY_PACKED", pa.bool_(): "PLAIN"}
_PLAIN = ("game_id", "public_id", "unseen", "playable", "fingerprint", "deck_id", "source_id")
# These seldom change within a file, so queries group by their dictionaries at no cost.
_STEADY = ("n_players", "hand_size")
# With their least and greatest values on file, a filter on these skips whole files.
_FILTERED = ["dataset", "setting", "actor_kind", "source"]


def part_of(lake: Lake, manifest: Manifest, shard: Shard) -> Part:
    if shard.kind == ADDED:
        return _copy_added(shard, lake)
    rows, key = lake.read(shard), manifest.key
    if shard.kind in REPLAYED_KINDS:
        return write_games(shard, len(rows), replayed(shard.kind, rows, key), lake.scratch)
    if shard.kind == "learning_fits" and "hand_size" not in rows.column_names:
        earlier = manifest.shards[: manifest.shards.index(shard)]
        rows = _upgraded_fits(rows, lake, [s for s in earlier if s.name == shard.name], key)
    file = write_table(shard.kind, _with_dataset(rows, shard.name), lake.scratch)
    return Part([shard], len(rows), {shard.kind: file})


def _upgraded_fits(fits: pa.Table, lake: Lake, earlier: Sequence[Shard], key: str) -> pa.Table:
    """The first release fitted people alone, and pooled hand sizes. A fit of several has none."""
    kept_apart = ["n_players", "variant", "setting"]
    sizes = defaultdict(set)
    for shard in (shard for shard in earlier if shard.kind == GAMES):
        games = replayed(GAMES, lake.read(shard), key)["games"]
        for game in (
            games.filter(games["is_completed"]).select([*kept_apart, "hand_size"]).to_pylist()
        ):
            sizes[tuple(game[name] for name in kept_apart)].add(game["hand_size"])
    fitted = (
        # Published records have the usual size.
        sizes.get(tuple(fit.values())) or {usual_hand_size(fit["n_players"])}
        for fit in fits.select(kept_apart).to_pylist()
    )
    hand_sizes = pa.array([min(found) if len(found) == 1 else None for found in fitted], pa.int32())
    return fits.append_column("hand_size", hand_sizes).append_column(
        "actor_kind", [[HUMAN] * len(fits)]
    )


def replayed(kind: str, rows: pa.Table, key: str) -> Tables:
    # Imported here, so that a write without games does not wait for numba.
    from cgap.derive import rows as derive
    from cgap.derive.batch import Batch

    return derive.from_games(Batch(rows), key) if kind == GAMES else derive.from_records(rows, key)


def without_present_games(kind: str, rows: pa.Table, ids: np.ndarray) -> pa.Table:
    """A shard without the games that are present. Records have a row for each play."""
    if kind != GAMES:
        ids = ids[rows["fingerprint"].combine_chunks().dictionary_encode().indices]
    return rows.filter(ids != PRESENT)


def write_games(
    shard: Shard, n_rows: int, tables: Tables, scratch: Path, ids: Ids | None = None
) -> Part:
    games = tables["games"]
    fingerprints, hashes = games["fingerprint"].to_numpy(), games["public_hash"].to_numpy()
    ids = ids or Ids(fingerprints, usual_ids(fingerprints), usual_ids(hashes))
    write_ids(path := new_path(scratch, IDS), ids)
    tables = tables | {"games": games.append_column("public_id", pa.array(ids.public_ids))}
    files = {IDS: DerivedFile.of(path)}
    for table, rows in tables.items():
        rows = rows.append_column("game_id", pa.array(ids.game_ids[rows["game"].to_numpy()]))
        files[table] = write_table(table, _with_dataset(rows, shard.name), scratch)
    is_simulated = "simulation" in tables["games"]["source"].unique().to_pylist()
    has_fallbacks = bool(pc.sum(tables["seats"]["n_fallbacks"]).as_py())
    return Part([shard], n_rows, files, may_warn=is_simulated or has_fallbacks)


def write_table(table: str, rows: pa.Table, scratch: Path) -> DerivedFile:
    types = {name: _ARROW_TYPES[kind] for name, kind in column_types(table).items()}
    columns = {name: _column(rows, name, kind) for name, kind in types.items()}
    # A column that cannot be NULL is written without a mark for each value.
    fields = [pa.field(n, column.type, n not in never_null(table)) for n, column in columns.items()]
    encodings = {name: how for name, kind in types.items() if (how := _encoding(name, kind))}
    repeating = [
        f"{name}.list.element" if pa.types.is_list(kind) else name
        for name, kind in types.items()
        if name not in encodings
    ]
    pq.write_table(
        pa.table(columns, pa.schema(fields)),
        path := new_path(scratch, table),
        compression="zstd",
        compression_level=1,
        use_dictionary=repeating,
        column_encoding=encodings,
        write_statistics=_FILTERED,
        write_batch_size=1 << 16,
        max_rows_per_page=1 << 20,
        store_schema=False,
    )
    return DerivedFile.of(path)


def _encoding(name: str, kind: pa.DataType) -> str | None:
    """None is a dictionary."""
    return "PLAIN" if name in _PLAIN else None if name in _STEADY else _ENCODINGS.get(kind)


def _column(rows: pa.Table, name: str, kind: pa.DataType) -> pa.Array | pa.ChunkedArray:
    if name not in rows.column_names:
        return pa.nulls(len(rows), kind)
    column = rows[name]
    # Text that has its dictionary already is written without a look at each value.
    is_ready = pa.types.is_dictionary(column.type) and column.type.value_type == kind
    return column if is_ready else column.cast(kind)


def _with_dataset(rows: pa.Table, dataset: str) -> pa.Table:
    names = pa.DictionaryArray.from_arrays(np.zeros(len(rows), np.int32), [dataset], safe=False)
    return rows.append_column("dataset", names)


def _copy_added(shard: Shard, lake: Lake) -> Part:
    path = shutil.copyfile(lake.verified(shard), new_path(lake.scratch, ADDED))
    with pq.ParquetFile(path) as file:
        columns, n_rows = typed_columns(file.schema_arrow), file.metadata.num_rows
    return Part([shard], n_rows, {ADDED: DerivedFile.of(path)}, columns=columns)


def merged(parts: Sequence[Part], folder: Path, scratch: Path) -> Part:
    """One part with the rows of several of one kind, in their order."""
    files = {}
    for table in parts[0].files:
        paths = [folder / part.files[table].path for part in parts]
        if table == IDS:
            write_ids(path := new_path(scratch, IDS), read_ids(paths))
            files[table] = DerivedFile.of(path)
        else:
            rows = pa.concat_tables(pq.ParquetFile(path).read() for path in paths)
            files[table] = write_table(table, rows, scratch)
    return Part(
        [shard for part in parts for shard in part.shards],
        sum(part.n_rows for part in parts),
        files,
        may_warn=any(part.may_warn for part in parts),
    )
