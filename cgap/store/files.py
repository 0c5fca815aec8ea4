"""Files that are whole even after a power cut, and how to tell that one is unchanged."""

import hashlib
import os
import shutil
from pathlib import Path

# A file's size and time of change.
Stamp = tuple[int, int]


def put_in_place(synced_draft: Path, target: Path) -> None:
    synced_draft.replace(target)
    sync_folder(target.parent)


def write_synced(path: Path, content: bytes) -> Path:
    path.write_bytes(content)
    return sync(path)


def copy_synced(source: str | Path, target: str | Path) -> Path:
    return sync(Path(shutil.copyfile(source, target)))


def sync(path: Path) -> Path:
    # Windows syncs only a file that is open for writing.
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    return path


def sync_folder(folder: Path) -> None:
    if not hasattr(os, "O_DIRECTORY"):
        return  # Windows cannot open a folder.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp_of(path: str | Path) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path for each of thousands costs more than this)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_size, status.st_mtime_ns
