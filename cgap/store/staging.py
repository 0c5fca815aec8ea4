"""A worker's share of a load: check games, write their shard, and derive their rows."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.derive import rows as derive
from cgap.derive.batch import Batch, to_table
from cgap.derive.intake import check_limits
from cgap.derive.items import Job, Rejected, Rows
from cgap.derive.labels import Labels
from cgap.hanabi.game import (
    Game,
    fingerprint_of,
    published_identity,
)
from cgap.store.lake import GAMES, RECORDS, write_shard

GAMES_PER_SHARD = 10_000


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
