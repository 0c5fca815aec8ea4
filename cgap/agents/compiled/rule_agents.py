"""The paper's seven rule agents, after Walton-Rivers et al., Osawa, and van den Bergh et al.

Their chances are per-card ones. "First" means oldest. A rule that looks for a hint goes through
the other seats in order of play, and the nearest wins a tie. A random hint is for the next seat.
"""

import numpy as np

from cgap.agents.compiled.agent_parts import (
    N_HINTS,
    NO_MOVE,
    card_in,
    discard,
    hint,
    hint_about,
    is_within,
    left_open_after,
    next_seat,
    play,
    random_below,
    seat_after,
    tell,
    touched_by,
)
from cgap.hanabi.game import MAX_TOKENS, N_RANKS
from cgap.hanabi.kernels.compiling import Record, helper
from cgap.hanabi.kernels.engine import unseen_by
from cgap.hanabi.kernels.posterior import per_card_chance
from cgap.hanabi.numbering import N_COLOURS


@helper
def simple(view: Record) -> int:
    return (
        _safe_lowest(view)
        or _tell_completing(view)
        or drop(view, 0)
        or tell(view, next_seat(view), 0, False)
    )


@helper
def iggi(view: Record, agent_state: Record) -> int:
    return (
        _safe_known(view)
        or safe(view)
        or _tell_missing(view, view.playable, True)
        or drop_useless(view)
        or drop(view, 0)
        or tell_random(view, agent_state)
    )


@helper
def internal(view: Record, agent_state: Record) -> int:
    return (
        safe(view)
        or drop_useless(view)
        or _tell_playable_coin(view, agent_state)
        or tell_random(view, agent_state)
        or drop_random(view, agent_state)
    )


@helper
def outer(view: Record, agent_state: Record) -> int:
    return (
        safe(view)
        or drop_useless(view)
        or _tell_missing(view, view.playable, True)
        or _tell_missing(view, view.all_cards, False)
        or drop_random(view, agent_state)
        or tell_random(view, agent_state)
    )


@helper
def piers(view: Record, agent_state: Record) -> int:
    has_spare_life = view.lives > 1
    return (
        (_gamble(view, 0.0) if has_spare_life and view.n_drawn == view.deck_size else NO_MOVE)
        or safe(view)
        or (_gamble(view, 0.6) if has_spare_life else NO_MOVE)
        or _tell_missing(view, view.playable, True)
        or (_tell_missing(view, view.useless, True) if view.tokens < 4 else NO_MOVE)
        or drop_useless(view)
        or drop(view, 0)
        or tell_random(view, agent_state)
    )


@helper
def bergh(view: Record, agent_state: Record) -> int:
    return (
        (_gamble(view, 0.6) if view.lives > 1 else NO_MOVE)
        or safe(view)
        or drop_useless(view)
        or _tell_missing(view, view.playable, True)
        or _tell_most(view)
        or _drop_likeliest(view)
        or tell_random(view, agent_state)
    )


@helper
def flawed(view: Record, agent_state: Record) -> int:
    return (
        safe(view)
        or _gamble(view, 0.25)
        or tell_random(view, agent_state)
        or drop_useless(view)
        or drop(view, 0)
    )


@helper
def _first_certain(view: Record, wanted: int) -> int:
    unseen = unseen_by(view, view.seat)
    for slot in range(view.hand_len[view.seat]):
        if is_within(view.left_open[view.seat, slot] & unseen, wanted):
            return slot
    return -1


@helper
def safe(view: Record) -> int:
    return play(_first_certain(view, view.playable))


@helper
def _safe_lowest(view: Record) -> int:
    unseen = unseen_by(view, view.seat)
    for rank in range(N_RANKS):
        for slot in range(view.hand_len[view.seat]):
            cards = view.left_open[view.seat, slot] & unseen
            if is_within(cards, view.playable) and cards & touched_by(view, N_COLOURS + rank):
                return play(slot)
    return NO_MOVE


