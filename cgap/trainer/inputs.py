"""What a trained policy sees: the usual observation, then three chances for each of 15 cards."""

import numpy as np

from cgap.hanabi.environment.encoding import encode, observation_size
from cgap.hanabi.game import usual_hand_size
from cgap.hanabi.kernels.compiling import Record, helper, inlined, popcount
from cgap.hanabi.kernels.engine import card_at, critical_cards, unseen_by

N_INPUTS = 704
_FIRST_CHANCE, _HAND_SIZE = observation_size(2), usual_hand_size(2)


@helper
def write_inputs(row: np.ndarray, game: Record, recall: Record) -> None:
    """The cards are the mover's, the partner's by public facts, and the partner's as they are."""
    seat, partner = game.seat, 1 - game.seat
    encode(row, game, recall, seat, np.int64(_HAND_SIZE), np.bool_(False))  # type: ignore[arg-type]
    unseen, critical = unseen_by(game, seat), critical_cards(game)
    for slot in range(_HAND_SIZE):
        own = public = true = 0
        if slot < game.hand_len[seat]:
            own = game.left_open[seat, slot] & unseen
        if slot < game.hand_len[partner]:
            public = game.left_open[partner, slot] & ~game.played & ~game.discarded
            true = card_at(game, game.hands[partner, slot])
        _write_chances(row, slot, own, game, critical)
        _write_chances(row, _HAND_SIZE + slot, public, game, critical)
        _write_chances(row, 2 * _HAND_SIZE + slot, true, game, critical)


@inlined
def _write_chances(row: np.ndarray, card: int, cards: int, game: Record, critical: int) -> None:
    """That one of `cards` is playable, useless and critical."""
    at, share = _FIRST_CHANCE + 3 * card, np.float32(1) / np.float32(max(popcount(cards), 1))
    row[at] = popcount(cards & game.playable) * share
    row[at + 1] = popcount(cards & game.useless) * share
    row[at + 2] = popcount(cards & critical) * share
