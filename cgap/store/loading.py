"""The publisher's share of a load: take what workers staged, and store each game once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import PurePath

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from tqdm import tqdm

from cgap.base.definitions import query_text
from cgap.base.sql import rows_of
from cgap.base.workers import Workers
from cgap.derive.items import Job, Rejected, Rows
from cgap.derive.labels import Labels, check_dataset_name
from cgap.store.draft import Draft
from cgap.store.lake import write_shard
from cgap.store.staging import Destination, StagedShard, stage
from cgap.store.writer import Writer

_REJECTS = pa.schema(
    {"reason": pa.string(), "source_id": pa.string(), "turn": pa.int32(), "file": pa.string()}
)
_REJECTS_SHOWN = 5
_WARNINGS = {
    "biasing_share": "{0:.0%} of {1} was rejected, so its figures may be biased",
    "n_fallbacks": "{0} moves in {1} are fallbacks for unusable replies",
    "n_resimulated": "{0} games in {1} went differently before, and both versions count. "
    "If an agent has changed, use another dataset",
}


@dataclass
class Summary:
    """What a load did."""

    dataset: str
    loaded: int = 0
    already_present: int = 0
    rejects: list[Rejected] = field(default_factory=list)
    dropped_moves: int = 0
    # Files in a folder or an archive that are not game logs.
    strays: list[str] = field(default_factory=list)
    # Of the games that were loaded.
    actors: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    # What `intake` counted, over all games that were read.
    findings: Counter[str] = field(default_factory=Counter)

    @property
    def rejected(self) -> int:
        return len(self.rejects)

    def __str__(self) -> str:
        lines = [f"rejected {reject}" for reject in self.rejects[:_REJECTS_SHOWN]]
        if self.rejected > _REJECTS_SHOWN:
            lines.append(f"... and {self.rejected - _REJECTS_SHOWN:,} more in the table `rejects`")
        if self.strays:
            lines.append(
                f"skipped {len(self.strays)} files in no known format: {self.strays[0]}, ..."
            )
        if self.dropped_moves:
            lines.append(f"dropped {self.dropped_moves:,} moves made after their games were over")
        counts = (
            f"{self.dataset}: {self.loaded} loaded, {self.already_present} already present, "
            f"{self.rejected} rejected"
        )
        return "\n".join([*lines, *self.notes, counts])


def load(
    writer: Writer,
    dataset: str,
    jobs: Iterable[Job],
    *,
    labels: Labels = Labels(),  # noqa: B008 (frozen)
    workers: Workers = Workers(),  # noqa: B008 (frozen)
    total: int | None = None,
    unit: str = " games",
    stops_at_reject: bool = False,
    files: Iterable[str] = (),
) -> Summary:
    check_dataset_name(dataset)
    summary = Summary(dataset)
    destination = Destination(dataset, labels, writer.manifest.key, writer.scratch)
    files_read = set(files)
    if stops_at_reject:
        jobs = takewhile(lambda _: not summary.rejects, jobs)
    with (
        workers.map(partial(stage, destination), jobs) as results,
        tqdm(
            desc=dataset, total=total, unit=unit, unit_scale=True, disable=None, leave=False
        ) as progress,
    ):
        draft = writer.draft()
        for staged in results:
            for shard in staged.shards:
                _publish(writer, draft, shard, summary)
            for rows in staged.side_rows:
                merge_rows(writer, dataset, rows)
            # A game that loaded under other options, such as --allow-empty-hints, is no reject.
            rejects = [reject for reject in staged.rejects if not draft.has(reject.fingerprint)]
            summary.already_present += len(staged.rejects) - len(rejects)
            summary.rejects += rejects
            summary.findings += staged.findings
            files_read |= staged.files
            progress.update(staged.size)
    _replace_rejects(writer, dataset, summary.rejects, files_read)
    (warnings,) = rows_of(writer.draft().connection, query_text("load_warnings"), dataset)
    summary.notes += [
        text.format(value, dataset) for name, text in _WARNINGS.items() if (value := warnings[name])
    ]
    return summary


def _publish(writer: Writer, draft: Draft, staged: StagedShard, summary: Summary) -> None:
    tables = staged.tables()
    games = tables["games"]
    ids = draft.admit(games["fingerprint"])
    new_games = games.filter(ids >= 0)
    summary.loaded += len(new_games)
    summary.already_present += len(games) - len(new_games)
    if len(new_games):
        file = staged.file
        if len(new_games) < len(games):
            rows = pq.ParquetFile(file).read()
            # A shard of games has one row for each; a shard of records has one for each play.
            is_new = ids >= 0 if len(rows) == len(games) else ids[tables["plays"]["game"]] >= 0
            file = write_shard(rows.filter(is_new), writer.scratch)
        seats = tables["seats"]
        summary.actors.update(seats["actor"].filter(ids[seats["game"]] >= 0).unique().to_pylist())
        draft.insert_games(summary.dataset, tables, ids)
        draft.note(writer.add(staged.kind, summary.dataset, file))
        if "n_dropped_moves" in games.column_names:
            summary.dropped_moves += pc.sum(new_games["n_dropped_moves"]).as_py()
    for path in (staged.file, *staged.table_files.values()):
        path.unlink(missing_ok=True)


def merge_rows(writer: Writer, dataset: str, rows: Rows) -> None:
    """Add to a side table, such as `surveys`, the rows that it does not have yet."""
    held = {tuple(row.values()) for row in writer.read(rows.kind, dataset)}
    is_new = [tuple(row.values()) not in held for row in rows.table.to_pylist()]
    if any(is_new):
        writer.add(rows.kind, dataset, write_shard(rows.table.filter(is_new), writer.scratch))


def _replace_rejects(
    writer: Writer, dataset: str, rejects: Sequence[Rejected], files_read: set[str]
) -> None:
    """Reading a file again replaces its rejects, so a mended game stops counting as one."""
    earlier = writer.read("rejects", dataset)
    # A member of an archive has the archive among its parents.
    rows = [
        row
        for row in earlier
        if files_read.isdisjoint((row["file"], *map(str, PurePath(row["file"]).parents)))
    ]
    rows += [{name: getattr(reject, name) for name in _REJECTS.names} for reject in rejects]
    if rows != earlier:
        writer.replace("rejects", dataset, pa.Table.from_pylist(rows, _REJECTS) if rows else None)
