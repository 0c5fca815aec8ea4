"""A worker's share of a load: check games, and write their shard and their derived rows."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from cgap.derive import rows as derive
from cgap.derive.batch import Batch
from cgap.derive.intake import intake
from cgap.derive.items import RECORDS, Job, Rejected, SideRows
from cgap.derive.labels import Labels
from cgap.hanabi.game import fingerprint_of, published_identity
from cgap.store.derived import Part
from cgap.store.ids import Ids
from cgap.store.lake import GAMES, Shard, ShardLabel, write_shard
from cgap.store.parts import write_games


@dataclass(frozen=True)
class Destination:
    dataset: str
    labels: Labels
    key: str
    folder: Path
    is_built: bool = False


@dataclass(frozen=True)
class StagedShard:
    part: Part
    actors: list[str]
    n_dropped_moves: int

    @property
    def shard(self) -> Shard:
        """Its file is in the destination's folder."""
        return self.part.first


@dataclass
class Staged:
    size: int
    shards: list[StagedShard] = field(default_factory=list)
    rejects: list[Rejected] = field(default_factory=list)
    side_rows: list[SideRows] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    findings: Counter[str] = field(default_factory=Counter)


def stage(to: Destination, job: Job) -> Staged:
    staged = Staged(job.size)
    for item in intake(job.items(), to.dataset, to.labels):
        if isinstance(item, Batch):
            staged.files.update(item.games["file"].unique().to_pylist())
            tables = derive.from_games(item, to.key)
            staged.shards.append(stage_shard(to, GAMES, item.games, tables))
        elif isinstance(item, Rejected):
            staged.files.add(item.file)
            staged.rejects.append(item)
        elif isinstance(item, Counter):
            staged.findings += item
        elif item.kind == RECORDS:
            _stage_records(staged, item.table, to)
        else:
            staged.side_rows.append(item)
    return staged


def _stage_records(staged: Staged, records: pa.Table, to: Destination) -> None:
    ids = records["source_id"].to_pylist()
    fingerprints = [fingerprint_of(to.dataset, published_identity(source_id)) for source_id in ids]
    records = records.add_column(0, "fingerprint", pa.array(fingerprints, pa.uint64()))
    staged.files.update(records["file"].unique().to_pylist())
    staged.shards.append(stage_shard(to, RECORDS, records, derive.from_records(records, to.key)))


def stage_shard(
    to: Destination, kind: str, rows: pa.Table, tables: derive.Tables, ids: Ids | None = None
) -> StagedShard:
    shard = write_shard(rows, ShardLabel(kind, to.dataset, to.key, to.is_built), to.folder)
    return StagedShard(
        write_games(shard, len(rows), tables, to.folder, ids),
        actors=tables["seats"]["actor"].unique().to_pylist(),
        n_dropped_moves=pc.sum(tables["games"]["n_dropped_moves"]).as_py() if kind == GAMES else 0,
    )
