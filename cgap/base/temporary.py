"""Temporary folders that do not pile up when processes are killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_PREFIX, _LOCK, _CONTENT = ".cgap-draft-", "lock", "content"


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """A folder locked by this process, so that a later one can tell if it was abandoned."""
    from filelock import FileLock

    parent = parent or Path(tempfile.gettempdir())
    _remove_abandoned(parent)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        with suppress(OSError, NotImplementedError):  # Some file systems have no locks.
            lock.acquire(timeout=0)
        (folder / _CONTENT).mkdir()
        yield folder / _CONTENT
    finally:
        lock.release()
        remove(folder / _CONTENT)


def remove(temporary: Path) -> None:
    shutil.rmtree(temporary.parent, ignore_errors=True)


@cache  # Once for a process, which may write thousands of files to one folder.
def _remove_abandoned(parent: Path) -> None:
    from filelock import FileLock

    # The content is made only once the lock is held.
    for folder in list(parent.glob(f"{_PREFIX}*")):
        with suppress(OSError, NotImplementedError):
            if not folder.is_symlink() and (folder / _CONTENT).is_dir():
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                remove(folder / _CONTENT)
