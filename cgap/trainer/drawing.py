"""Draw the mover's hand again from a belief, and shuffle the other unseen cards into the deck.

A belief is a factor for each slot and identity. The chance of a hand is its chance under the exact
literal posterior times its cards' factors, normalised. So equal factors give that posterior.
"""

import numpy as np

from cgap.agents.compiled.agent_parts import random_below
from cgap.hanabi.environment.encoding import N_IDENTITIES
from cgap.hanabi.kernels.compiling import Record, helper, inlined, popcount
from cgap.hanabi.kernels.engine import unseen_by
from cgap.hanabi.numbering import SORTED_DECK

# A learned belief can all but insist on more copies of a card than there are. After this many
# refused hands it is set aside for the literal one, which always has a hand to give.
MAX_ATTEMPTS = 1000
_FINENESS = 1 << 30


@helper
def redraw(game: Record, factors: np.ndarray, rng: Record, sums: np.ndarray) -> None:
    """`factors[slot, identity]` is the belief, and `sums` is scratch space of the same shape.

    Each slot draws a physical card on its own, and the hand is refused if two drew the same one.
    That leaves every possible hand with a chance in proportion to its factors.
    """
    unseen = unseen_by(game, game.seat)
    hand, is_literal = 0, False
    while not hand:
        _sum_weights(game, unseen, factors, is_literal, sums)
        for _ in range(MAX_ATTEMPTS):
            hand = _try_hand(game, sums, unseen, rng)
            if hand:
                break
        is_literal = True
    game.held[game.seat] = hand
    shuffle_into(game.bit, game.n_drawn, unseen & ~hand, rng)
    for order in range(game.n_drawn, game.deck_size):
        game.identity[order] = SORTED_DECK[game.bit[order]]


@inlined
def count_open(game: Record, unseen: int, slot: int, identity: int) -> int:
    """The literal weight of an identity in a slot of the mover: its copies that may lie there."""
    return popcount(unseen & game.left_open[game.seat, slot] & game.copies_of[identity])


@helper
def shuffle_into(bits: np.ndarray, start: int, cards: int, rng: Record) -> None:
    """Write the bit of each of `cards` from `bits[start]` on, by inside-out Fisher-Yates."""
    for place in range(popcount(cards)):
        other = random_below(rng, place + 1)
        bits[start + place] = bits[start + other]
        bits[start + other] = _lowest_bit(cards)
        cards &= cards - 1


@inlined
def _sum_weights(
    game: Record, unseen: int, factors: np.ndarray, is_literal: bool, sums: np.ndarray
) -> None:
    for slot in range(game.hand_len[game.seat]):
        total = 0.0
        for identity in range(N_IDENTITIES):
            factor = 1.0 if is_literal else factors[slot, identity]
            total += factor * count_open(game, unseen, slot, identity)
            sums[slot, identity] = total


@inlined
def _try_hand(game: Record, sums: np.ndarray, unseen: int, rng: Record) -> int:
    """Put a card in each slot and return them all, or return 0 with the hand half written."""
    hand = 0
    for slot in range(game.hand_len[game.seat]):
        point = sums[slot, N_IDENTITIES - 1] * random_below(rng, _FINENESS) / _FINENESS
        identity = 0
        for earlier in range(N_IDENTITIES - 1):
            identity += sums[slot, earlier] <= point
        copies = unseen & game.left_open[game.seat, slot] & game.copies_of[identity]
        for _ in range(random_below(rng, popcount(copies))):
            copies &= copies - 1
        card = copies & -copies
        if not card & ~hand:
            return 0
        hand |= card
        order = game.hands[game.seat, slot]
        game.identity[order], game.bit[order] = identity, _lowest_bit(card)
    return hand


@inlined
def _lowest_bit(cards: int) -> int:
    return popcount((cards & -cards) - 1)
