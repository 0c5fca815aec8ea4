"""The three agents that HanabiData's participants played with (Eger et al., 2017).

They play two-player games, and never count the cards they can see. As recorded they may discard at
8 tokens; with `is_standard` they pass over such a rule, and hint if no other is left.
"""

import numpy as np

from cgap.agents.compiled.agent_parts import (
    N_HINTS,
    NO_MOVE,
    card_in,
    discard,
    hint,
    is_within,
    left_open_after,
    next_seat,
    play,
    random_below,
    tell,
    touched_by,
)
from cgap.agents.compiled.rule_agents import tell_random
from cgap.hanabi.game import MAX_TOKENS, N_RANKS
from cgap.hanabi.kernels.compiling import Record, helper, popcount
from cgap.hanabi.numbering import N_COLOURS

# Bits of an agent state's `aimed`.
_COLOUR, _RANK, _BOTH = 1, 2, 3
# The score of a hint that the partner would misread.
_MISLEADS = -1


@helper
def outer(view: Record, agent_state: Record, is_standard: bool) -> int:
    may_discard = not is_standard or view.tokens < MAX_TOKENS
    return (
        _play_sure(view, False)
        or (_discard_spent(view, agent_state) if may_discard else NO_MOVE)
        or _tell_highest_playable(view, agent_state)
        or _tell_unused_kind(
            view, agent_state, random_below(agent_state, view.hand_len[next_seat(view)])
        )
        or (
            discard(random_below(agent_state, view.hand_len[view.seat])) if may_discard else NO_MOVE
        )
        or tell_random(view, agent_state)
    )


@helper
def intentional(view: Record, agent_state: Record, is_standard: bool, plays_newest: bool) -> int:
    may_discard = not is_standard or view.tokens < MAX_TOKENS
    return (
        _play_sure(view, plays_newest)
        or (_discard_spent(view, agent_state) if view.tokens < MAX_TOKENS else NO_MOVE)
        or _best_hint(view, 0)
        or (_least_costly_discard(view) if may_discard else NO_MOVE)
        or _best_hint(view, _MISLEADS)
        or tell_random(view, agent_state)
    )


@helper
def act_on_hint(view: Record) -> int:
    """Full's one addition to Intentional: it takes a hint as a request to play or discard."""
    spent, to_discard = _spent(view), -1
    for slot in range(view.hand_len[view.seat]):
        if view.touched_at[view.hands[view.seat, slot]] == view.turn - 1:
            if view.left_open[view.seat, slot] & view.playable:
                return play(slot)
            if to_discard < 0 and view.left_open[view.seat, slot] & spent:
                to_discard = slot
    return discard(to_discard)


@helper
def _spent(view: Record) -> int:
    """Every copy of the identities that are on the stacks."""
    spent = 0
    for suit in range(N_COLOURS):
        for rank in range(view.stacks[suit]):
            spent |= view.copies_of[suit * N_RANKS + rank]
    return spent


@helper
def _play_sure(view: Record, is_newest: bool) -> int:
    chosen = -1
    for slot in range(view.hand_len[view.seat]):
        if is_within(view.left_open[view.seat, slot], view.playable) and (is_newest or chosen < 0):
            chosen = slot
    return play(chosen)


@helper
def _discard_spent(view: Record, agent_state: Record) -> int:
    spent, chosen, n_found = _spent(view), -1, 0
    for slot in range(view.hand_len[view.seat]):
        if is_within(view.left_open[view.seat, slot], spent):
            n_found += 1
            chosen = slot if random_below(agent_state, n_found) == 0 else chosen
    return discard(chosen)


@helper
def _tell_highest_playable(view: Record, agent_state: Record) -> int:
    for rank in range(N_RANKS - 1, -1, -1):
        wanted = view.playable & touched_by(view, N_COLOURS + rank)
        for slot in range(view.hand_len[next_seat(view)]):
            if card_in(view, next_seat(view), slot) & wanted:
                move = _tell_unused_kind(view, agent_state, slot)
                if move:
                    return move
    return NO_MOVE


@helper
def _tell_unused_kind(view: Record, agent_state: Record, slot: int) -> int:
    order = view.hands[next_seat(view), slot]
    aimed = agent_state.aimed[order]
    if view.tokens == 0 or aimed == _BOTH:
        return NO_MOVE
    is_rank = aimed == _COLOUR if aimed else random_below(agent_state, 2) == 1
    agent_state.aimed[order] |= _RANK if is_rank else _COLOUR
    return tell(view, next_seat(view), slot, is_rank)


@helper
def _best_hint(view: Record, highest: int) -> int:
    """The hint with the best score, if that is above `highest`."""
    spent, best = _spent(view), -1
    for number in range(N_HINTS):
        touched = touched_by(view, number)
        score = _hint_score(view, touched, spent)
        if score > highest and touched & view.held[next_seat(view)]:
            best, highest = number, score
    return hint(view, next_seat(view), best)


@helper
def _hint_score(view: Record, touched: int, spent: int) -> int:
    """How well the partner's reading of a hint meets the goals for its cards."""
    score, is_news = 0, False
    for slot in range(view.hand_len[next_seat(view)]):
        card = card_in(view, next_seat(view), slot)
        if not card & touched:
            continue
        after = left_open_after(view, next_seat(view), slot, touched)
        is_news |= after != view.left_open[next_seat(view), slot]
        if after & view.playable:
            if not card & view.playable:
                return _MISLEADS
            score += 3
        elif after & spent:
            identity = view.identity[view.hands[next_seat(view), slot]]
            is_five = identity % N_RANKS == N_RANKS - 1
            if not card & spent and (is_five or view.copies_of[identity] & view.discarded):
                return _MISLEADS
            score += 2 if card & spent else 1
    return score if is_news else 0


@helper
def _least_costly_discard(view: Record) -> int:
    best, highest = 0, -np.inf
    # The original scores as many slots as seat 0 holds cards, whichever seat it is in.
    for slot in range(min(view.hand_len[0], view.hand_len[view.seat])):
        cards = view.left_open[view.seat, slot] & ~view.played & ~view.discarded
        score = _discard_score(view, cards)
        if score > highest:
            best, highest = slot, score
    return discard(best)


@helper
def _discard_score(view: Record, cards: int) -> float:
    score = 0.0
    for identity in range(N_COLOURS * N_RANKS):
        copies = popcount(cards & view.copies_of[identity])
        chance, rank = copies / popcount(cards), identity % N_RANKS + 1
        distance = rank - view.stacks[identity // N_RANKS]
        if distance <= 0:
            score += 0.5 * chance
        elif copies:
            loss = chance * (6 - rank) / (distance * distance) if copies > 1 else 6.0 - rank
            score -= chance * (loss + 0.5 * (rank == N_RANKS))
    return score
