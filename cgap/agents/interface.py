"""What a Python agent is given and what it returns. Games have the standard rules."""

import random
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from cgap.hanabi.game import N_RANKS
from cgap.hanabi.kernels.engine import blank_state
from cgap.hanabi.kernels.posterior import exact_odds
from cgap.hanabi.numbering import STANDARD
from cgap.hanabi.table import Card


@dataclass(frozen=True, slots=True)
class Play:
    """Slot 0 is the oldest card."""

    slot: int


@dataclass(frozen=True, slots=True)
class Discard:
    slot: int


@dataclass(frozen=True, eq=False, kw_only=True)
class _Hint:
    """With no `receiver`, a hint goes to the next seat, and equals the hint that names it."""

    receiver: int | None = None
    # Known for the hints that cgap hands out.
    _is_to_next: bool = field(default=False, repr=False)

    @property
    def _value(self) -> int:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)) or self._value != other._value:
            return False
        if self.receiver is None or other.receiver is None:
            return self.receiver is other.receiver or self._is_to_next or other._is_to_next
        return self.receiver == other.receiver

    def __hash__(self) -> int:
        return hash((self._value,))


@dataclass(frozen=True, eq=False)
class HintColour(_Hint):
    suit: int

    @property
    def _value(self) -> int:
        return self.suit


@dataclass(frozen=True, eq=False)
class HintRank(_Hint):
    rank: int

    @property
    def _value(self) -> int:
        return self.rank


Move = Play | Discard | HintColour | HintRank


@dataclass(frozen=True, slots=True)
class Fallback:
    """A move made for want of a real answer. No analysis counts it. It may not be a play."""

    move: Move


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What hints, positive and negative, have said about one card."""

    suits: tuple[int, ...]
    ranks: tuple[int, ...]
    n_hints: int


@dataclass(frozen=True, slots=True)
class Event:
    """A move that everyone saw."""

    seat: int
    move: Move
    # For a play or a discard: the card, and whether it went onto a stack.
    card: Card | None = None
    is_scored: bool = False
    # For a hint: the receiver's slots that it touched.
    touched: tuple[int, ...] = ()


@dataclass(frozen=True)
class Observation:
    """All that one seat may know. It holds no reference to the deck or to that seat's cards."""

    seat: int
    turn: int
    lives: int
    tokens: int
    deck_left: int
    # The height of each suit's stack.
    stacks: tuple[int, ...]
    # Misplayed cards included.
    discards: tuple[Card, ...]
    # By seat. This seat's own hand is empty here.
    hands: tuple[tuple[Card, ...], ...]
    knowledge: tuple[tuple[Knowledge, ...], ...]
    # The same for this seat, and for the next one.
    hand: tuple[Knowledge, ...]
    partner_hand: tuple[Card, ...]
    partner_knowledge: tuple[Knowledge, ...]
    # The copies of each identity that are in the deck or in this seat's hand.
    unseen: dict[Card, int]
    history: tuple[Event, ...]
    # Empty on another seat's turn.
    legal_moves: tuple[Move, ...]
    # Seeded for this seat and game.
    rng: random.Random

    @property
    def n_players(self) -> int:
        return len(self.hands)

    @property
    def others(self) -> tuple[int, ...]:
        """The other seats, in the order in which they move after this one."""
        return (*range(self.seat + 1, self.n_players), *range(self.seat))

    def is_playable(self, card: Card) -> bool:
        return self.stacks[card.suit] == card.rank - 1

    def p_loss(self, slot: int) -> float:
        """The exact chance that playing `slot` fails, given the hints on the whole hand."""
        return self._chance_to_fail(self._left_open, range(len(self.hand))[slot])

    def p_loss_per_card(self, slot: int) -> float:
        """The same chance, given the hints on that card alone."""
        return self._chance_to_fail(np.array([_mask_of(self.hand[slot])]), 0)

    def _chance_to_fail(self, left_open: np.ndarray, slot: int) -> float:
        failures, deals = exact_odds(self._unseen_mask, ~self._playable_mask, left_open, slot)
        return failures / deals

    @cached_property
    def _unseen_mask(self) -> int:
        # Made from the counts, because in the engine's mask a copy's bit tells when it was dealt.
        return sum(_FIRST_BIT[card] * ((1 << n) - 1) for card, n in self.unseen.items())

    @cached_property
    def _playable_mask(self) -> int:
        return sum(
            _SUIT_MASKS[suit] & _RANK_MASKS[height + 1]
            for suit, height in enumerate(self.stacks)
            if height < N_RANKS
        )

    @cached_property
    def _left_open(self) -> np.ndarray:
        return np.array([_mask_of(knowledge) for knowledge in self.hand])


_STANDARD = blank_state(STANDARD)[0]
_SUIT_MASKS, _RANK_MASKS = _STANDARD["touched_by"].tolist()
_FIRST_BIT = {Card.of(i): mask & -mask for i, mask in enumerate(_STANDARD["copies_of"].tolist())}


@cache
def _mask_of(knowledge: Knowledge) -> int:
    suits: int = sum(_SUIT_MASKS[suit] for suit in knowledge.suits)
    ranks: int = sum(_RANK_MASKS[rank] for rank in knowledge.ranks)
    return suits & ranks


@cache
def knowledge_of(left_open: int, n_hints: int) -> Knowledge:
    return Knowledge(
        tuple(suit for suit, mask in enumerate(_SUIT_MASKS) if mask & left_open),
        tuple(rank for rank, mask in enumerate(_RANK_MASKS) if mask & left_open),
        n_hints,
    )
