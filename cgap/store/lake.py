"""The lake: immutable Parquet files (shards), and the manifest that lists those in the store.

Replacing the manifest is the one step that changes a store's content.
"""

from __future__ import annotations

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import astuple

from cgap.base.errors import CgapError
from cgap.base.paths import LAKE, MANIFEST, SCRATCH
from cgap.store.files import copy_synced, put_in_place, sha256_of, sync, sync_folder, write_synced
from cgap.store.tables import STORED, dataset_tables

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1

# Kinds of shard. Any other kind is the name of a table that gets the shard's rows unchanged.
GAMES, ADDED = "games", "added"
REPLAYED_KINDS = (GAMES, "records")
_LABEL = b"cgap"


class Shard(msgspec.Struct, frozen=True):
    kind: str
    # The dataset, or the name of an added table.
    name: str
    file: str
    sha256: str

    @property
    def dataset(self) -> str | None:
        return None if self.kind == ADDED else self.name


class ShardLabel(msgspec.Struct, frozen=True):
    """Metadata inside each shard, from which a lost manifest can be rebuilt."""

    kind: str
    name: str
    key: str
    is_built: bool = False
    # Whether it replaced all earlier shards of its kind and name.
    is_whole: bool = False
    written_ns: int = msgspec.field(default_factory=time.time_ns)


class Manifest(msgspec.Struct):
    format_version: int
    # The secret behind people's aliases.
    key: str
    shards: list[Shard]
    # The standard datasets that `cgap build` has loaded, and the panels' reference games.
    built: list[str]

    @classmethod
    def new(cls, key: str | None = None) -> Manifest:
        return cls(FORMAT_VERSION, key or secrets.token_hex(32), [], [])

    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()


class _StoredManifest(Manifest):
    # The digest of the other fields. The first two releases wrote none.
    checksum: str | None = None


class _AnyManifest(msgspec.Struct):
    format_version: int


class _Intent(msgspec.Struct):
    """The files that a commit is about to add and remove. No others are ever deleted."""

    adding: list[str] = []
    removing: list[str] = []


class DamagedShard(CgapError):
    pass


class LostManifest(CgapError):
    pass


