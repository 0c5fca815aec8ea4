"""derived/: immutable files of rows, by dataset, and the index that lists the current ones."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cgap.base.citations import digest
from cgap.base.paths import DERIVED
from cgap.store.files import Stamp, sha256_of, stamp_of, sync
from cgap.store.lake import ADDED, Manifest, Shard
from cgap.store.versions import computed_version, rows_version

# The key, in `Part.files`, of the file with the games' fingerprints and ids.
IDS = "ids"
# The subfolder for tables that are computed across datasets.
MEASURED = "measured"
_OURS = re.compile(r"[a-z_]+-[0-9a-f]{32}\.(parquet|u64)")


class DerivedFile(msgspec.Struct):
    # Relative to derived/, or to the scratch folder until `Derived.adopt` moves it in.
    path: str
    sha256: str
    stamp: Stamp | None = None

    @classmethod
    def of(cls, written: Path) -> "DerivedFile":
        return cls(written.name, sha256_of(sync(written)))


class Part(msgspec.Struct, omit_defaults=True):
    """The derived files, one per table, of one shard or of several small ones that were merged."""

    shards: list[Shard]
    # The number of rows in the shards.
    n_rows: int
    files: dict[str, DerivedFile]
    # Whether it has simulated games or fallbacks, which a load may have to warn of.
    may_warn: bool = False
    # For an added table, the SQL that gives its columns their names and types.
    columns: str = "*"

    @property
    def first(self) -> Shard:
        return self.shards[0]


class ComputedFile(msgspec.Struct):
    """Rows computed from whole datasets, and digests of the SQL and the shards behind them."""

    code: str
    inputs: str
    # None if there are no rows.
    file: DerivedFile | None


class Index(msgspec.Struct):
    # The manifest and the code versions from which the files were derived.
    manifest: Manifest
    rows_version: str = ""
    computed_version: str = ""
    catalog_version: str = ""
    parts: list[Part] = []
    # The bot screen's results by dataset, and other computed tables by name.
    screens: dict[str, ComputedFile] = {}
    measurements: dict[str, ComputedFile] = {}
    # Replaced files that an open connection may still read, and when each was replaced.
    retired: dict[str, float] = {}
    # Indexes written under another ROWS_VERSION, whose files are in `retired`. Two installations
    # of cgap that take turns on a store thus replay it once each.
    other_versions: list["Index"] = []
    # What is known of shards that the manifest has ceased to list.
    unlisted: list[Shard] = []
    # The catalog's stamp when cgap last wrote it, and the folder that its paths point into.
    catalog: Stamp | None = None
    folder: str = ""
    # A hash of the rest of the index file.
    checksum: str = ""

    def encoded(self) -> bytes:
        checksum = hashlib.sha256(msgspec.json.encode(replace(self, checksum=""))).hexdigest()
        return msgspec.json.encode(replace(self, checksum=checksum))

    def files(self) -> Iterator[tuple[str, str | None, DerivedFile]]:
        """Each with its table and its dataset, if it has one, in the order of the rows."""
        for part in self.parts:
            yield from ((table, part.first.dataset, file) for table, file in part.files.items())
        for dataset, screen in self.screens.items():
            if screen.file:
                yield "screened_seats", dataset, screen.file
        for table, measurement in self.measurements.items():
            if measurement.file:
                yield table, None, measurement.file


class Derived:
    def __init__(self, store: Path) -> None:
        self.folder = store.resolve() / DERIVED
        self.index_path = self.folder / "cgap-index.json"
        # While it is there, replaced files hold someone who is being erased.
        self.erasure_mark = self.folder / "cgap-erasing"

    def index(self) -> Index | None:
        """None unless it matches its checksum."""
        content, index = self._read_index()
        if index is None:
            return None
        rest = content.replace(index.checksum.encode(), b"")
        return index if hashlib.sha256(rest).hexdigest() == index.checksum else None

    def unverified_index(self) -> Index | None:
        return self._read_index()[1]

    def _read_index(self) -> tuple[bytes, Index | None]:
        try:
            content = self.index_path.read_bytes()
            return content, msgspec.json.decode(content, type=Index)
        except (FileNotFoundError, PermissionError, msgspec.DecodeError, UnicodeDecodeError):
            return b"", None

    def current_index(self, manifest: Manifest) -> Index | None:
        """The index, if it is of this manifest and these versions, and its files are unchanged."""
        index, wanted = self.index(), (manifest, rows_version(), computed_version())
        if index is None or (index.manifest, index.rows_version, index.computed_version) != wanted:
            return None
        return index if all(self.is_intact(file) for *_, file in index.files()) else None

    def path(self, file: DerivedFile) -> str:
        return f"{self.folder}/{file.path}"

    def is_intact(self, file: DerivedFile, is_thorough: bool = False) -> bool:
        """Unless `is_thorough`, a file is read only if its size or time has changed."""
        stamp = stamp_of(self.path(file))
        if stamp == file.stamp and not is_thorough:
            return True
        if stamp is None or sha256_of(self.folder / file.path) != file.sha256:
            return False
        file.stamp = stamp
        return True

    def damage(self) -> list[str]:
        files = index.files() if (index := self.index()) else ()
        return [f"{self.path(f)} is damaged" for *_, f in files if not self.is_intact(f, True)]

    def adopt(self, file: DerivedFile, scratch: Path, subfolder: str) -> DerivedFile:
        """Move a file in from the scratch folder. It is in use once the index lists it."""
        (self.folder / subfolder).mkdir(parents=True, exist_ok=True)
        path = (scratch / file.path).replace(self.folder / subfolder / file.path)
        return DerivedFile(f"{subfolder}/{file.path}", file.sha256, stamp_of(path))

    def files_present(self) -> set[str]:
        paths = self.folder.glob("*/*")
        return {f"{path.parent.name}/{path.name}" for path in paths if _OURS.fullmatch(path.name)}

    def sweep(self) -> None:
        index = self.index()
        if index is None and self.index_path.exists():
            return  # With a damaged index, any file may still be in use.
        kept = {*index.retired, *(file.path for *_, file in index.files())} if index else set()
        for file in self.files_present() - kept:
            # The folder may hold more, and Windows keeps a file that someone is reading.
            with suppress(OSError):
                (self.folder / file).unlink()
                (self.folder / file).parent.rmdir()


def new_path(scratch: Path, table: str) -> Path:
    """No name is used twice, so an old catalog finds its own rows or none."""
    return scratch / f"{table}-{secrets.token_hex(16)}.{'u64' if table == IDS else 'parquet'}"


def subfolder_of(shard: Shard) -> str:
    legible = re.sub(r"[^a-z0-9]+", "-", shard.name.lower()).strip("-")[:40]
    return f"{legible or 'dataset'}-{digest(shard.kind == ADDED, shard.name)[:8]}"
