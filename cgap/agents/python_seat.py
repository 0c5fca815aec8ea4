"""Seat an agent that takes one Observation at a time."""

import copy
import inspect
import random
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any

import numpy as np

from cgap.agents.interface import Fallback, Move, Play
from cgap.agents.observer import Observer, moves_by_number
from cgap.agents.seats import AgentFailed, Seat, SeatContext
from cgap.base.errors import CgapError


class PythonSeat(Seat):
    def __init__(self, agent: Any, context: SeatContext) -> None:
        self._context = context
        self.fallbacks: list[tuple[int, int]] = []
        self._moves = moves_by_number(context.environment.n_players, context.seat)
        self._agents = [_for_one_game(agent) for _ in context.games]
        seeds = context.agent_states["rng_state"][:, context.seat].tolist()
        self._observers = [
            Observer(context.environment.table(game), context.seat, random.Random(seed))
            for game, seed in enumerate(seeds)
        ]

    def choose(self) -> np.ndarray:
        live = self._context.environment.live.tolist()
        if len(live) == 1:
            return np.array([self._choose_in(live[0])])
        with ThreadPool(len(live)) as pool:
            return np.array(pool.map(self._choose_in, live, chunksize=1))

    def watch(self) -> None:
        if hasattr(self._agents[0], "observe"):
            for game in self._context.environment.live.tolist():
                self._agents[game].observe(self._observers[game].observation())

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:
        for game, number in zip(games.tolist(), numbers.tolist(), strict=True):
            self._observers[game].notice(number)

    def _choose_in(self, game: int) -> int:
        agent, observation = self._agents[game], self._observers[game].observation()
        try:
            move = getattr(agent, "act", agent)(observation)
            if isinstance(move, Fallback) and not isinstance(move.move, Play):
                self.fallbacks.append((game, observation.turn))
                move = move.move
            if not isinstance(move, Move) or move not in observation.legal_moves:
                tokens = observation.tokens
                raise CgapError(f"made the illegal move {move!r:.80}, with {tokens} tokens")
        except (Exception, SystemExit) as error:
            raise AgentFailed.of(error, game) from error
        return self._moves.index(move)


def _for_one_game(agent: Any) -> Any:
    """No seat shares a memory with another seat, or with an earlier game."""
    if inspect.isclass(agent):
        return agent()
    if hasattr(agent, "new_game") and (made := agent.new_game()) is not agent:
        return made
    if inspect.isfunction(agent) or inspect.ismodule(agent) or isinstance(agent, partial):
        return agent
    try:
        own = copy.deepcopy(agent)
    except Exception as error:
        raise CgapError(
            f"is one object, and cannot be copied for each seat ({error}). Give its class, "
            "or a method `new_game()` that returns a new agent"
        ) from error
    reset = getattr(getattr(own, "__self__", own), "reset", None)
    if callable(reset) and _needs_no_argument(reset):
        reset()
    return own


def _needs_no_argument(function: Any) -> bool:
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):
        return False
    return True
