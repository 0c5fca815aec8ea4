"""Turn files, folders and archives into plain UTF-8 or binary files.

Members are unpacked under numbers, never under their own names, so an archive cannot choose
where anything is written.
"""

# Paths are text here, as in `File`, for folders of a million small files.
# ruff: noqa: PTH123, PTH202

import bz2
import codecs
import gzip
import io
import itertools
import json
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import IO, Any

from cgap.base.errors import Unreadable
from cgap.base.paths import MANIFEST
from cgap.derive.items import Rejected
from cgap.ingest.containers.file import File

MAX_FILE = 100 << 30
MAX_NESTING = 4
MAX_MEMBERS = 5_000_000
# Game logs unpack to less than 100 times their size. The ratio is not checked up to 64 MB.
MAX_EXPANSION, FREE_EXPANSION = 500, 64 << 20

_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_MAGIC_NUMBERS = tuple(_DECOMPRESSORS)
_DAMAGED = (
    EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile,
    # What zipfile raises for a password, an unknown method, or names that are not text.
    RuntimeError, ValueError,
)  # fmt: skip
_CHUNK = 1 << 20
# Version control, editors' checkpoints and macOS's shadow files hold copies, not new games.
_HIDDEN = (".", "__MACOSX")


@dataclass
class _Allowance:
    """How much one file on disk may still unpack to, nested archives included."""

    n_bytes: int

    def spend(self, n_bytes: int) -> None:
        self.n_bytes -= n_bytes
        if self.n_bytes < 0:
            raise _PastLimit(
                f"it unpacks past the limit of {MAX_EXPANSION} times its size "
                f"or {MAX_FILE >> 30} GB"
            )


class _PastLimit(Unreadable):
    """Refuses the whole of the outermost archive."""


class Unpacker:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._numbers = itertools.count()
        # The names of the files on disk that have been opened.
        self.opened: set[str] = set()

    def files(self, paths: Iterable[Path]) -> Iterator[File | Rejected]:
        for given in paths:
            real, is_named = str(given.resolve()), not given.is_dir()
            for path in [real] if is_named else _walk(real, set()):
                if (name := _printable(path)) not in self.opened:
                    self.opened.add(name)
                    yield from self._file_on_disk(File(name, path, os.path.getsize(path), is_named))

    def _file_on_disk(self, file: File) -> list[File | Rejected]:
        allowance = _Allowance(min(MAX_FILE, max(FREE_EXPANSION, MAX_EXPANSION * file.size)))
        try:
            if file.size > MAX_FILE:
                raise _PastLimit(f"it is past the limit of {MAX_FILE >> 30} GB a file")
            return list(self._open(file, allowance, 0))
        except (_PastLimit, PermissionError) as error:
            return [file.reject(error)]

    def _open(self, file: File, allowance: _Allowance, depth: int) -> Iterator[File | Rejected]:
        head = file.head()
        if head.startswith(_MAGIC_NUMBERS):
            decompress = next(d for magic, d in _DECOMPRESSORS.items() if head.startswith(magic))
            members = _decompressed(file, decompress)
        elif head.startswith(b"PK\x03\x04"):
            members = _zip_members(file, allowance)
        elif head[257:262] == b"ustar":
            members = _tar_members(file)
        elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            members = _transcoded(file, json.detect_encoding(head))
        else:
            file.peeked = None if depth else head
            yield file
            return
        if depth == MAX_NESTING:
            raise _PastLimit(f"archives are nested past the limit of {MAX_NESTING} layers")
        copies: list[File] = []
        try:
            for name, member in members:
                if len(copies) == MAX_MEMBERS:
                    raise _PastLimit(f"it has more than the limit of {MAX_MEMBERS:,} members")
                path = self._scratch / f"unpacked-{next(self._numbers)}"
                copies.append(File(name, path, 0, file.is_named and name == file.name))
                _copy(member, path, allowance)
        except _DAMAGED as error:
            yield file.reject(f"the archive is damaged or cut off ({error})")
            # Bytes that fail a checksum might load as a wrong game. Truncation spoils none.
            if not isinstance(error, EOFError):
                copies = copies[:-1]
        for copy in copies:
            yield from self._open(
                replace(copy, size=os.path.getsize(copy.path)), allowance, depth + 1
            )


def _walk(folder: str, visited: set[str]) -> Iterator[str]:
    """The files under a folder, without hidden ones and those of any store."""
    if folder in visited or Path(folder, MANIFEST).exists():
        return
    visited.add(folder)
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if not entry.name.startswith(_HIDDEN):
            path = os.path.realpath(entry) if entry.is_symlink() else entry.path
            if entry.is_file():
                yield path
            elif entry.is_dir():
                yield from _walk(path, visited)


Members = Iterator[tuple[str, IO[bytes]]]


def _decompressed(file: File, decompress: Any) -> Members:
    with open(file.path, "rb") as packed, decompress(packed) as stream:
        # A decompression bomb shows in its first megabytes, long before it reaches the limit.
        while stream.tell() <= FREE_EXPANSION:
            try:
                if not stream.read1(_CHUNK):
                    break
            except (OSError, *_DAMAGED):
                break  # The copy meets this again, and keeps what comes before it.
        else:
            _Allowance(MAX_EXPANSION * packed.tell()).spend(stream.tell())
    with decompress(file.path) as stream:
        yield file.name, stream


def _transcoded(file: File, encoding: str) -> Members:
    with open(file.path, "rb") as stream:
        yield file.name, codecs.EncodedFile(stream, "utf-8", encoding, "replace")


def _zip_members(file: File, allowance: _Allowance) -> Members:
    with zipfile.ZipFile(file.path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not _is_hidden(m.filename)]
        # The stated sizes refuse most bombs at once. They may lie, so the copy counts too.
        _Allowance(allowance.n_bytes).spend(sum(member.file_size for member in members))
        for member in members:
            with archive.open(member) as stream:
                yield f"{file.name}/{_printable(member.filename)}", stream


def _tar_members(file: File) -> Members:
    with tarfile.open(file.path, "r:") as archive:
        for member in archive:
            if member.isfile() and not _is_hidden(member.name):
                yield f"{file.name}/{_printable(member.name)}", archive.extractfile(member)  # type: ignore[misc]


def _copy(source: IO[bytes], path: Path, allowance: _Allowance) -> None:
    with path.open("wb") as target:
        while chunk := _read_some(source):
            allowance.spend(len(chunk))
            target.write(chunk)


def _read_some(source: IO[bytes]) -> bytes:
    try:
        # read1 hands over what came before a cut, where read would lose it.
        return (
            source.read1(_CHUNK) if isinstance(source, io.BufferedIOBase) else source.read(_CHUNK)
        )
    except OSError as error:
        raise ValueError(error) from error


def _is_hidden(name: str) -> bool:
    return any(part.startswith(_HIDDEN) and part not in (".", "..") for part in name.split("/"))


def _printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()
