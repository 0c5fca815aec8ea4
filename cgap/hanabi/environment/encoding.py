"""What a seat sees, as the Hanabi Learning Environment's vector. docs/training.md has the layout.

Seats are counted from the observer. Each section's function fills a zeroed row from the place `at`,
and returns the place where the next section starts.
"""

# The fields of numpy records have no static types.
# mypy: no-warn-return-any

import numpy as np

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

# What the vector shows and the engine has no need to remember. Zeroed, it suits a new game.
RECALL = np.dtype(
    [
        ("told", "i2", MAX_CARDS),  # by order, a bit for each feature that a hint has named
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
def step_and_recall(game: Record, recall: Record, kind: int, target: int, value: int) -> None:
    """Make a move that the engine takes."""
    recall.mover, score, tokens = game.seat, game.score, game.tokens
    if is_hint(kind):
        recall.kind = _COLOUR if kind == COLOUR_HINT else _RANK
        recall.feature = value if kind == COLOUR_HINT else N_COLOURS + value - 1
        recall.receiver, recall.touched_slots = target, 0
        touched = hint_mask(game, kind, value)
        for slot in range(game.hand_len[target]):
            order = game.hands[target, slot]
            is_touched = card_at(game, order) & touched != 0
            recall.touched_slots |= is_touched << slot
            recall.told[order] |= is_touched << recall.feature
    else:
        recall.kind = _PLAY if is_play(kind) else _DISCARD
        recall.slot = slot_of(game, kind, target)
        recall.identity = game.identity[game.hands[game.seat, recall.slot]]
    step(game, kind, target, value)
    recall.has_scored = game.score > score
    recall.has_won_token = recall.has_scored and game.tokens > tokens


@helper
def encode(
    row: np.ndarray, game: Record, recall: Record, seat: int, hand_size: int, is_weighted: bool
) -> None:
    for place in range(len(row)):
        row[place] = 0
    at = _other_hands(row, game, seat, hand_size)
    at = _board(row, at, game, hand_size)
    at = _discards(row, at, game)
    at = _last_move(row, at, game, recall, seat, hand_size)
    for distance in range(game.n_players):
        holder = _seat_at(game, seat, distance)
        for slot in range(game.hand_len[holder]):
            cell = at + (distance * hand_size + slot) * (N_IDENTITIES + N_FEATURES)
            _candidates(row[cell:], game, game.left_open[holder, slot], is_weighted)
            _bits(row, cell + N_IDENTITIES, recall.told[game.hands[holder, slot]], N_FEATURES)


@inlined
def _seat_at(game: Record, seat: int, distance: int) -> int:
    return seat + distance - (game.n_players if seat + distance >= game.n_players else 0)


@inlined
def _distance(game: Record, seat: int, other: int) -> int:
    return other - seat + (game.n_players if other < seat else 0)


@inlined
def _bits(row: np.ndarray, at: int, bits: int, width: int) -> int:
    part = row[at:]
    for place in range(width):
        part[place] = bits >> place & 1
    return at + width


@inlined
def _other_hands(row: np.ndarray, game: Record, seat: int, hand_size: int) -> int:
    at = 0
    for distance in range(1, game.n_players):
        holder = _seat_at(game, seat, distance)
        for slot in range(game.hand_len[holder]):
            row[at + slot * N_IDENTITIES + game.identity[game.hands[holder, slot]]] = 1
        at += hand_size * N_IDENTITIES
    for distance in range(game.n_players):
        row[at + distance] = game.hand_len[_seat_at(game, seat, distance)] < hand_size
    return at + game.n_players


@inlined
def _board(row: np.ndarray, at: int, game: Record, hand_size: int) -> int:
    at = _bits(row, at, (1 << N_CARDS - game.n_drawn) - 1, N_CARDS - game.n_players * hand_size)
    for suit in range(N_COLOURS):
        at = _bits(row, at, 1 << game.stacks[suit] >> 1, N_RANKS)
    at = _bits(row, at, (1 << game.tokens) - 1, MAX_TOKENS)
    return _bits(row, at, (1 << game.lives) - 1, MAX_LIVES)


@inlined
def _discards(row: np.ndarray, at: int, game: Record) -> int:
    # The engine's bits are in this section's order, once each identity's are packed downwards.
    packed = 0
    for identity in range(N_IDENTITIES):
        copies = game.copies_of[identity]
        packed |= (copies & -copies) * ((1 << popcount(copies & game.discarded)) - 1)
    return _bits(row, at, packed, N_CARDS)


@inlined
def _last_move(
    row: np.ndarray, at: int, game: Record, recall: Record, seat: int, hand_size: int
) -> int:
    kinds = at + game.n_players
    receivers = kinds + N_KINDS
    features = receivers + game.n_players
    touched = features + N_FEATURES
    slots = touched + hand_size
    cards = slots + hand_size
    outcome = cards + N_IDENTITIES
    if game.turn > 0:
        row[at + _distance(game, seat, recall.mover)] = row[kinds + recall.kind] = 1
        if recall.kind >= _COLOUR:
            row[receivers + _distance(game, seat, recall.receiver)] = 1
            row[features + recall.feature] = 1
            _bits(row, touched, recall.touched_slots, hand_size)
        else:
            row[slots + recall.slot] = row[cards + recall.identity] = 1
            row[outcome], row[outcome + 1] = recall.has_scored, recall.has_won_token
    return outcome + 2


@inlined
def _candidates(row: np.ndarray, game: Record, left_open: int, is_weighted: bool) -> None:
    if is_weighted:
        left = left_open & ~game.played & ~game.discarded
        total = np.float32(popcount(left))
        for identity in range(N_IDENTITIES):
            row[identity] = np.float32(popcount(left & game.copies_of[identity])) / total
    else:
        for identity in range(N_IDENTITIES):
            row[identity] = left_open & game.copies_of[identity] != 0
