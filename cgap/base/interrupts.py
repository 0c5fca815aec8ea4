"""Handle Ctrl-C and SIGTERM. DuckDB swallows a Ctrl-C that comes while it imports a module."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

# For this many seconds after a change, a command is usually just printing its summary.
_SUMMARY_SECONDS = 5
_TOO_LATE = "too late to interrupt; the change is made. Ctrl-C again stops whatever follows it."


@dataclass
class _Command:
    was_interrupted: bool = False
    # When the command last made a change, by `time.monotonic`.
    changed_at: float | None = None
    was_told_too_late: bool = False


_command = _Command()


@contextmanager
def remembering_ctrl_c() -> Iterator[None]:
    """Record any Ctrl-C in this block for `uninterruptible`, even if its exception is swallowed."""
    global _command
    with _handled(_interrupt, instead_of=signal.default_int_handler) as is_outermost:
        if is_outermost:
            _command = _Command()
        yield


@contextmanager
def uninterruptible(is_change: bool = True) -> Iterator[None]:
    """Stop now if Ctrl-C has been pressed. Otherwise run the block to its end.

    is_change: whether the block makes a change that the user asked for.
    """
    pressed = threading.Event()
    with _handled(lambda *_: pressed.set(), instead_of=_interrupt) as is_watching:
        if is_watching and _command.was_interrupted:
            raise KeyboardInterrupt
        yield
        if is_change:
            _command.changed_at = time.monotonic()
    if pressed.is_set():
        _interrupt()


def outcome() -> str:
    """What to tell the user of a command that Ctrl-C has stopped."""
    if _command.changed_at is None:
        return "interrupted"
    return "stopped, but too late to undo the changes that this command had already made"


@contextmanager
def before_termination(clean_up: Callable[[], None]) -> Iterator[None]:
    """Within this block SIGTERM still ends the process, but calls `clean_up` first."""

    def terminate(*_: object) -> None:
        clean_up()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)

    with _handled(terminate, instead_of=signal.SIG_DFL, number=signal.SIGTERM):
        yield


@contextmanager
def blocked_for_children() -> Iterator[None]:
    """Processes started in this block never receive Ctrl-C, not even during their start-up."""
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
    changed_at = _command.changed_at
    is_late = changed_at is not None and time.monotonic() - changed_at < _SUMMARY_SECONDS
    if is_late and not _command.was_told_too_late:
        _command.was_told_too_late = True
        print(f"cgap: {_TOO_LATE}", file=sys.stderr)
        return
    _command.was_interrupted = True
    raise KeyboardInterrupt


@contextmanager
def _handled(
    handler: Callable[..., None],
    instead_of: Callable[..., object] | signal.Handlers,
    number: signal.Signals = signal.SIGINT,
) -> Iterator[bool]:
    """Set `handler` if the current one is `instead_of`, and yield whether it was set.

    So a program's own handler stays. Off the main thread, which gets no signals, nothing is set.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(number) is not instead_of:
        yield False
        return
    signal.signal(number, handler)
    try:
        yield True
    finally:
        signal.signal(number, instead_of)
