"""The process in which a user's Python agent runs. `external.python_agent` is the other end."""

import mmap
import os
import pickle
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numba.core import event

from cgap.agents.encoding_check import BetterEncoding, try_both_encodings
from cgap.agents.external.loading import load_agent
from cgap.agents.external.python_agent import IS_COMPILING, Loaded
from cgap.agents.match import Match
from cgap.agents.player import Player, own_name
from cgap.agents.seats import AgentFailed, Seat, SeatContext
from cgap.agents.seeding import batch_seed, seed_globals
from cgap.base.errors import CgapError
from cgap.base.workers import exit_with, tune_gc
from cgap.hanabi.environment import Environment
from cgap.hanabi.game import Game


def main(spec: str, progress_file: str) -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever the agent reads or prints, native code included, must not touch those two.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    exit_with(os.getppid())
    tune_gc()
    with Path(progress_file).open("r+b") as shared:
        progress = memoryview(mmap.mmap(shared.fileno(), 0)).cast("q")
    event.register("numba:compiler_lock", _CompileListener(progress))
    try:
        handler = RequestHandler(load_agent(spec), spec, progress, answers)
    except CgapError as error:
        return _send(answers, CgapError(str(error)))
    _send(answers, handler.loaded())
    while requests.peek(1):
        method, *arguments = pickle.load(requests)
        try:
            answer = getattr(handler, method)(*arguments)
        except (Exception, SystemExit) as error:
            answer = AgentFailed.of(error)
        _send(answers, answer)


def _send(answers: IO[bytes], answer: object) -> None:
    pickle.dump(answer, answers)
    answers.flush()


class RequestHandler:
    """Plays whole matches beside built-in agents, and single seats beside any others."""

    def __init__(self, agent: object, spec: str, progress: Any, answers: IO[bytes]) -> None:
        self._name, self._player = own_name(agent, spec), Player(spec, agent)
        self._progress, self._answers = progress, answers
        self._seats: dict[int, tuple[SeatContext, Seat]] = {}

    def loaded(self) -> Loaded:
        return Loaded(self._name, self._player.traits)

    def play(self, match: Match) -> None:
        """Each batch is sent as it ends, so that a crash loses no finished game."""
        agent = self._player.agent
        team = [replace(one, agent=agent) if one.agent is None else one for one in match.players]
        for outcomes in replace(match, players=team).batches(self._progress):
            _send(self._answers, outcomes)

    def try_encodings(self, n_players: int, seed: int) -> BetterEncoding | None:
        return try_both_encodings(self._player, n_players, seed, self._progress)

    def sit(
        self,
        key: int,
        seat: int,
        games: Sequence[Game],
        decks: np.ndarray,
        agent_states: np.ndarray,
        is_live: bool,
    ) -> None:
        """Later requests name this seat by `key`."""
        seed_globals(batch_seed(agent_states))
        environment = Environment(decks, len(games[0].players))
        context = SeatContext(environment, seat, games, agent_states, is_live)
        self._seats[key] = context, self._player.sit(context)

    def choose(
        self, key: int, turns: list[list[int]]
    ) -> tuple[list[int], Sequence[tuple[int, int]]]:
        seat = self._after(*self._seats[key], turns)
        return seat.choose().tolist(), seat.fallbacks

    def finish(self, key: int, turns: list[list[int]]) -> tuple[Sequence[tuple[int, int]], Loaded]:
        (finished := self._after(*self._seats.pop(key), turns)).finish()
        return finished.fallbacks, self.loaded()

    def _after(self, context: SeatContext, seat: Seat, turns: list[list[int]]) -> Seat:
        environment = context.environment
        if context.is_live:
            # Its random numbers must not depend on other games, or a resumed game would differ.
            seed_globals((batch_seed(context.agent_states) + environment.turn + len(turns)) % 2**32)
        for numbers in map(np.array, turns):
            live = environment.live
            try:
                if environment.seat != context.seat:
                    seat.watch()
            except (Exception, SystemExit) as error:
                failure = AgentFailed.of(error)
                game = int(live[0]) if failure.game is None else failure.game
                raise AgentFailed(failure.reason, game, environment.turn) from None
            environment.step(numbers, is_lenient=True)
            seat.notice(live, numbers)
        return seat


class _CompileListener(event.Listener):
    """Tells the watchdog when numba is compiling, so that it does not take that for a hang."""

    def __init__(self, progress: Any) -> None:
        self._progress = progress

    def on_start(self, _started: Any) -> None:
        self._progress[IS_COMPILING] += 1

    def on_end(self, _ended: Any) -> None:
        self._progress[IS_COMPILING] -= 1
