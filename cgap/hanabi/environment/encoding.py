"""What a seat sees, as the Hanabi Learning Environment's vector: docs/reference/training.md.

Seats are counted from the observer. Each section's function writes a row from the place `at`, and
returns the place where the next section starts. They must run in order: see `_bits`.
"""

# The fields of numpy records have no static types.
# mypy: no-warn-return-any

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from cgap.hanabi.game import (
    COLOUR_HINT,
    MAX_CARDS,
    MAX_LIVES,
    MAX_TOKENS,
    N_RANKS,
    usual_hand_size,
)
from cgap.hanabi.kernels.compiling import Record, helper, inlined, popcount
from cgap.hanabi.kernels.engine import card_at, hint_mask, is_hint, is_play, slot_of, step
from cgap.hanabi.numbering import N_COLOURS, SORTED_DECK

N_IDENTITIES, N_CARDS = N_COLOURS * N_RANKS, len(SORTED_DECK)
# A hint's feature is its colour, or N_COLOURS + its rank - 1.
N_FEATURES = N_COLOURS + N_RANKS
N_KINDS = 4
_PLAY, _DISCARD, _COLOUR, _RANK = range(N_KINDS)
# In the engine's masks, each suit's first bit, and how far above it each rank's first copy is.
_SUIT_BITS = N_CARDS // N_COLOURS
_EVERY_SUIT = sum(1 << suit * _SUIT_BITS for suit in range(N_COLOURS))
_FIRST_COPY = SORTED_DECK.searchsorted(range(N_RANKS))

# What the vector shows of earlier moves, which the engine does not keep.
# It is all zeros at a game's start.
VECTOR_HISTORY = np.dtype(
    [
        ("told", "i2", MAX_CARDS),  # by order, a bit for each feature that a hint has named
        ("discards", "i8"),  # as the engine's mask, but always the first copies of an identity
        # The last move.
        ("kind", "i1"),
        ("mover", "i1"),
        ("receiver", "i1"),
        ("feature", "i1"),
        ("touched_slots", "i1"),
        ("slot", "i1"),
        ("identity", "i1"),
        ("has_scored", "?"),
        ("has_won_token", "?"),
    ],
    align=True,
)


def observation_size(n_players: int) -> int:
    hand_size = usual_hand_size(n_players)
    n_slots = n_players * hand_size
    hands = (n_slots - hand_size) * N_IDENTITIES + n_players
    board = N_CARDS - n_slots + N_IDENTITIES + MAX_TOKENS + MAX_LIVES
    last_move = 2 * n_players + N_KINDS + N_FEATURES + 2 * hand_size + N_IDENTITIES + 2
    return hands + board + N_CARDS + last_move + n_slots * (N_IDENTITIES + N_FEATURES)


@helper
def step_with_history(game: Record, history: Record, kind: int, target: int, value: int) -> int:
    """Like `engine.step`, and updates `history`, which is invalid after an illegal move."""
    history.mover, score, tokens = game.seat, game.score, game.tokens
    if is_hint(kind):
        history.kind = _COLOUR if kind == COLOUR_HINT else _RANK
        history.feature = value if kind == COLOUR_HINT else N_COLOURS + value - 1
        history.receiver, history.touched_slots = target, 0
        touched = hint_mask(game, kind, value)
        for slot in range(game.hand_len[target]):
            order = game.hands[target, slot]
            is_touched = card_at(game, order) & touched != 0
            history.touched_slots |= is_touched << slot
            history.told[order] |= is_touched << history.feature
    else:
        history.kind = _PLAY if is_play(kind) else _DISCARD
        history.slot = slot_of(game, kind, target)
        history.identity = game.identity[game.hands[game.seat, history.slot]]
    fault = step(game, kind, target, value)
    history.has_scored = game.score > score
    history.has_won_token = history.has_scored and game.tokens > tokens
    if history.kind <= _DISCARD and not history.has_scored:
        free = game.copies_of[history.identity] & ~history.discards
        history.discards |= free & -free
    return fault


@helper
def encode(
    row: np.ndarray, game: Record, history: Record, seat: int, hand_size: int, is_weighted: bool
) -> None:
    at = _other_hands(row, game, seat, hand_size)
    at = _board(row, at, game, hand_size)
    at = _bits(row, at, history.discards, N_CARDS)
    at = _last_move(row, at, game, history, seat, hand_size)
    for distance in range(game.n_players):
        holder = _seat_at(game, seat, distance)
        for slot in range(hand_size):
            left_open = told = 0
            if slot < game.hand_len[holder]:
                left_open, told = (
                    game.left_open[holder, slot],
                    history.told[game.hands[holder, slot]],
                )
            _bits(row, at, _identities(left_open) | told << N_IDENTITIES, N_IDENTITIES + N_FEATURES)
            if is_weighted and left_open:
                _weigh(row[at:], game, left_open & ~game.played & ~game.discarded)
            at += N_IDENTITIES + N_FEATURES


