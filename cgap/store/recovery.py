"""Recover shards that the manifest does not list, because it was lost or an older one restored."""

from collections import Counter
from collections.abc import Iterator

import duckdb
import pyarrow as pa

from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.paths import CATALOG
from cgap.base.words import count
from cgap.derive.items import SideRows
from cgap.derive.labels import Labels
from cgap.store import database
from cgap.store.derived import Derived
from cgap.store.files import sha256_of
from cgap.store.lake import ADDED, REPLAYED_KINDS, Lake, Manifest, Shard, ShardLabel, read_shard
from cgap.store.loading import Summary, destination_in, merge_rows, publish
from cgap.store.parts import replayed
from cgap.store.staging import stage_shard
from cgap.store.writer import Writer

# The first release wrote these kinds only to replace all earlier shards.
_ALWAYS_WHOLE = (ADDED, "rejects", "learning_fits")


def blank_manifest(lake: Lake) -> Manifest:
    """An empty manifest with the lost one's secret key, for `take_back` to fill."""
    labels = [label for _, label in labels_of(lake, sorted(lake.shard_files())) if label]
    if not labels:
        raise CgapError(f"{lake.folder} has no shards to recover a store from")
    keys = Counter(label.key for label in labels if label.key)
    if not keys:
        warn("the key was lost with the manifest, so people get new aliases.")
    return Manifest.new(keys.most_common(1)[0][0] if keys else None)


def take_back(writer: Writer) -> list[str]:
    """Add unlisted shards in the order written. A game that was loaded again is stored once."""
    lake, notes = writer.lake, []
    found = []
    for file, label in labels_of(lake, lake.unlisted(writer.manifest)):
        if label:
            found.append((file, label))
        else:
            notes.append(f"{file} is damaged or is not a shard, and stays where it is")
    # Of two added tables with one name, the newer gets it.
    found.sort(key=lambda pair: pair[1].written_ns * (-1 if pair[1].kind == ADDED else 1))
    # The restored manifest may list shards that are gone: replaced by these, or mended rejects.
    replaced = {(label.kind, label.name) for _, label in found if label.is_whole}
    writer.remove(
        lambda shard: (
            (shard.kind == "rejects" or (shard.kind, shard.name) in replaced)
            and not lake.path(shard).exists()
        )
    )
    taken = Counter[tuple[str, str]]()
    for file, label in found:
        name = label.name
        if label.kind == ADDED and writer.shards(ADDED, name):
            name = f"{name[:40]}_{_number_in(file)}"  # Both tables are someone's work.
        if label.is_built and label.kind != ADDED:
            writer.manifest.built = sorted({*writer.manifest.built, name})
        unit = "row" if label.kind == ADDED else "game"
        taken[name, unit] += _take(writer, label, name, read_shard(lake.folder / file)[0])
        writer.taken_back.append(file)
    return notes + [f"{name}: took back {count(n, unit)}" for (name, unit), n in taken.items()]


def _take(writer: Writer, label: ShardLabel, name: str, rows: pa.Table) -> int:
    if label.kind in REPLAYED_KINDS:
        to, summary = destination_in(writer, name, Labels()), Summary(name)
        staged = stage_shard(to, label.kind, rows, replayed(label.kind, rows, to.key))
        publish(writer.draft(), to, staged, summary)
        return summary.loaded
    if label.is_whole:
        writer.replace(label.kind, name, rows)
    else:
        merge_rows(writer, name, SideRows(label.kind, rows))
    return len(rows) if label.kind == ADDED else 0


def labels_of(lake: Lake, files: list[str]) -> Iterator[tuple[str, ShardLabel | None]]:
    """Each file's label. First-release shards have none, so theirs is rebuilt from other files."""
    index = Derived(lake.store).unverified_index()
    indexed = index.manifest.shards + index.unlisted if index else []
    damaged = lake.unverified_manifest()
    shards = (damaged.shards if damaged else []) + _shards_in_catalog(lake) + indexed
    known = {shard.file: shard for shard in shards}
    remembered = index.manifest if index else damaged
    key, built = (remembered.key, remembered.built) if remembered else ("", [])
    for file in files:
        path, kind = lake.folder / file, file.partition("-")[0]
        try:
            rows, label = read_shard(path)
        except (OSError, ValueError, pa.ArrowException):
            yield file, None
            continue
        shard = known.get(file)
        checksums = {other.sha256 for other in shards if other.file == file}
        is_damaged = bool(checksums) and sha256_of(path) not in checksums
        if is_damaged or (kind in REPLAYED_KINDS and "fingerprint" not in rows.column_names):
            yield file, None
            continue
        # Without its name a shard gets a dataset of its own, so that nothing is pooled.
        name = shard.name if shard else f"recovered_{_number_in(file)}"
        is_whole, written_ns = kind in _ALWAYS_WHOLE, path.stat().st_mtime_ns
        yield file, label or ShardLabel(kind, name, key, name in built, is_whole, written_ns)


def _shards_in_catalog(lake: Lake) -> list[Shard]:
    try:
        with database.attach(lake.store / CATALOG) as connection:
            return [Shard(*row) for row in connection.execute("from shards").fetchall()]
    except duckdb.Error:
        return []


def _number_in(file: str) -> str:
    return file.partition("-")[2][:8]
