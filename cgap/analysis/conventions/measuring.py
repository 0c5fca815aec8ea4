"""Rates under a rule, with intervals over the store's independent units, and real examples."""

from collections.abc import Hashable
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa

from cgap.analysis.conventions.sample import Sample
from cgap.base.definitions import query_text
from cgap.base.sql import Row, rows_of
from cgap.derive.batch import to_games
from cgap.hanabi.conventions.conditions import Condition
from cgap.hanabi.game import Game
from cgap.hanabi.scenes import scenes_of
from cgap.hanabi.table import Card

_N_EXAMPLES = 3
Estimates = dict[Hashable, Row]


class Means:
    """Means of values that belong to games, gathered so that one query gives all intervals."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._sums: list[pa.Table] = []

    def add(self, key: Hashable, game_ids: np.ndarray, values: np.ndarray, sign: int = 1) -> None:
        """With a `sign` of -1, this mean is subtracted from the one with the same key."""
        games, game_of = np.unique(game_ids, return_inverse=True)
        sums = {
            "test": np.full(len(games), self._numbers.setdefault(key, len(self._numbers))),
            "direction": np.full(len(games), sign),
            "game_id": games,
            "total": np.bincount(game_of, values).astype(float),
            "size": np.bincount(game_of),
        }
        self._sums.append(pa.table(sums))

    def estimates(self, connection: duckdb.DuckDBPyConnection) -> Estimates:
        """A key with no values has no row."""
        if not self._sums:
            return {}
        connection.register("cgap_rule_sums", pa.concat_tables(self._sums))
        keys = list(self._numbers)
        return {keys[r["test"]]: r for r in rows_of(connection, query_text("convention_tests"))}


def rates(literal: np.ndarray, is_true: np.ndarray, excess: Row | None) -> Row:
    """The interval is computed for `actual` minus `literal`, then shifted around `actual`."""
    if excess is None:
        return {"n": 0, **dict.fromkeys(("literal", "actual", "ci_low", "ci_high"))}
    stated = float(literal.mean())
    ends = {
        end: None if excess[end] is None else min(1.0, max(0.0, stated + excess[end]))
        for end in ("ci_low", "ci_high")
    }
    return {"n": len(literal), "literal": stated, "actual": float(is_true.mean()), **ends}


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