@intrinsic
def _store_byte(_typing_context: Any, row_type: Any, _at: Any, _bits: Any) -> Any:
    """Write the 8 low bits as floats, in one vector store, which numba would not think of."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        row, at, bits = arguments
        flags, floats = ir.VectorType(ir.IntType(1), 8), ir.VectorType(ir.FloatType(), 8)
        values = builder.uitofp(builder.bitcast(builder.trunc(bits, ir.IntType(8)), flags), floats)
        place = builder.gep(context.make_array(row_type)(context, builder, row).data, [at])
        builder.store(values, builder.bitcast(place, floats.as_pointer()), align=4)

    return numba.void(numba.float32[::1], numba.int64, numba.int64), generate


@inlined
def _bits(row: np.ndarray, at: int, bits: int, width: int) -> int:
    """A `width` under 8 spills into the next section, which then writes over that."""
    last = max(width - 8, 0)
    for place in range(0, last, 8):
        _store_byte(row, at + place, bits >> place)  # type: ignore[call-arg]
    _store_byte(row, at + last, bits >> last)  # type: ignore[call-arg]
    return at + width


@inlined
def _seat_at(game: Record, seat: int, distance: int) -> int:
    return seat + distance - (game.n_players if seat + distance >= game.n_players else 0)


@inlined
def _distance(game: Record, seat: int, other: int) -> int:
    return other - seat + (game.n_players if other < seat else 0)


@inlined
def _other_hands(row: np.ndarray, game: Record, seat: int, hand_size: int) -> int:
    at, short_hands = 0, int(game.hand_len[seat] < hand_size)
    for distance in range(1, game.n_players):
        holder = _seat_at(game, seat, distance)
        for slot in range(hand_size):
            is_held = slot < game.hand_len[holder]
            card = 1 << game.identity[game.hands[holder, slot]] if is_held else 0
            at = _bits(row, at, card, N_IDENTITIES)
        short_hands |= (game.hand_len[holder] < hand_size) << distance
    return _bits(row, at, short_hands, game.n_players)


@inlined
def _board(row: np.ndarray, at: int, game: Record, hand_size: int) -> int:
    at = _bits(row, at, (1 << N_CARDS - game.n_drawn) - 1, N_CARDS - game.n_players * hand_size)
    for suit in range(N_COLOURS):
        at = _bits(row, at, 1 << game.stacks[suit] >> 1, N_RANKS)
    at = _bits(row, at, (1 << game.tokens) - 1, MAX_TOKENS)
    return _bits(row, at, (1 << game.lives) - 1, MAX_LIVES)


@inlined
def _last_move(
    row: np.ndarray, at: int, game: Record, history: Record, seat: int, hand_size: int
) -> int:
    # Each is 1 or 0, to be shifted into its one-hot place.
    moved = int(game.turn > 0)
    hinted = int(history.kind >= _COLOUR)
    spent = moved - hinted
    at = _bits(row, at, moved << _distance(game, seat, history.mover), game.n_players)
    at = _bits(row, at, moved << history.kind, N_KINDS)
    at = _bits(row, at, hinted << _distance(game, seat, history.receiver), game.n_players)
    at = _bits(row, at, hinted << history.feature, N_FEATURES)
    at = _bits(row, at, hinted * history.touched_slots, hand_size)
    at = _bits(row, at, spent << history.slot, hand_size)
    at = _bits(row, at, spent << history.identity, N_IDENTITIES)
    return _bits(row, at, history.has_scored + 2 * history.has_won_token, 2)


@inlined
def _identities(left_open: int) -> int:
    """A bit for each identity. Hints leave all of its copies open, or none."""
    by_suit = identities = 0
    for rank in range(N_RANKS):
        by_suit |= (left_open >> _FIRST_COPY[rank] & _EVERY_SUIT) << rank
    for suit in range(N_COLOURS):
        identities |= (by_suit >> suit * _SUIT_BITS & (1 << N_RANKS) - 1) << suit * N_RANKS
    return identities


@inlined
def _weigh(row: np.ndarray, game: Record, cards: int) -> None:
    share = np.float32(1) / np.float32(popcount(cards))
    for identity in range(N_IDENTITIES):
        row[identity] = np.float32(popcount(cards & game.copies_of[identity])) * share
