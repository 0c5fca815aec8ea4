"""Start an agent's process, notice when it dies or hangs, and end it with the run."""

import math
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, Generic, TypeVar, cast
from uuid import uuid4

from cgap.agents.seats import BatchAgent
from cgap.base.errors import CgapError

_TIMEOUT_VARIABLE = "CGAP_MOVE_TIMEOUT"
# In seconds.
_USUAL_TIMEOUT, _TIME_TO_EXIT, _TICK = 60.0, 3.0, 0.05
# A cluster's worker is not told that a run has ended, so it stops a process that goes unused.
_IDLE_TIMEOUTS = 10


def move_timeout() -> float:
    """How many seconds an agent may take over one move."""
    text = os.environ.get(_TIMEOUT_VARIABLE) or str(_USUAL_TIMEOUT)
    with suppress(ValueError):
        if float(text) >= 0:
            return float(text) or math.inf
    raise CgapError(f"{_TIMEOUT_VARIABLE} is a number of seconds, or 0 for no limit; not {text!r}")


@dataclass(frozen=True)
class Launch:
    """How to start an agent's process, here or on a worker."""

    # What the user typed.
    spec: str
    folder: Path = field(default_factory=Path.cwd)
    timeout: float = field(default_factory=move_timeout)
    # Another run gets another process, so that an edit in between counts.
    run_id: str = field(default_factory=lambda: uuid4().hex)
    is_on_worker: bool = False


class AgentProcess:
    """A child process that is spoken to through its standard input and output.

    A watchdog thread kills it if it keeps cgap waiting, which ends the blocked read or write.
    """

    def __init__(self, command: Sequence[str], launch: Launch) -> None:
        # In a session of its own it gets no Ctrl-C, and can be killed with all that it started.
        self._popen = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=launch.folder,
            start_new_session=True,
        )
        self.answers = cast(IO[bytes], self._popen.stdout)
        self._requests = cast(IO[bytes], self._popen.stdin)
        self.timeout = launch.timeout
        self._idle_timeout = _IDLE_TIMEOUTS * launch.timeout if launch.is_on_worker else math.inf
        self.is_awaited = self.has_timed_out = self.has_idled_out = False
        self.n_answers = 0
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()

    def send(self, message: bytes) -> None:
        """If the process has ended, the next read tells."""
        with suppress(OSError):
            self._requests.write(message)
            self._requests.flush()

    def why_it_ended(self) -> str:
        """For a process that has closed its output. Follows "the agent NAME" in a sentence."""
        self._watchdog.join(_TIME_TO_EXIT)
        if self.has_timed_out:
            return (
                f"gave no answer for {self.timeout:g} seconds, and was stopped "
                f"({_TIMEOUT_VARIABLE} sets that limit)"
            )
        if (status := self._popen.poll()) is None:
            return "closed its output"
        if status >= 0:
            return f"exited with status {status}"
        if -status == signal.SIGKILL:
            return "was killed (SIGKILL), as happens when memory runs out"
        return f"crashed ({signal.strsignal(-status)})"

    def close(self) -> None:
        """The end of its input tells it to exit. One that is still at work is not waited for."""
        if self.is_awaited:
            self._kill()
        with suppress(OSError):
            self._requests.close()
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(_TIME_TO_EXIT)
        self._kill()
        self._popen.wait()
        self.answers.close()

    def _progress(self) -> Hashable:
        """A value that changes whenever the agent makes progress. None while it is not timed."""
        return self.n_answers

    def _watch(self) -> None:
        # It counts ticks, not clock time, so that a laptop's sleep does not look like a hang.
        last, n_ticks = None, 0
        while self._popen.poll() is None:
            time.sleep(_TICK)
            state = (self.is_awaited, self._progress())
            n_ticks = n_ticks + 1 if state == last and state[1] is not None else 0
            last = state
            if n_ticks * _TICK > (self.timeout if state[0] else self._idle_timeout):
                self.has_timed_out, self.has_idled_out = state[0], not state[0]
                break
        # What it started may hold its output open.
        self._kill()
        self._popen.wait()

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._popen.kill()
            else:
                os.killpg(self._popen.pid, signal.SIGKILL)


Process = TypeVar("Process", bound=AgentProcess)


class ExternalAgent(BatchAgent, Generic[Process]):
    """Each worker, and each thread, that plays it starts one process and keeps that for the run."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self._by_thread: dict[int, Process] = {}
        self.close = weakref.finalize(self, _close_all, self._by_thread)

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (type(self), self.launch)

    @property
    def process(self) -> Process:
        thread = threading.get_ident()
        if thread in self._by_thread and self._by_thread[thread].has_idled_out:
            self._by_thread.pop(thread).close()
        if thread not in self._by_thread:
            self._by_thread[thread] = self._start()
        return self._by_thread[thread]

    @abstractmethod
    def _start(self) -> Process: ...


def _close_all(processes: dict[int, Any]) -> None:
    for process in processes.values():
        process.close()


@lru_cache(maxsize=32)
def _on_worker(kind: type[ExternalAgent[Any]], launch: Launch) -> ExternalAgent[Any]:
    return kind(replace(launch, is_on_worker=True))
