"""Real hands that illustrate a rule."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cgap.analysis.conventions.sample import Sample
from cgap.derive.batch import to_games
from cgap.hanabi.conventions.conditions import Condition
from cgap.hanabi.game import Game
from cgap.hanabi.scenes import scenes_of
from cgap.hanabi.table import Card

_N_EXAMPLES = 3


class ExampleCard(NamedTuple):
    suit: int
    rank: int
    is_touched: bool
    was_touched: bool
    # Whether it is the card that the rule speaks of.
    is_meant: bool


class Example(NamedTuple):
    public_id: int
    turn: int
    # Such as "red" or "5"; empty if no hint was just given.
    hint: str
    is_to_other: bool
    # Newest first.
    hand: list[ExampleCard]
    # A game that supplies the names of the suits and ranks.
    like: Game
    # The game's stored row.
    stored: pa.Table

    def stacks(self) -> list[Card | None]:
        """The top card of each suit."""
        return scenes_of(to_games(self.stored)[0], self.turn)[0].stacks


def examples_at(sample: Sample, cards: np.ndarray, places: np.ndarray) -> list[Example]:
    """From different games, and from the middle of each, where hands have some history."""
    _, firsts, counts = np.unique(cards["game"][places], return_index=True, return_counts=True)
    return [_example(sample, cards, p) for p in places[firsts + counts // 2][:_N_EXAMPLES]]


def _example(sample: Sample, cards: np.ndarray, place: int) -> Example:
    def has(at: int, condition: int) -> bool:
        return bool(cards["conditions"][at] >> int(condition) & 1)

    first, last = place - int(cards["slot"][place]), place
    while not has(last, Condition.NEWEST):
        last += 1
    hand = []
    for at in range(last, first - 1, -1):
        suit, rank = Card.of(int(cards["identity"][at]))
        marks = has(at, Condition.TOUCHED), has(at, Condition.TOUCHED_EARLIER), bool(at == place)
        hand.append(ExampleCard(suit, rank, *marks))
    return Example(
        int(sample.public_ids[cards["game"][place]]),
        int(cards["turn"][place]),
        next((name for c, name in sample.hint_names.items() if has(place, c)), ""),
        has(place, Condition.TO_OTHER),
        hand,
        sample.typical,
        sample.batch.games.slice(int(cards["game"][place]), 1),
    )
