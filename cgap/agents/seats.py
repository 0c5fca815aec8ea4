"""What the match loop asks of an agent of any kind: one seat's moves in a batch of games."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgap.base.errors import CgapError
from cgap.hanabi.environment import Environment, IllegalMove
from cgap.hanabi.game import Game

# The time that a game takes, where one among compiled agents takes 1. Slow agents get small jobs,
# so that the progress bar moves.
COMPILED_COST, BATCH_COST, PYTHON_COST, SLOW_COST = 1, 10, 50, 625


@dataclass(frozen=True)
class Traits:
    """What scheduling needs to know of an agent."""

    cost: int = BATCH_COST
    # None is as many as a match has.
    games_at_once: int | None = None
    # Whether batches start with one game and double, so that an early crash leaves finished games.
    starts_small: bool = False
    needs_one_process: bool = False
    # Whether a move that takes too long counts as a hang.
    is_timed: bool = True
    # Whether it may keep track of its partners' hands itself, and not only look at them.
    may_remember: bool = True

    @property
    def takes_whole_batches(self) -> bool:
        return self.cost <= BATCH_COST and not self.starts_small


@dataclass(frozen=True)
class SeatContext:
    environment: Environment
    seat: int
    # One for each deck of the environment.
    games: Sequence[Game]
    # An AGENT_STATE, with its seeded generator, for each game and seat.
    agent_states: np.ndarray
    # Whether people play in it, so that its turns come between those of other games.
    is_live: bool = False


class Seat(ABC):
    """Lasts for one batch of games."""

    # Whether it may give an empty hint, or discard at 8 tokens.
    is_lenient = False
    # The moves that it made for want of a real answer: the game's place in the batch, and the turn.
    fallbacks: Sequence[tuple[int, int]] = ()

    @abstractmethod
    def choose(self) -> np.ndarray:
        """A move number for each live game."""

    def watch(self) -> None:  # noqa: B027 (optional)
        """Another seat is about to move."""

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:  # noqa: B027 (optional)
        """These moves have been made, by any seat."""

    def finish(self) -> None:  # noqa: B027 (optional)
        """All the games are over."""


class BatchAgent(ABC):
    """An agent that moves in many games at once."""

    @abstractmethod
    def sit(self, context: SeatContext) -> Seat: ...

    def traits(self) -> Traits:
        return traits_asked_by(self, BATCH_COST, None)

    def check_table_size(self, n_players: int) -> None:  # noqa: B027 (optional)
        """Raise CgapError if it cannot play with so many."""


def traits_asked_by(agent: object, cost: int, games_at_once: int | None) -> Traits:
    """The usual traits of its kind, unless the agent has attributes that ask for others."""
    asked = getattr(agent, "games_at_once", None)
    needs_one_process = bool(getattr(agent, "single_process", False))
    return Traits(
        SLOW_COST if needs_one_process and cost == PYTHON_COST else cost,
        asked if isinstance(asked, int) else games_at_once,
        needs_one_process=needs_one_process,
        is_timed=bool(getattr(agent, "is_timed", True)),
    )


class AgentFailed(Exception):
    """Its text follows "the agent NAME". `game` is a place in the batch, where that is known."""

    def __init__(self, reason: str, game: int | None = None, turn: int | None = None) -> None:
        super().__init__(reason, game, turn)
        self.reason, self.game, self.turn = reason, game, turn

    def __str__(self) -> str:
        return self.reason

    @classmethod
    def of(cls, error: BaseException, game: int | None = None) -> "AgentFailed":
        if isinstance(error, AgentFailed):
            return error
        if isinstance(error, IllegalMove):
            return cls(f"made an illegal move ({error.reason})", error.game)
        if isinstance(error, CgapError):
            return cls(str(error), game)
        frame = traceback.extract_tb(error.__traceback__)[-1]
        what = (
            "ran out of memory"
            if isinstance(error, MemoryError)
            else f"raised {describe_error(error)}"
        )
        return cls(f"{what} ({frame.filename}, line {frame.lineno})", game)


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
