"""One game at a table, stepped from Python: for explanations, diagnoses and Python agents."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from cgap.hanabi.game import (
    DISCARD,
    DOWN,
    DOWN_FROM_START,
    MOVE_BYTES,
    PLAY,
    UP,
    UP_FROM_START,
    Game,
    suit_and_rank,
    usual_hand_size,
)
from cgap.hanabi.kernels import engine
from cgap.hanabi.kernels.compiling import Record
from cgap.hanabi.numbering import move_table
from cgap.hanabi.variants import Variant, variant_named


class Card(NamedTuple):
    """Suits count from 0 (in the standard game: red, yellow, green, blue, purple), ranks from 1."""

    suit: int
    rank: int

    @classmethod
    def of(cls, identity: int) -> "Card":
        return cls(*suit_and_rank(identity))


def moves_of(game: Game) -> Iterator[tuple[int, int, int]]:
    return zip(*(game.moves[part::MOVE_BYTES] for part in range(MOVE_BYTES)), strict=True)


class Table:
    """The engine's state, read as Python values. It holds no rules of its own."""

    def __init__(self, game: Game) -> None:
        self.variant = variant_named(game.variant)
        self.state = engine.blank_state(self.variant).copy()[0]
        n_players = len(game.players)
        hand_size = game.hand_size or usual_hand_size(n_players)
        deck = np.frombuffer(bytearray(game.deck), np.uint8)
        engine.deal(self.state, deck, n_players, hand_size, game.start_seat, game.rules)

    @classmethod
    def watching(cls, state: Record, variant: Variant) -> "Table":
        """A view of an engine state that other code advances."""
        table = cls.__new__(cls)
        table.state, table.variant = state, variant
        return table

    @cached_property
    def n_players(self) -> int:
        return self["n_players"]

    @cached_property
    def deck(self) -> list[Card]:
        return list(map(Card.of, self.state["identity"][: self["n_known"]].tolist()))

    @cached_property
    def _copies_of(self) -> dict[Card, int]:
        masks = enumerate(self.state["copies_of"].tolist())
        return {Card.of(identity): mask for identity, mask in masks if mask}

    def __getitem__(self, field: str) -> int:
        return int(self.state[field])

    def step(self, kind: int, target: int, value: int) -> int:
        return engine.step(self.state, kind, target, value)

    def legal_numbers(self) -> list[int]:
        """The numbers of the mover's legal moves, in a game of the standard variant."""
        moves = move_table(self.n_players)[self["seat"]]
        is_legal = np.empty(len(moves), bool)
        engine.mark_legal(self.state, moves, is_legal)
        return list(is_legal.nonzero()[0].tolist())

    @property
    def is_over(self) -> bool:
        return bool(engine.is_over(self.state))

    @property
    def stacks(self) -> list[int]:
        return list(self.state["stacks"][: len(self.variant.suits)].tolist())

    @property
    def directions(self) -> list[int]:
        """For each stack, 1 if it goes up, -1 if it goes down, and 0 if that is still open."""
        return [
            bool(ways & (UP | UP_FROM_START)) - bool(ways & (DOWN | DOWN_FROM_START))
            for ways in self.state["ways"][: len(self.variant.suits)].tolist()
        ]

    @property
    def tokens(self) -> float:
        return self["tokens"] + 0.5 if self["has_half_token"] else self["tokens"]

    @property
    def deck_left(self) -> int:
        return self["deck_size"] - self["n_drawn"]

    def orders(self, seat: int) -> list[int]:
        """The deck places of a seat's cards, oldest first."""
        return list(self.state["hands"][seat, : self.state["hand_len"][seat]].tolist())

    def left_open(self, seat: int) -> list[int]:
        return list(self.state["left_open"][seat, : self.state["hand_len"][seat]].tolist())

    def unseen(self, seat: int) -> int:
        return int(engine.unseen_by(self.state, seat))

    def slot_of(self, kind: int, target: int) -> int:
        return int(engine.slot_of(self.state, kind, target))

    def order_in(self, slot: int) -> int:
        return int(engine.order_in(self.state, slot))

    def touched_slots(self, seat: int, kind: int, value: int) -> list[int]:
        touched = int(engine.hint_mask(self.state, kind, value))
        bits = self.state["bit"][self.orders(seat)].tolist()
        return [slot for slot, bit in enumerate(bits) if touched >> bit & 1]

    def copies_of(self, card: Card) -> int:
        return int(self._copies_of[card])

    def count(self, cards: int) -> dict[Card, int]:
        """How many copies of each identity a mask holds."""
        return {
            card: (cards & copies).bit_count()
            for card, copies in self._copies_of.items()
            if cards & copies
        }


def table_after(game: Game, n_turns: int | None = None) -> Table:
    """The table after a game's first `n_turns` moves, or after all of them."""
    table = Table(game)
    for move in islice(moves_of(game), n_turns):
        table.step(*move)
    return table


def moves_by_order(game: Game) -> Iterator[tuple[int, int, int]]:
    """The moves up to the game's end, with each card named by its position in the deck."""
    table = Table(game)
    for kind, target, value in moves_of(game):
        if table.is_over:
            return
        if engine.is_hint(kind):
            yield kind, target, value
        else:
            yield (
                PLAY if engine.is_play(kind) else DISCARD,
                table.order_in(table.slot_of(kind, target)),
                0,
            )
        table.step(kind, target, value)
