"""A worker's share of a load: check games, write their shard, and derive their rows."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.derive import rows as derive
from cgap.derive.batch import Batch, to_table
from cgap.derive.labels import Labels
from cgap.hanabi.game import (
    MAX_HAND,
    MAX_MOVES,
    MAX_PLAYERS,
    MIN_PLAYERS,
    MOVE_BYTES,
    Game,
    Item,
    Rejected,
    Rows,
    fingerprint_of,
    published_identity,
)
from cgap.hanabi.variants import variant_named
from cgap.store.lake import GAMES, RECORDS, write_shard

GAMES_PER_SHARD = 10_000


@dataclass(frozen=True)
class Job:
    """Something that yields games, and is small enough to send to another process."""

    items: Callable[[], Iterable[Item]]
    # For the progress bar, in the load's unit.
    size: int


@dataclass(frozen=True)
class Destination:
    dataset: str
    labels: Labels
    key: str
    folder: Path


@dataclass(frozen=True)
class StagedShard:
    kind: str
    file: Path
    table_files: dict[str, Path]

    def tables(self) -> derive.Tables:
        return {
            name: pa.ipc.open_stream(pa.memory_map(str(path))).read_all()
            for name, path in self.table_files.items()
        }


@dataclass
class Staged:
    size: int
    shards: list[StagedShard] = field(default_factory=list)
    rejects: list[Rejected] = field(default_factory=list)
    side_rows: list[Rows] = field(default_factory=list)
    files: set[str] = field(default_factory=set)


def stage(to: Destination, job: Job) -> Staged:
    staged = Staged(job.size)
    games: list[Game] = []
    fingerprints: list[int] = []
    for item in job.items():
        if isinstance(item, Game):
            staged.files.add(item.file)
            # Before the labels, which are the user's and no part of the game's identity.
            fingerprint = item.fingerprint(to.dataset)
            try:
                check_limits(item)
                to.labels.apply(item)
            except Unreadable as error:
                item = Rejected(
                    file=item.file,
                    source_id=item.source_id,
                    reason=str(error),
                    fingerprint=fingerprint,
                )
            else:
                games.append(item)
                fingerprints.append(fingerprint)
        if isinstance(item, Rejected):
            staged.files.add(item.file)
            staged.rejects.append(item)
        elif isinstance(item, Rows) and item.kind == RECORDS:
            _stage_records(staged, item.table, to)
        elif isinstance(item, Rows):
            staged.side_rows.append(item)
        if len(games) == GAMES_PER_SHARD:
            _stage_games(staged, games, fingerprints, to)
            games, fingerprints = [], []
    if games:
        _stage_games(staged, games, fingerprints, to)
    return staged


def check_limits(game: Game) -> None:
    """What the kernels take for granted."""
    n_players = len(game.players)
    if not MIN_PLAYERS <= n_players <= MAX_PLAYERS:
        raise Unreadable(f"it has {n_players} players; Hanabi takes {MIN_PLAYERS} to {MAX_PLAYERS}")
    if not 0 <= game.start_seat < n_players:
        raise Unreadable(f"the starting seat {game.start_seat} is not at the table")
    if not 0 <= game.hand_size <= MAX_HAND:
        raise Unreadable(f"hands of {game.hand_size} cards are not supported (1 to {MAX_HAND} are)")
    if not game.moves and not game.is_terminated:
        raise Unreadable("the export is empty: it has no actions")
    if len(game.moves) > MAX_MOVES * MOVE_BYTES:
        raise Unreadable(f"it has more than the limit of {MAX_MOVES:,} moves")
    if game.recorded_score is not None and not 0 <= game.recorded_score <= 30:
        raise Unreadable(f"the recorded score {game.recorded_score} is impossible")
    game.variant = variant_named(game.variant).name


def _stage_games(
    staged: Staged, games: Sequence[Game], fingerprints: Sequence[int], to: Destination
) -> None:
    batch = Batch(to_table(games, fingerprints))
    if not batch.is_legal.all():
        staged.rejects += batch.rejects()
        batch = Batch(batch.games.filter(batch.is_legal))
    if len(batch.games):
        staged.shards.append(_write(GAMES, batch.games, derive.from_games(batch, to.key), to))


def _stage_records(staged: Staged, records: pa.Table, to: Destination) -> None:
    ids = records["source_id"].to_pylist()
    fingerprints = [fingerprint_of(to.dataset, published_identity(source_id)) for source_id in ids]
    records = records.add_column(0, "fingerprint", pa.array(fingerprints, pa.uint64()))
    staged.files.update(records["file"].unique().to_pylist())
    staged.shards.append(_write(RECORDS, records, derive.from_records(records, to.key), to))


def _write(kind: str, shard: pa.Table, tables: derive.Tables, to: Destination) -> StagedShard:
    table_files = {name: to.folder / f"{secrets.token_hex(8)}.arrow" for name in tables}
    for name, table in tables.items():
        with pa.ipc.new_stream(str(table_files[name]), table.schema) as stream:
            stream.write_table(table)
    return StagedShard(kind, write_shard(shard, to.folder), table_files)
