"""The publisher's share of a load: take what workers staged, and store each game once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

import pyarrow as pa
from tqdm import tqdm

from cgap.base.definitions import query_text
from cgap.base.sql import Row, rows_of
from cgap.base.words import count
from cgap.base.workers import Mapper
from cgap.derive.items import Job, Rejected, SideRows
from cgap.derive.labels import Labels, check_dataset_name
from cgap.store.derived import IDS
from cgap.store.draft import Draft
from cgap.store.ids import read_ids
from cgap.store.lake import read_shard
from cgap.store.parts import replayed, without_present_games
from cgap.store.staging import Destination, Staged, StagedShard, stage, stage_shard
from cgap.store.writer import Writer

_REJECTS = pa.schema(
    {"reason": pa.string(), "source_id": pa.string(), "turn": pa.int32(), "file": pa.string()}
)
_REJECTS_SHOWN = 5
_WARNINGS = {
    "biasing_share": "{0:.0%} of {1} was rejected, so its figures may be biased",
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
            names = self.strays[0] + ", ..." * (len(self.strays) > 1)
            lines.append(f"skipped {count(len(self.strays), 'file')} in no known format: {names}")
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
    on_workers: Mapper = map,
    total: int | None = None,
    unit: str = " games",
    files: Iterable[str] = (),
) -> Summary:
    check_dataset_name(dataset)
    to = destination_in(writer, dataset, labels)
    results = on_workers(partial(stage, to), jobs)
    return publish_all(writer, to, with_progress(results, dataset, total, unit), files)


def with_progress(
    results: Iterable[Staged], dataset: str, total: int | None, unit: str
) -> Iterator[Staged]:
    with tqdm(
        desc=dataset, total=total, unit=unit, unit_scale=True, disable=None, leave=False
    ) as progress:
        for staged in results:
            yield staged
            progress.update(staged.size)


def publish_all(
    writer: Writer, to: Destination, results: Iterable[Staged], files: Iterable[str] = ()
) -> Summary:
    summary, files_read, draft = Summary(to.dataset), set(files), writer.draft()
    for staged in results:
        for shard in staged.shards:
            publish(draft, to, shard, summary)
        for rows in staged.side_rows:
            merge_rows(writer, to.dataset, rows)
        # A game that loaded under other options, such as --allow-empty-hints, is no reject.
        rejects = [reject for reject in staged.rejects if not draft.known.has(reject.fingerprint)]
        summary.already_present += len(staged.rejects) - len(rejects)
        summary.rejects += rejects
        summary.findings += staged.findings
        files_read |= staged.files
    _replace_rejects(writer, to.dataset, summary.rejects, files_read)
    summary.notes += _warnings(writer, to.dataset)
    return summary


def destination_in(writer: Writer, dataset: str, labels: Labels) -> Destination:
    manifest = writer.manifest
    return Destination(dataset, labels, manifest.key, writer.scratch, dataset in manifest.built)


def publish(draft: Draft, to: Destination, staged: StagedShard, summary: Summary) -> None:
    """The worker's files are moved in unread, unless some of their games or ids are here."""
    guessed = read_ids([to.folder / staged.part.files[IDS].path])
    ids = draft.known.admit(guessed)
    new_ids = ids.of_new_games()
    n_new = len(new_ids.game_ids)
    summary.loaded += n_new
    summary.already_present += len(ids.game_ids) - n_new
    if not ids.equals(guessed):
        kind, shard = staged.shard.kind, to.folder / staged.shard.file
        rows = without_present_games(kind, read_shard(shard)[0], ids.game_ids) if n_new else None
        for path in (shard, *(to.folder / file.path for file in staged.part.files.values())):
            path.unlink()
        if rows is None:
            return
        staged = stage_shard(to, kind, rows, replayed(kind, rows, to.key), new_ids)
    draft.index.manifest.shards += staged.part.shards
    draft.add(staged.part)
    summary.actors.update(staged.actors)
    summary.dropped_moves += staged.n_dropped_moves


def _warnings(writer: Writer, dataset: str) -> list[str]:
    draft = writer.draft()
    may_warn = any(part.may_warn for part in draft.index.parts if part.first.name == dataset)
    if not may_warn and not writer.shards("rejects", dataset):
        return []
    (values,) = rows_of(draft.connection, query_text("load_warnings"), dataset)
    shares = rows_of(draft.connection, query_text("fallback_shares"), dataset)
    return [
        *(text.format(values[name], dataset) for name, text in _WARNINGS.items() if values[name]),
        *map(fallback_note, shares),
    ]


def fallback_note(share: Row) -> str:
    """For a row of `fallback_shares`."""
    part = f"{share['share']:.0%}" if share["share"] >= 0.01 else "Under 1%"
    note = f"{part} of the moves of {share['actor']} are fallbacks for unusable replies"
    if n_unmarked := share["n_fallbacks"] - share["n_left_out"]:
        return f"{note}. For {n_unmarked:,} the turn was not recorded, so they still count."
    return f"{note}, and are left out of its gaps and rules."


def merge_rows(writer: Writer, dataset: str, rows: SideRows) -> None:
    """Add to a side table, such as `surveys`, the rows that it does not have yet."""
    held = {tuple(row.values()) for row in writer.read(rows.kind, dataset)}
    is_new = [tuple(row.values()) not in held for row in rows.table.to_pylist()]
    if any(is_new):
        writer.add(rows.kind, dataset, rows.table.filter(is_new))


def _replace_rejects(
    writer: Writer, dataset: str, rejects: Sequence[Rejected], files_read: set[str]
) -> None:
    """Reading a file or a folder again replaces its rejects, so a mended game ceases to be one."""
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
