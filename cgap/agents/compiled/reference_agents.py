"""Agents whose gap is known by construction."""

from cgap.agents.compiled.agent_parts import (
    N_HINTS,
    NO_MOVE,
    card_in,
    hint,
    left_open_after,
    play,
    random_below,
    seat_after,
    touched_by,
)
from cgap.agents.compiled.rule_agents import drop, drop_random, drop_useless, safe, tell_random
from cgap.hanabi.game import MAX_TOKENS
from cgap.hanabi.kernels.compiling import Record, helper
from cgap.hanabi.kernels.engine import focus_of, unseen_by

TOP_RUNG = 4


@helper
def ladder(view: Record, agent_state: Record, rung: int) -> int:
    """Hints by one convention, "the focus is playable", and trusts it `rung` times in four."""
    return (
        (_play_focus(view) if random_below(agent_state, TOP_RUNG) < rung else NO_MOVE)
        or safe(view)
        or _tell_focus(view, True)
        or drop_useless(view)
        or drop(view, 0)
        or _tell_focus(view, False)
        or tell_random(view, agent_state)
    )


@helper
def blind(view: Record, agent_state: Record) -> int:
    """Never looks at a card. Picking among hints that touch something would reveal the hand."""
    if view.tokens == MAX_TOKENS or (view.tokens > 0 and random_below(agent_state, 4) > 0):
        chosen = random_below(agent_state, N_HINTS * (view.n_players - 1))
        return hint(view, seat_after(view, 1 + chosen // N_HINTS), chosen % N_HINTS)
    return drop_random(view, agent_state)


@helper
def _play_focus(view: Record) -> int:
    could_play = unseen_by(view, view.seat) & view.playable
    for slot in range(view.hand_len[view.seat]):
        is_focus = view.focused_at[view.hands[view.seat, slot]] > view.turn - view.n_players
        if is_focus and view.left_open[view.seat, slot] & could_play:
            return play(slot)
    return NO_MOVE


@helper
def _tell_focus(view: Record, is_request: bool) -> int:
    """A hint that tells something new of a playable focus, or one that cannot be taken for such."""
    for distance in range(1, view.n_players):
        seat = seat_after(view, distance)
        for number in range(N_HINTS):
            touched = touched_by(view, number)
            focus = focus_of(view, seat, touched)
            if focus < 0:
                continue
            after = left_open_after(view, seat, focus, touched)
            if is_request:
                is_news = after != view.left_open[seat, focus]
                if is_news and card_in(view, seat, focus) & view.playable:
                    return hint(view, seat, number)
            elif not after & view.playable:
                return hint(view, seat, number)
    return NO_MOVE
