"""Change a store: one writer at a time, and all of a change or none of it."""

import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import pyarrow as pa
from filelock import FileLock, Timeout

from cgap.store.catalog import Measurement
from cgap.store.draft import Draft
from cgap.store.lake import Lake, Shard, write_shard


class Writer:
    """A context manager. Leaving it without an exception commits."""

    def __init__(
        self, store: Path, measurements: Sequence[Measurement], *, rebuild: bool = False
    ) -> None:
        self._measurements = measurements
        self.lake = Lake(store)
        self.scratch = store / ".cgap-scratch"
        self._rebuild = rebuild
        self._draft: Draft | None = None

    def __enter__(self) -> Self:
        if self.lake.exists():
            self.lake.manifest()  # Refuses a newer format before anything is touched.
        self.lake.store.mkdir(parents=True, exist_ok=True)
        with ExitStack() as undo:
            lock = FileLock(self.lake.store / ".cgap-lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                print("cgap: waiting for another command that is writing here.", file=sys.stderr)
                lock.acquire()
            undo.callback(lock.release)
            if not self.lake.exists():
                self.lake.create()
            self.manifest = self.lake.manifest()
            self._tidy()
            undo.callback(self._tidy)
            self.scratch.mkdir(exist_ok=True)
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
                draft = self.draft()
                draft.finish(self.manifest, self._measurements)
                self.lake.commit(self.manifest)
                # A crash here leaves a stale database, which the next command catches up.
                draft.swap_in()

    def _tidy(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.lake.sweep()

    def draft(self) -> Draft:
        """The next database, with every change so far."""
        if self._draft is None:
            self._draft = Draft(self.lake, self.scratch, self._rebuild)
            self._undo.callback(self._draft.connection.close)
        self._draft.catch_up(self.manifest)
        return self._draft

    def shards(self, kind: str, name: str) -> list[Shard]:
        return [shard for shard in self.manifest.shards if (shard.kind, shard.name) == (kind, name)]

    def read(self, kind: str, name: str) -> list[dict[str, Any]]:
        return [
            row for shard in self.shards(kind, name) for row in self.lake.read(shard).to_pylist()
        ]

    def add(self, kind: str, name: str, synced_file: Path) -> Shard:
        shard = self.lake.adopt(kind, name, synced_file)
        self.manifest.shards.append(shard)
        return shard

    def replace(self, kind: str, name: str, rows: pa.Table | None) -> None:
        self.remove(lambda shard: (shard.kind, shard.name) == (kind, name))
        if rows is not None:
            self.add(kind, name, write_shard(rows, self.scratch))

    def remove(self, is_unwanted: Callable[[Shard], bool]) -> None:
        self.manifest.shards = [shard for shard in self.manifest.shards if not is_unwanted(shard)]