@helper
def _safe_known(view: Record) -> int:
    for slot in range(view.hand_len[view.seat]):
        left_open = view.left_open[view.seat, slot]
        for suit in range(N_COLOURS):
            height = view.stacks[suit]
            if height < N_RANKS and left_open == view.copies_of[suit * N_RANKS + height]:
                return play(slot)
    return NO_MOVE


@helper
def _gamble(view: Record, threshold: float) -> int:
    unseen, best = unseen_by(view, view.seat), -1
    for slot in range(view.hand_len[view.seat]):
        chance = per_card_chance(unseen, view.playable, view.left_open[view.seat, slot])
        if chance >= threshold:
            best, threshold = slot, chance
    return play(best)


@helper
def _tell_missing(view: Record, wanted: int, is_rank_first: bool) -> int:
    """Hint what is not yet known of the first `wanted` card that is not fully known."""
    for distance in range(1, view.n_players):
        seat = seat_after(view, distance)
        for slot in range(view.hand_len[seat]):
            if card_in(view, seat, slot) & wanted:
                for is_rank in (is_rank_first, not is_rank_first):
                    number = hint_about(view, seat, slot, is_rank)
                    if not is_within(view.left_open[seat, slot], touched_by(view, number)):
                        return hint(view, seat, number)
    return NO_MOVE


@helper
def _tell_playable_coin(view: Record, agent_state: Record) -> int:
    for distance in range(1, view.n_players):
        seat = seat_after(view, distance)
        for slot in range(view.hand_len[seat]):
            if card_in(view, seat, slot) & view.playable:
                return tell(view, seat, slot, random_below(agent_state, 2) == 1)
    return NO_MOVE


@helper
def tell_random(view: Record, agent_state: Record) -> int:
    slot = random_below(agent_state, view.hand_len[next_seat(view)])
    return tell(view, next_seat(view), slot, random_below(agent_state, 2) == 1)


@helper
def _tell_most(view: Record) -> int:
    best, most = NO_MOVE, 0
    for distance in range(1, view.n_players):
        seat = seat_after(view, distance)
        for number in range(N_HINTS):
            touched, count = touched_by(view, number), 0
            for slot in range(view.hand_len[seat]):
                left_open = view.left_open[seat, slot]
                count += left_open & touched != 0 and left_open & ~touched != 0
            if count > most and touched & view.held[seat]:
                best, most = hint(view, seat, number), count
    return best


@helper
def _tell_completing(view: Record) -> int:
    best, most = NO_MOVE, 0
    for distance in range(1, view.n_players):
        seat = seat_after(view, distance)
        for number in range(N_HINTS):
            touched, count = touched_by(view, number), 0
            for slot in range(view.hand_len[seat]):
                # Only "before" leaves out played copies, as in the agent that the paper ran.
                before = view.left_open[seat, slot] & ~view.discarded & ~view.played
                after = left_open_after(view, seat, slot, touched) & ~view.discarded
                count += is_within(after, view.playable) and not is_within(before, view.playable)
            if count > most and touched & view.held[seat]:
                best, most = hint(view, seat, number), count
    return best


@helper
def drop(view: Record, slot: int) -> int:
    return discard(slot) if view.tokens < MAX_TOKENS else NO_MOVE


@helper
def drop_useless(view: Record) -> int:
    return drop(view, _first_certain(view, view.useless))


@helper
def drop_random(view: Record, agent_state: Record) -> int:
    return drop(view, random_below(agent_state, view.hand_len[view.seat]))


@helper
def _drop_likeliest(view: Record) -> int:
    unseen, best, highest = unseen_by(view, view.seat), -1, -np.inf
    for slot in range(view.hand_len[view.seat]):
        chance = per_card_chance(unseen, view.useless, view.left_open[view.seat, slot])
        if chance > highest:
            best, highest = slot, chance
    return drop(view, best)
