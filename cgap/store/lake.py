"""The lake: immutable Parquet shards, and the manifest that says which of them count.

Replacing the manifest is the one step that changes a store's content. A shard that it does not
list is the remains of an interrupted run.
"""

from __future__ import annotations

import hashlib
import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cgap.base.errors import CgapError

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1

# Kinds of shard, beside RECORDS. Any other names the table that takes its rows as they are.
GAMES, ADDED = "games", "added"


class Shard(msgspec.Struct, frozen=True):
    kind: str
    # The dataset, or the name of an added table.
    name: str
    file: str
    sha256: str

    @property
    def dataset(self) -> str | None:
        return None if self.kind == ADDED else self.name


class Manifest(msgspec.Struct):
    format_version: int
    # The secret behind people's aliases.
    key: str
    shards: list[Shard]
    # The standard datasets that `cgap build` has loaded.
    built: list[str]

    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()


class _AnyManifest(msgspec.Struct):
    format_version: int


class Lake:
    def __init__(self, store: Path) -> None:
        self.store = store
        self.folder = store / "lake"
        self._manifest = self.folder / "manifest.json"

    def exists(self) -> bool:
        return self._manifest.exists() or any(self.folder.glob("*.parquet"))

    def create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.commit(Manifest(FORMAT_VERSION, secrets.token_hex(32), [], []))

    def manifest(self) -> Manifest:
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
            return msgspec.json.decode(content, type=Manifest)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise CgapError(
                f"{self._manifest} is missing or damaged ({error}). Restore it from a backup; "
                "the shards are untouched."
            ) from error

    def commit(self, manifest: Manifest) -> None:
        draft = self._manifest.with_suffix(".tmp")
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        sync(self.folder)
        put_in_place(draft, self._manifest)

    def adopt(self, kind: str, name: str, synced_file: Path) -> Shard:
        """Move a file from `write_shard` into the lake. It counts once a manifest lists it."""
        shard = Shard(kind, name, f"{kind}-{secrets.token_hex(8)}.parquet", _sha256(synced_file))
        synced_file.replace(self.folder / shard.file)
        return shard

    def verified(self, shard: Shard) -> Path:
        path = self.folder / shard.file
        if not path.exists() or _sha256(path) != shard.sha256:
            raise CgapError(
                f"the shard {path} of {shard.name} is {'damaged' if path.exists() else 'missing'}."
                f" Restore it from a backup, or run `cgap drop {shard.name}` and load that again."
            )
        return path

    def read(self, shard: Shard) -> pa.Table:
        import pyarrow.parquet as pq

        return pq.ParquetFile(self.verified(shard)).read()

    def sweep(self) -> None:
        listed = {shard.file for shard in self.manifest().shards}
        for path in self.folder.glob("*-????????????????.parquet"):
            if path.name not in listed:
                path.unlink()


def write_shard(table: pa.Table, folder: Path) -> Path:
    import pyarrow.parquet as pq

    path = folder / f"{secrets.token_hex(8)}.parquet"
    pq.write_table(table, path, compression="zstd")
    sync(path)
    return path


def put_in_place(draft: Path, target: Path) -> None:
    """Rename so that, even after a power cut, `target` is whole: the old one or the new one."""
    sync(draft)
    draft.replace(target)
    sync(target.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
