"""One agent's seats in one live game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgap.agents.player import Player
from cgap.agents.seats import SeatContext
from cgap.agents.seeding import new_agent_states
from cgap.hanabi.environment import Environment
from cgap.hanabi.game import Game


@dataclass(frozen=True)
class Choice:
    number: int
    is_fallback: bool
    # The first earlier turn at which the agent would now have moved otherwise.
    diverged_at: int | None


class AgentSession:
    """Follows a copy of the game, and catches up when it is asked to move.

    So a game in progress and one that is resumed from its saved moves take the same path.
    """

    def __init__(self, player: Player, game: Game, seats: Sequence[int]) -> None:
        n_players = len(game.players)
        self._environment = Environment(np.frombuffer(game.deck, np.uint8)[None], n_players)
        states = new_agent_states(f"{game.source_id} {n}".encode() for n in range(n_players))[None]
        games = [game]  # One list, by which a program knows that its seats share a game.
        self._seats = {
            seat: player.sit(SeatContext(self._environment, seat, games, states, is_live=True))
            for seat in seats
        }
        self._diverged_at: int | None = None

    def choose(self, moves: Sequence[int]) -> Choice:
        """Make the move that follows `moves`. An illegal one raises."""
        self._catch_up(moves)
        seat = self._seats[self._environment.seat]
        n_fallbacks = len(seat.fallbacks)
        self._watch()
        numbers = seat.choose()
        self._step(numbers, seat.is_lenient)
        return Choice(int(numbers[0]), len(seat.fallbacks) > n_fallbacks, self._diverged_at)

    def finish(self, moves: Sequence[int]) -> None:
        try:
            self._catch_up(moves)
        finally:
            for seat in self._seats.values():
                seat.finish()

    def _catch_up(self, moves: Sequence[int]) -> None:
        environment = self._environment
        for number in moves[environment.turn :]:
            self._watch()
            mover = self._seats.get(environment.seat)
            if mover and mover.choose()[0] != number and self._diverged_at is None:
                self._diverged_at = environment.turn
            self._step(np.array([number]), is_lenient=True)

    def _watch(self) -> None:
        for number, seat in self._seats.items():
            if number != self._environment.seat:
                seat.watch()

    def _step(self, numbers: np.ndarray, is_lenient: bool) -> None:
        live = self._environment.live
        self._environment.step(numbers, is_lenient=is_lenient)
        for seat in self._seats.values():
            seat.notice(live, numbers)
