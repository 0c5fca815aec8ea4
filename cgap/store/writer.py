"""Change a store: one writer at a time, and all of a change or none of it."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import deepcopy
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from cgap.base import interrupts
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.paths import CATALOG
from cgap.store import database
from cgap.store.access import is_writable, locked
from cgap.store.catalog_swap import OldCatalog, foreign_catalog_error
from cgap.store.derived import Derived, Index
from cgap.store.draft import ComputedTable, Draft
from cgap.store.files import copy_synced, put_in_place, stamp_of, write_synced
from cgap.store.lake import (
    DamagedShard,
    Lake,
    LostManifest,
    Manifest,
    Shard,
    ShardLabel,
    write_shard,
)

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


class Writer:
    """A context manager. Leaving it without an exception commits.

    rebuild:      read every derived file against its checksum, and make again those that fail.
    if_lost:      gives the manifest to begin with, if the lake's is missing or damaged.
    is_temporary: the store is only a draft, so Ctrl-C after its commit is not too late.
    """

    def __init__(
        self,
        lake: Lake,
        computed_tables: Sequence[ComputedTable],
        *,
        rebuild: bool = False,
        if_lost: Callable[[Lake], Manifest] | None = None,
        is_temporary: bool = False,
    ) -> None:
        self._computed_tables, self._rebuild = computed_tables, rebuild
        self._if_lost, self._is_temporary = if_lost, is_temporary
        self.lake, self._derived = lake, Derived(lake.workplace)
        self.scratch, self._first_manifest = lake.scratch, Manifest.new()
        # A store that cannot change its lake still derives its rows from it.
        self._may_change_lake = lake.workplace == lake.store and is_writable(lake.folder)
        # Files of shards, as `Lake.commit` takes them.
        self.taken_back: list[str] = []
        self.left_unlisted: list[str] = []
        self._erase_users_rows: Callable[[duckdb.DuckDBPyConnection], None] | None = None
        # Whether another client held the catalog, so that it could not be replaced.
        self.is_catalog_stale = False

    def foreseen_manifest(self) -> Manifest:
        """What the manifest will be on entering, unless another writer comes first."""
        self._check_store()
        if not self._may_change_lake:
            raise _read_only(self.lake.folder)
        return self.lake.manifest() if self.lake.exists() else self._first_manifest

    def _check_store(self) -> None:
        """Refuse a newer format, a lost manifest or a read-only store before any change."""
        lake = self.lake
        if self._if_lost:
            lake.unverified_manifest()
        elif lake.exists():
            lake.manifest()
        elif (lake.store / CATALOG).exists():
            raise foreign_catalog_error(lake.store / CATALOG)
        if not is_writable(lake.workplace):
            raise _read_only(lake.workplace)

    def __enter__(self) -> Self:
        lake = self.lake
        self._check_store()
        with ExitStack() as undo:
            undo.enter_context(interrupts.remembering_ctrl_c())
            undo.enter_context(locked(lake.workplace))
            if self._may_change_lake:
                undo.enter_context(locked(lake.folder))
            self._tidy()
            undo.callback(self._tidy)
            self.scratch.mkdir(exist_ok=True)
            if not lake.exists():
                lake.create(self._first_manifest.key)
            self._read_manifest()
            self._draft = Draft(lake, self.manifest, self._rebuild)
            undo.callback(self._draft.close)
            self._undo = undo.pop_all()
        return self

    def _read_manifest(self) -> None:
        index = self._derived.index()
        self._committed: Manifest | None = None
        try:
            self._committed = self.lake.verified_manifest(index.manifest if index else None)
            self.manifest = deepcopy(self._committed)
        except LostManifest:
            if not self._if_lost:
                raise
            self.manifest = self._if_lost(self.lake)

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
            index = self._draft.finish(self._computed_tables)
        except DamagedShard:
            # Dropping is the way out of damage, so other damage must not stand in its way.
            if not self._committed or not set(self.manifest.shards) < set(self._committed.shards):
                raise
            self._commit(self._draft.remainder(), None)
            return
        old = OldCatalog(self.lake.workplace)
        self._undo.callback(old.close)
        unlisted = set(self.lake.unlisted(self._committed or self.manifest)) - {*self.taken_back}
        last = self._derived.unverified_index()
        known = {*old.shards, *(last.manifest.shards + last.unlisted if last else ())}
        index.unlisted = [shard for shard in known if shard.file in unlisted]
        if not old.is_in_use:
            catalog = self._draft.catalog
            catalog.complete(index)
            old.copy_users_objects(catalog, self._erase_users_rows)
            database.close_draft(catalog.connection)
            index.catalog = stamp_of(copy_synced(catalog.path, self.scratch / CATALOG))
            index.folder = str(self._derived.folder)
        self._commit(index, None if old.is_in_use else old)
        self.is_catalog_stale = old.is_in_use
        if old.is_in_use:
            warn(
                f"another connection holds {CATALOG}, so other clients see this change "
                "only after the first cgap command once that has closed."
            )
        if unlisted and (notice := self.lake.unlisted_notice()):
            warn(notice)

    def _commit(self, index: Index, old: OldCatalog | None) -> None:
        is_change = self.manifest != self._committed or bool(self.taken_back)
        if is_change and not self._may_change_lake:
            raise _read_only(self.lake.folder)
        self._derived.folder.mkdir(exist_ok=True)
        next_index = write_synced(self.scratch / "index.json", index.encoded())
        with interrupts.uninterruptible(is_change and not self._is_temporary):
            if is_change:
                self.lake.commit(
                    self.manifest, self._committed, self.taken_back, self.left_unlisted
                )
            # A crash from here on leaves a stale index or catalog, which the next command mends.
            put_in_place(next_index, self._derived.index_path)
            self._derived.erasure_mark.unlink(missing_ok=True)
            if old:
                old.replace_with(self.scratch / CATALOG)
            self._tidy()

    def _tidy(self) -> None:
        if self._may_change_lake:
            self.lake.finish_or_undo_commit()
        if self.scratch.exists():
            self._derived.sweep()
            shutil.rmtree(self.scratch, ignore_errors=True)

    def leave_no_copy(self, erase_users_rows: Callable[[duckdb.DuckDBPyConnection], None]) -> None:
        """Keep no replaced file for open connections, even if the next command must finish this.

        erase_users_rows: changes `theirs`, a copy of what other clients made in the catalog.
        """
        self._derived.folder.mkdir(exist_ok=True)
        write_synced(self._derived.erasure_mark, b"")
        self._erase_users_rows = erase_users_rows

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
        label = ShardLabel(kind, name, self.manifest.key, name in self.manifest.built, is_whole)
        self.manifest.shards.append(write_shard(rows, label, self.scratch))

    def replace(self, kind: str, name: str, rows: pa.Table | None) -> None:
        self.remove(lambda shard: (shard.kind, shard.name) == (kind, name))
        if rows is not None:
            self.add(kind, name, rows, is_whole=True)

    def remove(self, is_unwanted: Callable[[Shard], bool]) -> None:
        self.manifest.shards = [shard for shard in self.manifest.shards if not is_unwanted(shard)]


def _read_only(folder: Path) -> CgapError:
    return CgapError(f"{folder} is read-only for you, so nothing was changed. Work on a copy.")
