"""Decisions as a clone sees them, in games that are going on or were recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from cgap.agents.clones.features import kernels
from cgap.agents.clones.features.layout import CARD, HINT, HISTORY, SITUATION
from cgap.hanabi.environment import Environment
from cgap.hanabi.environment.recorded import turns_of
from cgap.hanabi.game import Game, usual_hand_size
from cgap.hanabi.numbering import count_moves, move_table
from cgap.hanabi.table import Table


class MoveFeatures(NamedTuple):
    """A row for each decision."""

    situations: np.ndarray
    cards: np.ndarray
    hints: np.ndarray
    legal: np.ndarray

    @classmethod
    def blank(cls, legal: np.ndarray, n_players: int) -> Self:
        n_rows, n_cards = len(legal), usual_hand_size(n_players)
        shapes = {SITUATION: (), CARD: (n_cards,), HINT: (count_moves(n_players) - 2 * n_cards,)}
        situations, cards, hints = (
            np.zeros((n_rows, *shape, kind.itemsize // 4), np.float32)
            for kind, shape in shapes.items()
        )
        return cls(situations, cards, hints, legal)

    def named(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same features, as records."""
        views = self.situations.view(SITUATION), self.cards.view(CARD), self.hints.view(HINT)
        return views[0][..., 0], views[1][..., 0], views[2][..., 0]

    def take(self, rows: Any) -> Self:
        return type(self)(*(part[rows] for part in self))


class FeatureTracker:
    """Follows the games of an environment. It must be told of every move, by any seat."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._histories = np.zeros(len(environment.decks), HISTORY)

    def before_move(self) -> None:
        environment = self._environment
        self._before = environment.states.take(environment.live)
        self._moves = move_table(environment.n_players)[environment.seat]

    def after_move(self, games: np.ndarray, numbers: np.ndarray) -> None:
        kernels.remember_each(self._before, self._histories, games, self._moves[numbers])

    def decisions(self) -> MoveFeatures:
        states, live = self._environment.states, self._environment.live
        seen = MoveFeatures.blank(self._environment.legal_moves(), self._environment.n_players)
        kernels.describe_each(states, self._histories, live, self._moves, seen.named())
        return seen


@dataclass(frozen=True)
class RecordedSeat:
    """One seat of a recorded game."""

    game: Game
    seat: int
    # None for an agent, and for a person whom the log does not name.
    person: str | None = None
    partner: str | None = None


@dataclass(frozen=True)
class Moves:
    """The legal moves of some examples, in order, without fallbacks."""

    decisions: MoveFeatures
    numbers: np.ndarray
    # For each move, the index of its example.
    examples: np.ndarray
    # Discards at 8 tokens and empty hints, which are left out.
    n_illegal: int

    @classmethod
    def of(cls, examples: Sequence[RecordedSeat]) -> Self:
        """The games are standard ones, of one table size."""
        n_players, found, n_illegal = len(examples[0].game.players), [], 0
        for example in examples:
            _, legal, numbers = turns_of(example.game)
            turns = np.arange(len(numbers))
            is_own = (example.game.start_seat + turns) % n_players == example.seat
            is_own &= ~np.isin(turns, example.game.fallback_turns or ())
            is_wanted = is_own & legal[turns, numbers]
            n_illegal += int(is_own.sum() - is_wanted.sum())
            found.append((numbers, is_wanted, legal[is_wanted]))
        seen = MoveFeatures.blank(np.concatenate([legal for *_, legal in found]), n_players)
        sizes, table = [len(legal) for *_, legal in found], move_table(n_players)
        starts = np.cumsum([0, *sizes])
        for example, (numbers, is_wanted, _), start in zip(examples, found, starts, strict=False):
            state, history = Table(example.game).state, np.zeros(1, HISTORY)[0]
            rows = seen.take(slice(start, None)).named()
            kernels.follow(state, history, table, numbers, is_wanted, rows)
        made = np.concatenate([numbers[is_wanted] for numbers, is_wanted, _ in found])
        return cls(seen, made, np.repeat(np.arange(len(examples)), sizes), n_illegal)
