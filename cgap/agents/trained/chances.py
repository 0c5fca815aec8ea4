"""What a trained network sees beyond the usual observation: three chances for each of 15 cards."""

import numpy as np

from cgap.hanabi.environment.encoding import observation_size
from cgap.hanabi.game import usual_hand_size
from cgap.hanabi.kernels.compiling import Record, helper, inlined, kernel, popcount
from cgap.hanabi.kernels.engine import card_at, critical_cards, unseen_by

# The observation, the 45 chances and one zero.
N_INPUTS = 704
FIRST_CHANCE, _HAND_SIZE = observation_size(2), usual_hand_size(2)


@helper
def write_chances(row: np.ndarray, game: Record) -> None:
    """The cards are the mover's, the partner's by public facts, and the partner's as they are."""
    seat, partner = game.seat, 1 - game.seat
    unseen, critical = unseen_by(game, seat), critical_cards(game)
    for slot in range(_HAND_SIZE):
        own = public = true = 0
        if slot < game.hand_len[seat]:
            own = game.left_open[seat, slot] & unseen
        if slot < game.hand_len[partner]:
            public = game.left_open[partner, slot] & ~game.played & ~game.discarded
            true = card_at(game, game.hands[partner, slot])
        _write_card(row, slot, own, game, critical)
        _write_card(row, _HAND_SIZE + slot, public, game, critical)
        _write_card(row, 2 * _HAND_SIZE + slot, true, game, critical)


@inlined
def _write_card(row: np.ndarray, card: int, cards: int, game: Record, critical: int) -> None:
    """The chances that one of `cards` is playable, useless and critical."""
    at, share = FIRST_CHANCE + 3 * card, np.float32(1) / np.float32(max(popcount(cards), 1))
    row[at] = popcount(cards & game.playable) * share
    row[at + 1] = popcount(cards & game.useless) * share
    row[at + 2] = popcount(cards & critical) * share


@kernel
def write_each(rows: np.ndarray, states: np.ndarray, games: np.ndarray) -> None:
    for row in range(len(games)):
        write_chances(rows[row], states[games[row]])
