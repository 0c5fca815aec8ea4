"""Move numbers of standard games, as in the Hanabi Learning Environment and its successors."""

from functools import cache

import numpy as np

from cgap.base.errors import CgapError
from cgap.hanabi.game import (
    COLOUR_HINT,
    DISCARD_SLOT,
    PLAY_SLOT,
    RANK_HINT,
    STANDARD_VARIANT,
    identity_of,
    usual_hand_size,
)
from cgap.hanabi.variants import RANKS, variant_named

STANDARD = variant_named(STANDARD_VARIANT)
N_COLOURS = len(STANDARD.suits)
SORTED_DECK = np.array([identity_of(*card) for card in STANDARD.cards], np.uint8)
TABLE_SIZES = range(2, 6)
# Each discard or 5 buys one hint, so a standard game is shorter than this.
LONGEST_GAME = 100


def check_n_players(n_players: int) -> None:
    if n_players not in TABLE_SIZES:
        raise CgapError(f"a game has 2 to 5 players, not {n_players!r}")


@cache
def numbered_moves(n_players: int, hand_size: int, n_colours: int, seat: int) -> dict[int, bytes]:
    """Discards, plays, colour hints and rank hints, the nearest seat first."""
    others = [(seat + offset) % n_players for offset in range(1, n_players)]
    moves = [
        *((DISCARD_SLOT, slot, 0) for slot in range(hand_size)),
        *((PLAY_SLOT, slot, 0) for slot in range(hand_size)),
        *((COLOUR_HINT, other, colour) for other in others for colour in range(n_colours)),
        *((RANK_HINT, other, rank) for other in others for rank in RANKS),
    ]
    return dict(enumerate(map(bytes, moves)))


@cache
def move_table(n_players: int) -> np.ndarray:
    """`[seat, number]` is the kind, target and value of that move."""
    hand_size = usual_hand_size(n_players)
    by_seat = (numbered_moves(n_players, hand_size, N_COLOURS, seat) for seat in range(n_players))
    table = np.array([list(map(list, moves.values())) for moves in by_seat], np.uint8)
    table.flags.writeable = False
    return table


def count_moves(n_players: int) -> int:
    """How many moves have a number. JaxMARL gives the next number to its no-op."""
    return len(move_table(n_players)[0])


def numbers_of(moves: np.ndarray, seats: np.ndarray, n_players: int) -> np.ndarray:
    """The number of each row of `moves` for the seat that makes it; -1 where it has none."""
    return np.asarray(_number_table(n_players)[(seats, *moves.T)])


@cache
def _number_table(n_players: int) -> np.ndarray:
    table = move_table(n_players)
    numbers = np.full((n_players, *table.max(axis=(0, 1)) + 1), -1)
    for seat, moves in enumerate(table):
        numbers[(seat, *moves.T)] = range(len(moves))
    return numbers
