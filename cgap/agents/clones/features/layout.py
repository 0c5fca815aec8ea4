"""The features by name. None depends on which colour is which, and none is much above 1."""

import numpy as np

from cgap.hanabi.game import MAX_CARDS, MAX_PLAYERS, N_RANKS

ACTIONS = NO_ACTION, DISCARDED, SCORED, MISPLAYED, TOLD_COLOUR, TOLD_RANK = range(6)
# How hints turned out for one seat. A guess plays a card of which it was told the colour or the
# rank but not both, a blind play one of which it was told nothing. To waste is to discard a
# playable card that a hint touched.
TALLIES = HINTED, GUESSED_RIGHT, GUESSED_WRONG, BLIND_RIGHT, BLIND_WRONG, WASTED = range(6)
_SLOTS = 5


def _floats(names: str, **rows: int) -> np.dtype:
    fields = [(name, "f4") for name in names.split()]
    return np.dtype([*fields, *((name, "f4", size) for name, size in rows.items())])


# "Others" are the cards in other hands. The tallies come last, so that a design can do without.
SITUATION = _floats(
    """tokens has_no_token has_one_token has_all_tokens has_one_life has_two_lives deck_left
    is_last_round is_opening score lowest_stack highest_stack is_hinted is_hint_empty
    others_playable others_playable_touched others_surely_playable others_critical others_useless
    others_touched""",
    last_action=len(ACTIONS),
    own_last_action=len(ACTIONS),
    own_tallies=len(TALLIES),
    next_tallies=len(TALLIES),
)
N_TALLIES = 2 * len(TALLIES)

# One of the mover's cards. A "face" chance goes by the hints that touched it, and counts no card.
# The "touch" is the last hint that touched it, and is fresh if it came since the mover last moved.
CARD = _floats(
    """is_held is_newest is_oldest_untouched age is_colour_told is_rank_told n_hints
    p_playable p_useless p_critical is_surely_playable may_be_playable is_surely_useless
    face_playable face_useless is_face_playable is_face_useless
    is_touch_fresh touch_recency touch_share is_touch_focus is_touch_oldest is_touch_of_rank
    was_touch_news was_touch_hopeful is_fresh_and_hopeful""",
    slot=_SLOTS,
    told_rank=N_RANKS,
)

# One hint. Counts are of the cards that it touches; "news" are those not yet told this attribute.
HINT = _floats(
    """is_legal is_rank distance stack is_repeat n_touched is_single n_news n_first_touched
    n_playable n_useless n_critical n_playable_news n_useless_news n_critical_news
    n_completed n_completed_playable n_made_playable n_made_useless n_misleading n_followed_up
    is_all_playable is_focus_playable is_newest_playable is_oldest_playable nearness
    playable_rank""",
    rank=N_RANKS,
    news_in_slot=_SLOTS,
    playable_in_slot=_SLOTS,
)

# What everyone saw and the engine does not keep. Zeroed, it suits a new game.
HISTORY = np.dtype(
    [
        # By order.
        ("drawn_at", "i2", MAX_CARDS),
        ("is_told", "u1", (MAX_CARDS, 2)),  # its colour, its rank
        ("ruled_out", "i8", MAX_CARDS),  # by the hints that touched it
        ("n_touched_with", "i1", MAX_CARDS),
        ("is_touch_oldest", "u1", MAX_CARDS),
        ("is_touch_of_rank", "u1", MAX_CARDS),
        ("was_touch_news", "u1", MAX_CARDS),
        ("was_touch_hopeful", "u1", MAX_CARDS),
        # By seat.
        ("last_action", "i1", MAX_PLAYERS),
        ("last_hint", "i8", MAX_PLAYERS),  # that it got, as the cards of that colour or rank
        ("is_hinted", "u1", MAX_PLAYERS),  # since it last moved
        ("is_hint_empty", "u1", MAX_PLAYERS),
        ("tallies", "i2", (MAX_PLAYERS, len(TALLIES))),
    ],
    align=True,
)
