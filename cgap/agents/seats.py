"""What the match loop asks of an agent of any kind: one seat's moves in a batch of games."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgap.agents.compiled.registry import BuiltIn
from cgap.agents.compiled.selfplay import choose_numbers
from cgap.hanabi.environment import Environment
from cgap.hanabi.game import Game


@dataclass(frozen=True)
class Place:
    environment: Environment
    seat: int
    # One for each deck of the environment.
    games: Sequence[Game]
    # A MIND, with seeded dice, for each game and seat.
    minds: np.ndarray


class Seat(ABC):
    """Lasts for one batch of games."""

    # Whether it may give an empty hint, or discard at 8 tokens.
    is_lenient = False

    @abstractmethod
    def choose(self) -> np.ndarray:
        """A move number for each live game."""

    def watch(self) -> None:  # noqa: B027 (optional)
        """Another seat is about to move."""

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:  # noqa: B027 (optional)
        """These moves have been made, by any seat."""


class BatchAgent(ABC):
    """An agent that moves in many games at once."""

    @abstractmethod
    def sit(self, place: Place) -> Seat: ...


class FailedInGame(Exception):
    """Raised from an agent's error that belongs to one game of a batch."""

    def __init__(self, game: int) -> None:
        self.game = game


class CompiledSeat(Seat):
    def __init__(self, agent: BuiltIn, place: Place) -> None:
        self._agent, self._place = agent, place
        self.is_lenient = not agent.is_standard

    def choose(self) -> np.ndarray:
        environment = self._place.environment
        return choose_numbers(self._agent, environment.states, environment.live, self._place.minds)
