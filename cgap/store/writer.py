"""Change a store: one writer at a time, and all of a change or none of it."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

import msgspec
from filelock import FileLock, Timeout

from cgap.base import interrupts
from cgap.base.output import warn
from cgap.base.paths import CATALOG, LOCK
from cgap.store import database
from cgap.store.derived import Derived, Index
from cgap.store.draft import Draft, Measurement
from cgap.store.files import put_in_place, stamp_of, sync, write_synced
from cgap.store.handover import OldCatalog, not_ours
from cgap.store.lake import DamagedShard, Label, Lake, Shard, write_shard

if TYPE_CHECKING:
    import pyarrow as pa


class Writer:
    """A context manager. Leaving it without an exception commits.

    rebuild: read every derived file against its checksum, and make again those that fail.
    """

    def __init__(
        self, store: Path, measurements: Sequence[Measurement], *, rebuild: bool = False
    ) -> None:
        self._measurements, self._rebuild = measurements, rebuild
        self.lake, self._derived = Lake(store), Derived(store)
        self.scratch = self.lake.scratch
        # Unlisted shards whose rows this change takes back in.
        self.taken_back: list[str] = []

    def __enter__(self) -> Self:
        if self.lake.exists():
            self.lake.manifest()  # Refuses a newer format before anything is touched.
        elif (self.lake.store / CATALOG).exists():
            raise not_ours(self.lake.store / CATALOG)
        with ExitStack() as undo:
            undo.enter_context(interrupts.remembered())
            undo.callback(locked(self.lake).release)
            self._tidy()
            undo.callback(self._tidy)
            self.scratch.mkdir(exist_ok=True)
            if not self.lake.exists():
                self.lake.create()
            self.manifest, self._committed = self.lake.manifest(), self.lake.manifest()
            self._draft = Draft(self.lake, self.manifest, self._rebuild)
            undo.callback(self._draft.close)
            self._undo = undo.pop_all()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with self._undo:
            if kind is None:
                self._finish()

    def _finish(self) -> None:
        try:
            index = self._draft.finish(self._measurements)
        except DamagedShard:
            # Dropping is the way out of damage, so other damage must not stand in its way.
            if not set(self.manifest.shards) < set(self._committed.shards):
                raise
            self._commit(self._draft.remainder(), None)
            return
        old = OldCatalog(self.lake.store)
        self._undo.callback(old.close)
        unlisted, last = set(self.lake.unlisted()), self._draft.last
        known = {*old.shards, *last.manifest.shards, *last.unlisted}
        index.unlisted = [shard for shard in known if shard.file in unlisted]
        if not old.is_in_use:
            catalog = self._draft.catalog
            catalog.complete(index)
            old.hand_over(catalog)
            database.close_draft(catalog.connection)
            index.catalog = stamp_of(sync(shutil.copyfile(catalog.path, self.scratch / CATALOG)))
            index.folder = str(self._derived.folder)
        self._commit(index, None if old.is_in_use else old)
        if old.is_in_use:
            warn(
                f"another connection holds {CATALOG}, so other clients see this change "
                "only after the first cgap command once that has closed."
            )
        if unlisted and (notice := self.lake.unlisted_notice()):
            warn(notice)

    def _commit(self, index: Index, old: OldCatalog | None) -> None:
        self._derived.folder.mkdir(exist_ok=True)
        next_index = write_synced(self.scratch / "index.json", msgspec.json.encode(index))
        with interrupts.last_chance():
            if self.manifest != self._committed or self.taken_back:
                self.lake.commit(self.manifest, self.taken_back)
            # A crash from here on leaves a stale index or catalog, which the next command mends.
            put_in_place(next_index, self._derived.index_path)
            if old:
                old.replace_with(self.scratch / CATALOG)
            self._tidy()

    def _tidy(self) -> None:
        if self.scratch.exists():
            self.lake.settle()
            self._derived.sweep()
            shutil.rmtree(self.scratch, ignore_errors=True)

    def draft(self) -> Draft:
        """The derived rows, with every change so far."""
        self._draft.catch_up()
        return self._draft

    def shards(self, kind: str, name: str) -> list[Shard]:
        return [shard for shard in self.manifest.shards if (shard.kind, shard.name) == (kind, name)]

    def read(self, kind: str, name: str) -> list[dict[str, Any]]:
        return [
            row for shard in self.shards(kind, name) for row in self.lake.read(shard).to_pylist()
        ]

    def add(self, kind: str, name: str, rows: pa.Table, is_whole: bool = False) -> None:
        label = Label(kind, name, self.manifest.key, name in self.manifest.built, is_whole)
        self.manifest.shards.append(write_shard(rows, label, self.scratch))

    def replace(self, kind: str, name: str, rows: pa.Table | None) -> None:
        self.remove(lambda shard: (shard.kind, shard.name) == (kind, name))
        if rows is not None:
            self.add(kind, name, rows, is_whole=True)

    def remove(self, is_unwanted: Callable[[Shard], bool]) -> None:
        self.manifest.shards = [shard for shard in self.manifest.shards if not is_unwanted(shard)]


def locked(lake: Lake) -> FileLock:
    lake.store.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lake.store / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        warn("waiting for another command that is writing here.")
        lock.acquire()
    return lock
