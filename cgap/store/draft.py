"""Build the next index of derived/: reuse the files that are still valid, and derive the rest."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import duckdb
from msgspec.structs import replace

from cgap.base.citations import cited_checksum, digest
from cgap.base.definitions import definitions
from cgap.base.output import warn
from cgap.base.workers import Workers
from cgap.store import screening, versions
from cgap.store.catalog import Catalog
from cgap.store.compaction import groups_to_merge
from cgap.store.derived import (
    IDS,
    MEASURED,
    ComputedFile,
    Derived,
    DerivedFile,
    Index,
    Part,
    subfolder_of,
)
from cgap.store.lake import REPLAYED_KINDS, Lake, Manifest, Shard

if TYPE_CHECKING:
    import pyarrow as pa

    from cgap.store.ids import KnownGames

# How long a connection can go on reading files that a later commit has replaced, in seconds.
_KEEP_REPLACED_SECONDS = 24 * 3600
# Bytes of shards, about 40,000 games.
_BIG_REPLAY = 4 << 20


@dataclass(frozen=True)
class ComputedTable:
    """A table that no view can compute, which a higher layer fills when its datasets change."""

    table: str
    datasets: Sequence[str]
    compute: Callable[[duckdb.DuckDBPyConnection], pa.Table]


class Draft:
    """The index being built. It shares the writer's `manifest`, and so sees its changes."""

    def __init__(self, lake: Lake, manifest: Manifest, is_thorough: bool) -> None:
        self._lake, self._derived = lake, Derived(lake.workplace)
        self._is_intact = partial(self._derived.is_intact, is_thorough=is_thorough)
        self._known: KnownGames | None = None
        blank = Index(replace(manifest, shards=[]))
        self._last = last = self._derived.index() or blank
        wanted = (versions.rows_version(), manifest.key)
        indexes = [last, *last.other_versions]
        usable = next((i for i in indexes if (i.rows_version, i.manifest.key) == wanted), blank)
        self._other_versions = [index for index in indexes if index is not usable]
        self._usable = replace(usable)
        self._earlier_files = self._derived.files_present()
        self.index = Index(
            manifest,
            versions.rows_version(),
            versions.computed_version(),
            versions.catalog_version(),
            usable.parts.copy(),
        )
        self._discard_damaged(usable.parts, is_thorough)

    def _discard_damaged(self, parts: Sequence[Part], is_thorough: bool = True) -> bool:
        """Drop damaged parts and all computed tables with them. Returns whether any was damaged."""
        damaged = [
            part
            for part in parts
            if not all(
                # Wrong ids would store a game twice or never, and their files are small.
                self._derived.is_intact(file, is_thorough or table == IDS)
                for table, file in part.files.items()
            )
        ]
        for part in damaged:
            self.index.parts.remove(part)
            self._earlier_files -= {file.path for file in part.files.values()}
            self._usable.screens, self._usable.measurements, self._known = {}, {}, None
        return bool(damaged)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self._derived)

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        self.catalog.show(self.index)
        return self.catalog.connection

    @property
    def known(self) -> KnownGames:
        from cgap.store.ids import KnownGames

        if self._known is None:
            self._known = KnownGames(self._paths(IDS, self.index.parts))
        return self._known

    def close(self) -> None:
        if "catalog" in vars(self):
            self.catalog.discard()

    def catch_up(self) -> None:
        """Match the index to the manifest: drop removed shards, and derive new ones."""
        listed = set(self.index.manifest.shards)
        gone = [part for part in self.index.parts if not listed.issuperset(part.shards)]
        self.index.parts = [part for part in self.index.parts if part not in gone]
        if any(IDS in part.files for part in gone):
            self._known = None
        held = {shard for part in self.index.parts for shard in part.shards}
        if missing := [shard for shard in self.index.manifest.shards if shard not in held]:
            self._derive(missing)

    def _derive(self, shards: Sequence[Shard]) -> None:
        from cgap.store.parts import part_of

        paths = [self._lake.verified(shard) for shard in shards if shard.kind in REPLAYED_KINDS]
        if any(path.parent == self._lake.folder for path in paths):
            warn("rebuilding the derived files from the lake.")
        is_big = sum(path.stat().st_size for path in paths) > _BIG_REPLAY
        work = partial(part_of, self._lake, self.index.manifest)
        with Workers.choose(None, None, is_big).started() as on_workers:
            for part in on_workers(work, shards):
                self.add(self._with_right_ids(part) if IDS in part.files else part)

    def _with_right_ids(self, part: Part) -> Part:
        """The part, derived again if the worker guessed some of its ids wrongly."""
        from cgap.store import parts
        from cgap.store.ids import read_ids

        shard, scratch = part.first, self._lake.scratch
        guessed = read_ids([scratch / part.files[IDS].path])
        ids = self.known.admit(guessed)
        if ids.equals(guessed):
            return part
        rows = parts.without_present_games(shard.kind, self._lake.read(shard), ids.game_ids)
        if not len(rows):
            return Part([shard], part.n_rows, {})
        tables = parts.replayed(shard.kind, rows, self.index.manifest.key)
        return parts.write_games(shard, len(rows), tables, scratch, ids.of_new_games())

    def add(self, part: Part) -> None:
        subfolder = subfolder_of(part.first)
        part.files = {table: self._adopt(file, subfolder) for table, file in part.files.items()}
        self.index.parts.append(part)

    def _adopt(self, file: DerivedFile, subfolder: str) -> DerivedFile:
        return self._derived.adopt(file, self._lake.scratch, subfolder)

    def _paths(self, table: str, parts: Sequence[Part]) -> list[str]:
        return [self._derived.path(part.files[table]) for part in parts if table in part.files]

    def finish(self, computed_tables: Sequence[ComputedTable]) -> Index:
        self.catch_up()
        self._compact()
        firsts = {part.first.name: part.first for part in self.index.parts if IDS in part.files}
        self.index.screens = {name: self._screen(shard) for name, shard in firsts.items()}
        for computed in computed_tables:
            if not firsts.keys().isdisjoint(computed.datasets):
                self.index.measurements[computed.table] = self._compute(computed)
        self._retire()
        return self.index

    def remainder(self) -> Index:
        """The last index minus dropped data, for when a damaged shard prevents a new index."""
        listed, index = set(self.index.manifest.shards), deepcopy(self._last)
        index.manifest.shards = [shard for shard in index.manifest.shards if shard in listed]
        index.parts = [part for part in index.parts if listed.issuperset(part.shards)]
        index.screens, index.retired, index.other_versions, index.computed_version = {}, {}, [], ""
        return index

    def _groups_to_merge(self) -> list[list[Part]]:
        self._sort()
        return list(groups_to_merge([part for part in self.index.parts if part.files]))

    def _compact(self) -> None:
        # Check before merging, or damaged rows would get a new, valid checksum.
        while self._discard_damaged([part for group in self._groups_to_merge() for part in group]):
            self.catch_up()
        for group in self._groups_to_merge():
            from cgap.store.parts import merged

            self.index.parts = [part for part in self.index.parts if part not in group]
            self.add(merged(group, self._derived.folder, self._lake.scratch))
        self._sort()

    def _sort(self) -> None:
        """Rows come by dataset, then as they were loaded, however the files have been merged."""
        firsts: dict[tuple[str, str], int] = {}
        places = {
            shard: (firsts.setdefault((shard.kind, shard.name), place), place)
            for place, shard in enumerate(self.index.manifest.shards)
        }
        self.index.parts.sort(key=lambda part: places[part.first])

    def _screen(self, first: Shard) -> ComputedFile:
        """The bot screen of this shard's dataset. It runs only if some seat may be removed."""
        dataset = first.name
        shards = [shard for shard in self.index.manifest.shards if shard.dataset == dataset]
        result = _wanted("screened_seats", shards)
        last = self._usable.screens.get(dataset)
        if last and self._still_holds(last, result):
            return last
        was_clean = last and last.code == result.code and not last.file
        clean = set(self._usable.manifest.shards if was_clean else ())
        parts = [part for part in self.index.parts if part.first.dataset == dataset]
        seats = self._paths("seats", [part for part in parts if not clean.issuperset(part.shards)])
        has_evidence = any(shard.kind in screening.EVIDENCE for shard in shards)
        if has_evidence or screening.has_suspects(self.connection, dataset, seats):
            file = screening.screen(self.connection, dataset, self._lake.scratch)
            result.file = file and self._adopt(file, subfolder_of(first))
        return result

    def _compute(self, computed: ComputedTable) -> ComputedFile:
        last = self._usable.measurements.get(computed.table)
        shards = [s for s in self.index.manifest.shards if s.dataset in computed.datasets]
        result = _wanted(computed.table, shards)
        if last and self._still_holds(last, result):
            return last
        from cgap.store.parts import write_table

        rows = computed.compute(self.connection)
        file = write_table(computed.table, rows, self._lake.scratch)
        result.file = self._adopt(file, MEASURED)
        return result

    def _still_holds(self, last: ComputedFile, wanted: ComputedFile) -> bool:
        is_alike = (last.code, last.inputs) == (wanted.code, wanted.inputs)
        return is_alike and (last.file is None or self._is_intact(last.file))

    def _retire(self) -> None:
        """Keep replaced files a while for open connections. Dropped data is deleted at once."""
        if self._derived.erasure_mark.exists():
            return
        now, live = time.time(), {file.path for *_, file in self.index.files()}
        subfolders = {MEASURED, *(path.partition("/")[0] for path in live)}
        since = {path: self._last.retired.get(path, now) for path in sorted(self._earlier_files)}
        self.index.retired = {
            path: when
            for path, when in since.items()
            if path not in live
            and path.partition("/")[0] in subfolders
            and now - when < _KEEP_REPLACED_SECONDS
        }
        self.index.other_versions = [
            replace(other, retired={}, other_versions=[])
            for other in self._other_versions
            if any(file.path in self.index.retired for *_, file in other.files())
        ]


def _wanted(table: str, shards: Sequence[Shard]) -> ComputedFile:
    return ComputedFile(cited_checksum(definitions()[table]), digest(shards), None)
