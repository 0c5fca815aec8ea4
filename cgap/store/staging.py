"""A worker's share of a load: check games, write their shard, and derive their rows."""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from cgap.derive import rows as derive
from cgap.derive.batch import Batch
from cgap.derive.intake import intake
from cgap.derive.items import RECORDS, Job, Rejected, Rows
from cgap.derive.labels import Labels
from cgap.hanabi.game import (
    fingerprint_of,
    published_identity,
)
from cgap.store.lake import GAMES, write_shard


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
    findings: Counter[str] = field(default_factory=Counter)


def stage(to: Destination, job: Job) -> Staged:
    staged = Staged(job.size)
    for item in intake(job.items(), to.dataset, to.labels):
        if isinstance(item, Batch):
            staged.files.update(item.games["file"].unique().to_pylist())
            staged.shards.append(_write(GAMES, item.games, derive.from_games(item, to.key), to))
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
    staged.shards.append(_write(RECORDS, records, derive.from_records(records, to.key), to))


def _write(kind: str, shard: pa.Table, tables: derive.Tables, to: Destination) -> StagedShard:
    table_files = {name: to.folder / f"{secrets.token_hex(8)}.arrow" for name in tables}
    for name, table in tables.items():
        with pa.ipc.new_stream(str(table_files[name]), table.schema) as stream:
            stream.write_table(table)
    return StagedShard(kind, write_shard(shard, to.folder), table_files)
