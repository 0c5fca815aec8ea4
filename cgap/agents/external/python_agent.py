"""A user's Python agent in a child process, as cgap's process sees it. `child` is the other end."""

import json
import mmap
import pickle
import sys
import tempfile
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from cgap.agents.external.process import AgentProcess, ExternalAgent, Launch
from cgap.agents.seats import AgentFailed, Seat, SeatContext, Traits
from cgap.base.errors import CgapError

# The child keeps these four numbers in shared memory, where they outlast a crash.
GAME, TURN, SEAT, IS_COMPILING = range(4)
_PROGRESS_BYTES = 4 * 8
# Loading a large model takes longer than a move.
_LOADING_TIMEOUTS = 10
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from cgap.agents.child import main; main(*sys.argv[2:])"
)


@dataclass(frozen=True)
class Loaded:
    """The child's first message."""

    name: str | None
    traits: Traits


class Child(AgentProcess):
    """A request is the name of a method of `child.RequestHandler`, and its arguments."""

    def __init__(self, launch: Launch) -> None:
        # The seats of built-in agents that play in the child, whose time is not the agent's.
        self.untimed_seats: set[int] = set()
        self.seat_keys = count()
        with tempfile.NamedTemporaryFile() as shared:
            shared.truncate(_PROGRESS_BYTES)
            self.progress = memoryview(mmap.mmap(shared.fileno(), 0)).cast("q")
            arguments = [json.dumps(list(map(str, sys.path))), launch.spec, shared.name]
            super().__init__([sys.executable, "-P", "-c", _START, *arguments], launch)
            self.timeout = _LOADING_TIMEOUTS * launch.timeout
            try:
                self.loaded: Loaded = self.receive()
            except BaseException as error:
                self.close()
                if isinstance(error, AgentFailed):
                    raise CgapError(f"cannot load {launch.spec}: it {error}") from None
                raise
        self.timeout = launch.timeout if self.loaded.traits.is_timed else float("inf")

    def ask(self, *request: object) -> Any:
        self.is_awaited = True
        self.send(pickle.dumps(request))
        return self.receive()

    def receive(self) -> Any:
        self.is_awaited = True
        try:
            answer = pickle.load(self.answers)
        except (EOFError, pickle.UnpicklingError):
            raise AgentFailed(self.why_it_ended()) from None
        self.is_awaited = False
        self.n_answers += 1
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _progress(self) -> Hashable:
        is_untimed = self.progress[IS_COMPILING] or self.progress[SEAT] in self.untimed_seats
        return None if is_untimed else (self.n_answers, *self.progress)


class PythonAgent(ExternalAgent[Child]):
    """`file.py:object` or `module:object`."""

    def _start(self) -> Child:
        return Child(self.launch)

    def traits(self) -> Traits:
        return self.process.loaded.traits

    def sit(self, context: SeatContext) -> Seat:
        return _ChildSeat(self.process, context)

    def play(self, match: object, other_seats: set[int]) -> Iterator[Any]:
        """Have the child play a whole match, which spares a round trip for each move.

        Yields each batch's outcomes. If the child dies, AgentFailed has the game's place in the
        match, and the turn.
        """
        child = self.process
        child.untimed_seats = other_seats
        child.progress[GAME] = child.progress[TURN] = 0
        try:
            batch = child.ask("play", match)
            while batch:
                yield batch
                batch = child.receive()
        except AgentFailed as failure:
            raise AgentFailed(str(failure), child.progress[GAME], child.progress[TURN]) from None
        finally:
            child.untimed_seats = set()


class _ChildSeat(Seat):
    """The child keeps a copy of the games, and is sent the turns that it has not seen."""

    def __init__(self, child: Child, context: SeatContext) -> None:
        self._child, self._key = child, next(child.seat_keys)
        self._unsent: list[list[int]] = []
        dealt = context.games, context.environment.decks, context.agent_states
        child.ask("sit", self._key, context.seat, *dealt, context.is_live)

    def choose(self) -> np.ndarray:
        turns, self._unsent = self._unsent, []
        numbers, self.fallbacks = self._child.ask("choose", self._key, turns)
        return np.array(numbers)

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:
        self._unsent.append(numbers.tolist())

    def finish(self) -> None:
        answer = self._child.ask("finish", self._key, self._unsent)
        self.fallbacks, self._child.loaded = answer
