"""What every compiled agent works with: a view without its own cards, moves, and randomness.

Agents play the standard variant. A rule returns a move, or NO_MOVE to pass the choice on, so that
an agent reads as `first_rule(...) or second_rule(...)`.
"""

import numpy as np

from cgap.hanabi.game import COLOUR_HINT, DISCARD_SLOT, MAX_CARDS, N_RANKS, PLAY_SLOT, RANK_HINT
from cgap.hanabi.kernels.compiling import Record, helper, inlined
from cgap.hanabi.kernels.engine import UNKNOWN, hint_mask
from cgap.hanabi.numbering import N_COLOURS

NO_MOVE = 0
# Hints are numbered 0-4 for the colours, then 5-9 for the ranks.
N_HINTS = N_COLOURS + N_RANKS

# One seat's private memory: its random stream, and the kinds of hint it has aimed at each card.
AGENT_STATE = np.dtype([("rng_state", "u8"), ("aimed", "i1", MAX_CARDS)], align=True)


@helper
def hide_own_cards(view: Record) -> None:
    """Turn a copy of the state into what the seat to move may see."""
    view.held[view.seat] = 0
    for slot in range(view.hand_len[view.seat]):
        order = view.hands[view.seat, slot]
        view.identity[order], view.bit[order] = UNKNOWN, 0
    for order in range(view.n_drawn, MAX_CARDS):
        view.identity[order], view.bit[order] = UNKNOWN, 0


@helper
def random_below(agent_state: Record, sides: int) -> int:
    """A number below `sides`. SplitMix64, so that a seed means the same in every numpy release."""
    agent_state.rng_state += np.uint64(0x9E3779B97F4A7C15)
    state = agent_state.rng_state
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(32)) * sides >> 32  # type: ignore[return-value]


@inlined
def unpack(move: int) -> tuple[int, int, int]:
    return move >> 8, move >> 4 & 15, move & 15


@inlined
def play(slot: int) -> int:
    return PLAY_SLOT << 8 | slot << 4 if slot >= 0 else NO_MOVE


@inlined
def discard(slot: int) -> int:
    return DISCARD_SLOT << 8 | slot << 4 if slot >= 0 else NO_MOVE


@inlined
def _kind_and_value(number: int) -> tuple[int, int]:
    return (COLOUR_HINT, number) if number < N_COLOURS else (RANK_HINT, number - N_COLOURS + 1)


@helper
def hint(view: Record, receiver: int, number: int) -> int:
    if number < 0 or view.tokens == 0:
        return NO_MOVE
    kind, value = _kind_and_value(number)
    return kind << 8 | receiver << 4 | value


@inlined
def touched_by(view: Record, number: int) -> int:
    kind, value = _kind_and_value(number)
    return hint_mask(view, kind, value)


@inlined
def seat_after(view: Record, distance: int) -> int:
    seat: int = view.seat + distance
    return seat if seat < view.n_players else seat - view.n_players


@inlined
def next_seat(view: Record) -> int:
    return seat_after(view, 1)


@inlined
def hint_about(view: Record, seat: int, slot: int, is_rank: bool) -> int:
    """The number of the hint that names the rank, or the colour, of another seat's card."""
    identity: int = view.identity[view.hands[seat, slot]]
    return N_COLOURS + identity % N_RANKS if is_rank else identity // N_RANKS


@inlined
def tell(view: Record, seat: int, slot: int, is_rank: bool) -> int:
    return hint(view, seat, hint_about(view, seat, slot, is_rank))


@inlined
def card_in(view: Record, seat: int, slot: int) -> int:
    return 1 << view.bit[view.hands[seat, slot]]


@inlined
def left_open_after(view: Record, seat: int, slot: int, touched: int) -> int:
    """What another seat's card could be once a hint has been given."""
    is_touched = card_in(view, seat, slot) & touched
    return view.left_open[seat, slot] & (touched if is_touched else ~touched)


@inlined
def is_within(cards: int, wanted: int) -> bool:
    return cards != 0 and not cards & ~wanted
