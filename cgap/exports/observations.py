"""Write stored games as training data: each move with what its mover saw and could do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import replacing, warn
from cgap.base.paths import StrPath, store_path
from cgap.base.words import count
from cgap.derive.batch import to_games
from cgap.derive.items import RECORDS
from cgap.hanabi.environment.recorded import NotStandard, Turns, turns_of
from cgap.store.games import in_leaving_order
from cgap.store.lake import Lake
from cgap.store.privacy import Privacy

SCHEMA = pa.schema(
    {
        "dataset": pa.string(),
        "n_players": pa.int32(),
        "game_id": pa.int64(),
        "turn": pa.int32(),
        "seat": pa.int32(),
        "actor_kind": pa.string(),
        "actor": pa.string(),
        "player": pa.string(),
        "is_counted": pa.bool_(),
        "observation": pa.list_(pa.uint8()),
        "legal": pa.list_(pa.bool_()),
        "move": pa.int32(),
        "is_legal": pa.bool_(),
    }
)
# About 15,000 moves, whose vectors take 40 to 80 MB.
_GAMES_AT_ONCE = 250


def export_observations(
    out: StrPath, datasets: Sequence[str] = (), store: StrPath | None = None
) -> int:
    """Write every move of the standard games to a Parquet file, and return how many there are."""
    path, lake = Path(out), Lake(store_path(store))
    if path.suffix.lower() != ".parquet":
        raise CgapError("--out must end in .parquet for `observations`")
    left_out: Counter[str] = Counter()
    n_moves = n_illegal = 0
    with open_for_analysis(store) as connection, replacing(path) as draft:
        chosen = existing_datasets(connection, datasets)
        with pq.ParquetWriter(draft, SCHEMA, compression="zstd") as writer:
            for rows in _moves(connection, lake, chosen, left_out):
                writer.write_table(rows)
                n_moves += len(rows)
                n_illegal += int((~rows["is_legal"].to_numpy()).sum())
        notes = [f"left out {count(n, 'game')} with {why}" for why, n in left_out.items()]
        if not n_moves:
            raise CgapError("; ".join(["there is no move of a standard game to export", *notes]))
    if n_illegal:
        notes.append(
            f"{n_illegal:,} moves are discards at 8 tokens or empty hints, which their masks rule "
            "out. `is_legal` is false for them"
        )
    for note in notes:
        warn(f"{note}.")
    return n_moves


def _moves(
    connection: duckdb.DuckDBPyConnection,
    lake: Lake,
    datasets: Sequence[str],
    left_out: Counter[str],
) -> Iterator[pa.Table]:
    manifest = lake.manifest()
    privacy = Privacy(connection, manifest.key)
    for shard in (s for s in manifest.shards if s.name in datasets and s.kind == RECORDS):
        left_out["only published plays"] += len(lake.read(shard)["fingerprint"].unique())
    for games in (rows for name in datasets for rows in in_leaving_order(lake, name, privacy)):
        connection.register("wanted", games.select(["fingerprint"]))
        seats = connection.execute(query_text("observed_seats")).to_arrow_table()
        fingerprints, places = np.unique(seats["fingerprint"].to_numpy(), return_index=True)
        first_seats = places[fingerprints.searchsorted(games["fingerprint"].to_numpy())]
        seats = privacy.rows("seats", seats)
        for start in range(0, len(games), _GAMES_AT_ONCE):
            some, movers, turns = to_games(games.slice(start, _GAMES_AT_ONCE)), [], []
            is_fallback = []
            for game, first_seat in zip(some, first_seats[start:], strict=False):
                try:
                    turns.append(turns_of(game))
                except NotStandard as reason:
                    left_out[str(reason)] += 1
                else:
                    made = np.arange(len(turns[-1].numbers))
                    movers.append(first_seat + (game.start_seat + made) % len(game.players))
                    is_fallback.append(np.isin(made, game.fallback_turns or ()))
            if turns:
                yield _table(seats.take(np.concatenate(movers)), turns, np.concatenate(is_fallback))


def _table(movers: pa.Table, turns: Sequence[Turns], is_fallback: np.ndarray) -> pa.Table:
    observations, masks, numbers = zip(*turns, strict=True)
    places = [np.arange(len(made)) for made in numbers]
    columns = {
        **dict(zip(movers.column_names, movers.columns, strict=True)),
        "is_counted": movers["is_counted"].to_numpy() & ~is_fallback,
        "turn": np.concatenate(places),
        "observation": _lists(observations, np.uint8),
        "legal": _lists(masks, bool),
        "move": np.concatenate(numbers),
        "is_legal": np.concatenate(
            [mask[turn, made] for mask, turn, made in zip(masks, places, numbers, strict=True)]
        ),
    }
    return pa.table(columns, schema=SCHEMA)


def _lists(blocks: Sequence[np.ndarray], kind: type) -> pa.Array:
    """The blocks' rows, which are as long as each game's table size makes them."""
    n_rows, widths = np.transpose([block.shape for block in blocks])
    values = np.concatenate([block.astype(kind) for block in blocks], axis=None)
    return pa.ListArray.from_arrays(np.append(0, np.repeat(widths, n_rows).cumsum()), values)
