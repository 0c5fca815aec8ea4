"""Who may write to a store: its locks, and where to work if it is read-only."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from cgap.base.output import warn
from cgap.base.paths import DERIVED, LOCK, cache_path


def is_writable(folder: Path) -> bool:
    """Of a store or a lake. One that does not exist yet is."""
    paths = (folder, folder / LOCK, folder / DERIVED)
    return all(os.access(path, os.W_OK) for path in paths if path.exists())


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        warn("waiting for another command that is writing here.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def private_workplace(store: Path) -> Path:
    """Where this user keeps derived/ and the catalog of a read-only store that lacks them."""
    stores = cache_path() / "read-only-stores"
    with suppress(OSError):
        stores.mkdir(mode=0o700, parents=True, exist_ok=True)  # The rows hold names.
    if not os.access(stores, os.W_OK):
        stores = Path(_until_exit().name)
    return stores / hashlib.sha256(bytes(store.resolve())).hexdigest()[:16]


@cache
def _until_exit() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="cgap-")
