"""Run jobs here, on this machine's cores, or on a Dask cluster, with results in order."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from cgap.base import interrupts
from cgap.base.errors import CgapError
from cgap.base.paths import package_digest

Input = TypeVar("Input")
Output = TypeVar("Output")
# The built-in `map`, or its like on workers.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

# Each worker takes about half a gigabyte, and a second to start.
_MOST_BY_DEFAULT = 8
_MOST_THREADS = 4
_n_workers = 1


@dataclass(frozen=True)
class Workers:
    # With a count of 1, jobs run in this process.
    count: int = 1
    scheduler: str | None = None
    are_threads: bool = False

    @classmethod
    def threads(cls) -> "Workers":
        """Threads start at once, but help only with work that mostly releases the GIL."""
        return cls(min(os.cpu_count() or 1, _MOST_THREADS), are_threads=True)

    @classmethod
    def choose(cls, count: int | None, scheduler: str | None, is_big: bool) -> "Workers":
        """Starting a process takes a second or two, so by default only big jobs use processes."""
        usual = min(os.cpu_count() or 1, _MOST_BY_DEFAULT) if is_big else 1
        return cls(count or usual, scheduler)

    @contextmanager
    def started(self) -> Iterator[Mapper]:
        """A `map` whose workers begin at once, but never run far ahead of its caller."""
        if self.count == 1 and not self.scheduler:
            yield map
            return
        local = _threads if self.are_threads else _processes
        with _dask(self.scheduler) if self.scheduler else local(self.count) as (executor, count):
            yield partial(_in_order, executor, 2 * count)


def _in_order(
    executor: Executor, n_ahead: int, function: Callable[[Input], Output], jobs: Iterable[Input]
) -> Iterator[Output]:
    submitted = (executor.submit(function, job) for job in jobs)
    running = deque(islice(submitted, n_ahead))

    def results() -> Iterator[Output]:
        while running:
            result = running.popleft().result()
            running.extend(islice(submitted, 1))
            yield result

    return results()


@contextmanager
def background_executor(is_big: bool) -> Iterator[Executor]:
    """Run Python work in the background, without competing with queries for the GIL."""
    # The worker of a user's own pool may not start a process.
    can_gain = (os.cpu_count() or 1) > 1 and not multiprocessing.current_process().daemon
    with (_processes if is_big and can_gain else _threads)(1) as (executor, _):
        yield executor


def tune_gc() -> None:
    """Collect garbage less often, in a process of cgap's own: most objects are its libraries'."""
    gc.set_threshold(2_000, 10, 100)


def is_one_of_many() -> bool:
    """Whether other workers run the same code, and so would print the same messages."""
    return _n_workers > 1


@contextmanager
def _threads(count: int) -> Iterator[tuple[Executor, int]]:
    executor = ThreadPoolExecutor(count)
    try:
        yield executor, count
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(count: int) -> Iterator[tuple[Executor, int]]:
    # Unlike the standard pool, loky needs no `__main__` guard, and can send a notebook's classes.
    import loky

    # loky would mistake a worker's growth after its first job for a leak, and restart it.
    env = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
    executor = loky.ProcessPoolExecutor(
        count, initializer=_start_worker, initargs=(os.getpid(), count), env=env
    )
    try:
        with interrupts.blocked_for_children():
            executor.submit(int)  # The first job starts them all.
        yield executor, count
    except loky.BrokenProcessPool as error:
        advice = "; try --workers 1" * (count > 1)
        raise CgapError(f"a worker process died, perhaps for lack of memory{advice}") from error
    finally:
        executor.shutdown(kill_workers=True)


def _start_worker(parent: int, n_workers: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    global _n_workers
    _n_workers = n_workers
    tune_gc()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with(parent)


def exit_with(parent: int) -> None:
    """End this process if its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise CgapError.needs_extra("--scheduler", "cluster") from error

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CgapError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        digests = client.run(package_digest)
        if not digests:
            raise CgapError(f"the scheduler at {address} has no workers")
        if set(digests.values()) != {package_digest()}:
            raise CgapError("the workers run another version of cgap; install the same one on all")
        yield client.get_executor(pure=False), sum(client.nthreads().values())
