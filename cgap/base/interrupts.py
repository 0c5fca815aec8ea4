"""Ctrl-C, which DuckDB swallows if it comes while DuckDB imports a module."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cgap.base.output import warn

_heard = threading.Event()


@contextmanager
def remembered() -> Iterator[None]:
    """Within this block `last_chance` knows of a Ctrl-C, whatever became of its exception."""
    with _handled(_interrupt, instead_of=signal.default_int_handler) as is_outermost:
        try:
            yield
        finally:
            if is_outermost:
                _heard.clear()


@contextmanager
def last_chance() -> Iterator[None]:
    """Stop now if Ctrl-C has been pressed. Otherwise run the block to its end."""
    with _handled(lambda *_: _heard.set(), instead_of=_interrupt) as is_watching:
        if is_watching and _heard.is_set():
            raise KeyboardInterrupt
        yield
    if is_watching and _heard.is_set():
        warn("too late to interrupt; the change is complete.")


@contextmanager
def kept_from_children() -> Iterator[None]:
    """A process that starts within this block never hears Ctrl-C, not even while it starts."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Its start would undo the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _interrupt(*_: object) -> None:
    _heard.set()
    raise KeyboardInterrupt


@contextmanager
def _handled(handler: Callable[..., None], instead_of: Callable[..., object]) -> Iterator[bool]:
    """A program's own handler stays, and only the main thread gets signals."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not instead_of:
        yield False
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield True
    finally:
        signal.signal(signal.SIGINT, instead_of)