class Lake:
    """Several stores may link to one lake, so all that a commit needs to know is kept in it.

    workplace: the folder for the scratch files, derived/ and the catalog, if not the store.
    """

    def __init__(self, store: Path, workplace: Path | None = None) -> None:
        self.store, self.workplace = store, workplace or store
        self.folder, self.scratch = store / LAKE, self.workplace / SCRATCH
        self._manifest = store / MANIFEST
        self._next_manifest = self.folder / ".cgap-next-manifest"
        self._intent = self.folder / ".cgap-intent"

    def exists(self) -> bool:
        return self._manifest.exists() or bool(self.shard_files())

    def create(self, key: str | None = None) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._write_next(Manifest.new(key))
        put_in_place(self._next_manifest, self._manifest)

    def manifest(self) -> Manifest:
        *fields, checksum = astuple(self._stored_manifest())
        manifest = Manifest(*fields)
        if checksum not in (None, manifest.digest()):
            raise self.lost("it does not match its checksum")
        return manifest

    def _stored_manifest(self) -> _StoredManifest:
        if not self.exists():
            raise CgapError(
                f"there is no store at {self.store}. Run `cgap build` or `cgap ingest`, "
                "or name another with --store."
            )
        try:
            content = self._manifest.read_bytes()
            version = msgspec.json.decode(content, type=_AnyManifest).format_version
            if version > FORMAT_VERSION:
                raise CgapError(
                    f"{self.store} has format version {version}, which is newer than this "
                    f"cgap's ({FORMAT_VERSION}). Upgrade cgap; the store is untouched."
                )
            return msgspec.json.decode(content, type=_StoredManifest)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.lost(str(error)) from error

    def lost(self, why: str) -> LostManifest:
        return LostManifest(
            f"{self._manifest} is missing or damaged ({why}). The shards are untouched, "
            "and `cgap recover` makes it again from them."
        )

    def unverified_manifest(self) -> Manifest | None:
        """The manifest without checking its checksum, or None if it cannot be parsed."""
        try:
            return Manifest(*astuple(self._stored_manifest())[:-1])
        except LostManifest:
            return None

    def verified_manifest(self, remembered: Manifest | None) -> Manifest:
        """A manifest with no checksum is checked against the shards' labels and `remembered`."""
        manifest = self.manifest()
        if self._stored_manifest().checksum:
            return manifest
        earlier = (
            {s.file: (s.kind, s.name, remembered.key) for s in remembered.shards}
            if remembered
            else {}
        )
        for shard in manifest.shards:
            label = self._label(shard)
            known = (label.kind, label.name, label.key) if label else earlier.get(shard.file)
            if known not in (None, (shard.kind, shard.name, manifest.key)):
                with suppress(DamagedShard):  # Then the label is what is wrong.
                    self.verified(shard)
                    raise self.lost(f"{shard.file} was written under another key or name")
        return manifest

    def _label(self, shard: Shard) -> ShardLabel | None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        try:
            label = (pq.read_metadata(self.path(shard)).metadata or {})[_LABEL]
            return msgspec.json.decode(label, type=ShardLabel)
        except (KeyError, OSError, ValueError, msgspec.DecodeError, pa.ArrowException):
            return None

    def commit(
        self,
        manifest: Manifest,
        base: Manifest | None,
        taken_back: Iterable[str],
        left_unlisted: Iterable[str] = (),
    ) -> None:
        """Move the new shards in from the scratch folder, and replace the manifest.

        base: the manifest that the change began with, or None if that was lost.
        taken_back: unlisted shards to delete, since their rows are now in other shards.
        left_unlisted: new shards to move in, though the manifest does not list them.
        """
        if base is None and self._manifest.exists():
            kept = self.folder / f"manifest-damaged-{secrets.token_hex(4)}.json"
            shutil.copyfile(self._manifest, kept)
        if base is not None and base != self.manifest():
            raise CgapError(
                f"something else changed {self._manifest} while this command ran, so nothing "
                "was stored. Run the command again."
            )
        before, after = _files(base), _files(manifest).union(left_unlisted)
        intent = _Intent(sorted(after - before), sorted({*before, *taken_back} - after))
        self._write_next(manifest)
        write_synced(self._intent, msgspec.json.encode(intent))
        sync_folder(self.folder)
        for file in intent.adding:
            # The lake may be on another disk.
            shutil.move(self.scratch / file, self.folder / file, copy_function=copy_synced)
        sync_folder(self.folder)
        put_in_place(self._next_manifest, self._manifest)

    def _write_next(self, manifest: Manifest) -> None:
        stored = _StoredManifest(*astuple(manifest), checksum=manifest.digest())  # type: ignore[misc]
        write_synced(self._next_manifest, msgspec.json.format(msgspec.json.encode(stored)))

    def finish_or_undo_commit(self) -> None:
        """Finish or undo the last commit. It did not happen if `_next_manifest` exists."""
        intent = self._read_intent()
        if to_delete := intent.adding if self._next_manifest.exists() else intent.removing:
            listed = _files(self.unverified_manifest())
            for file in self.shard_files().intersection(to_delete) - listed:
                (self.folder / file).unlink()
        # Delete the intent first: left alone, it would look like that of a finished commit.
        self._intent.unlink(missing_ok=True)
        self._next_manifest.unlink(missing_ok=True)

    def _read_intent(self) -> _Intent:
        try:
            return msgspec.json.decode(self._intent.read_bytes(), type=_Intent)
        except (FileNotFoundError, msgspec.DecodeError):
            return _Intent()

    def shard_files(self) -> set[str]:
        kinds = "|".join((*REPLAYED_KINDS, ADDED, *dataset_tables(STORED)))
        ours = re.compile(rf"({kinds})-[0-9a-f]{{16}}\.parquet")
        return set(filter(ours.fullmatch, (path.name for path in self.folder.glob("*.parquet"))))

    def unlisted(self, manifest: Manifest | None = None) -> list[str]:
        """Shards that some other manifest listed, as when an older one has been restored."""
        present, intent = self.shard_files(), self._read_intent()
        listed = _files(manifest or self.manifest())
        return sorted(present - {*intent.adding, *intent.removing} - listed)

    def unlisted_notice(self) -> str | None:
        if not (files := self.unlisted()):
            return None
        return (
            f"the manifest does not list these shards in {self.folder}, so they do not count: "
            f"{', '.join(files)}. They may be the only copy of their data. "
            "`cgap recover` takes them back in."
        )

    def path(self, shard: Shard) -> Path:
        is_new = (self.scratch / shard.file).exists()
        return (self.scratch if is_new else self.folder) / shard.file

    def verified(self, shard: Shard) -> Path:
        path = self.path(shard)
        if not path.exists() or sha256_of(path) != shard.sha256:
            drop = f"cgap drop {'--table ' * (shard.kind == ADDED)}{shard.name}"
            raise DamagedShard(
                f"the shard {path} of {shard.name} is {'damaged' if path.exists() else 'missing'}."
                f" Restore it from a backup, or run `{drop}` and load that again."
                + (f" Also, {notice}" if (notice := self.unlisted_notice()) else "")
            )
        return path

    def read(self, shard: Shard) -> pa.Table:
        return read_shard(self.verified(shard))[0]


def write_shard(rows: pa.Table, label: ShardLabel, scratch: Path) -> Shard:
    """Write a shard to `scratch`. It joins the store when a committed manifest lists it."""
    import pyarrow.parquet as pq

    path = scratch / f"{label.kind}-{secrets.token_hex(8)}.parquet"
    # Decks and moves seldom repeat, so a dictionary of them is wasted work.
    repeating = ["source", "file", "variant", "players.list.element", "kinds.list.element"]
    with pq.ParquetWriter(
        path,
        rows.schema,
        compression="zstd",
        use_dictionary=repeating if label.kind == GAMES else True,
        write_statistics=False,
        write_page_checksum=True,
    ) as writer:
        writer.write_table(rows)
        writer.add_key_value_metadata({_LABEL: msgspec.json.encode(label)})
    return Shard(label.kind, label.name, path.name, sha256_of(sync(path)))


def read_shard(path: Path) -> tuple[pa.Table, ShardLabel | None]:
    """The rows, without the label since that holds the key, and the label if there is one."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        rows = file.read()
    metadata = rows.schema.metadata or {}
    label = metadata.pop(_LABEL, None)
    rows = rows.replace_schema_metadata(metadata or None)
    return rows, label and msgspec.json.decode(label, type=ShardLabel)


def _files(manifest: Manifest | None) -> set[str]:
    return {shard.file for shard in manifest.shards} if manifest else set()
