"""Fill in the features of a decision, from what the seat to move may see."""

# The fields of numpy records have no static types.
# mypy: no-warn-return-any

import numpy as np

from cgap.agents.clones.features import layout
from cgap.hanabi.game import COLOUR_HINT, MAX_TOKENS, N_RANKS, RANK_HINT
from cgap.hanabi.kernels.compiling import Record, helper, inlined, kernel, popcount
from cgap.hanabi.kernels.engine import (
    card_at,
    critical_cards,
    focus_of,
    hint_mask,
    is_hint,
    is_play,
    move_at,
    step,
    unseen_by,
)
from cgap.hanabi.kernels.posterior import exact_odds

# What one card adds to a count, what one event adds to a tally, and the most events that count.
_CARD, _TALLY, _MOST_TALLIED = 0.5, 0.25, 6


@kernel
def remember(game: Record, history: Record, kind: int, target: int, value: int) -> None:
    """Note a numbered move that is about to be made."""
    seat = game.seat
    history.is_hinted[seat] = history.is_hint_empty[seat] = False
    if is_hint(kind):
        history.last_action[seat] = layout.TOLD_RANK if kind == RANK_HINT else layout.TOLD_COLOUR
        _remember_hint(game, history, target, kind, hint_mask(game, kind, value))
        return
    order = game.hands[seat, target]
    is_playable = card_at(game, order) & game.playable != 0
    is_colour_told, is_rank_told = history.is_told[order, 0], history.is_told[order, 1]
    if game.n_drawn < game.deck_size:
        history.drawn_at[game.n_drawn] = game.turn
    if not is_play(kind):
        history.last_action[seat] = layout.DISCARDED
        history.tallies[seat, layout.WASTED] += is_playable and game.n_hints[order] > 0
        return
    history.last_action[seat] = layout.SCORED if is_playable else layout.MISPLAYED
    if is_colour_told != is_rank_told:
        history.tallies[seat, layout.GUESSED_RIGHT if is_playable else layout.GUESSED_WRONG] += 1
    elif not is_colour_told:
        history.tallies[seat, layout.BLIND_RIGHT if is_playable else layout.BLIND_WRONG] += 1


@helper
def _remember_hint(game: Record, history: Record, receiver: int, kind: int, touched: int) -> None:
    n_touched, is_oldest = popcount(game.held[receiver] & touched), True
    history.last_hint[receiver], history.is_hinted[receiver] = touched, True
    history.is_hint_empty[receiver] = n_touched == 0
    history.tallies[receiver, layout.HINTED] += 1
    for slot in range(game.hand_len[receiver]):
        order = game.hands[receiver, slot]
        if card_at(game, order) & touched:
            history.was_touch_news[order] = not history.is_told[order, kind - COLOUR_HINT]
            history.is_told[order, kind - COLOUR_HINT] = True
            history.ruled_out[order] |= ~touched
            history.was_touch_hopeful[order] = game.playable & ~history.ruled_out[order] != 0
            history.n_touched_with[order] = n_touched
            history.is_touch_of_rank[order] = kind == RANK_HINT
            history.is_touch_oldest[order], is_oldest = is_oldest, False


@kernel
def describe(
    game: Record,
    history: Record,
    moves: np.ndarray,
    situation: Record,
    cards: np.ndarray,
    hints: np.ndarray,
) -> None:
    """Fill zeroed features. `moves` are the mover's, by number, and end with the hints."""
    critical = critical_cards(game)
    _describe_table(game, history, situation)
    _describe_others(game, critical, situation)
    is_all_touched = True
    for slot in range(game.hand_len[game.seat]):
        _describe_chances(game, history, critical, slot, cards[slot])
        _describe_touch(game, history, game.hands[game.seat, slot], cards[slot])
        cards[slot].is_oldest_untouched = is_all_touched and cards[slot].n_hints == 0
        is_all_touched &= cards[slot].n_hints > 0
    for index in range(len(hints)):
        kind, receiver, value = move_at(moves, len(moves) - len(hints) + index)
        if game.tokens and hint_mask(game, kind, value) & game.held[receiver]:
            _describe_hint(game, history, critical, (kind, receiver, value), hints[index])


@inlined
def _is_within(cards: int, wanted: int) -> bool:
    return cards & ~wanted == 0


@helper
def _describe_table(game: Record, history: Record, row: Record) -> None:
    seat, n_players = game.seat, game.n_players
    row.tokens, row.has_all_tokens = game.tokens / MAX_TOKENS, game.tokens == MAX_TOKENS
    row.has_no_token, row.has_one_token = game.tokens == 0, game.tokens == 1
    row.has_one_life, row.has_two_lives = game.lives == 1, game.lives == 2
    row.deck_left = 1 - game.n_drawn / game.deck_size
    row.is_last_round, row.is_opening = game.n_drawn == game.deck_size, game.turn < 2 * n_players
    row.score, row.lowest_stack = game.score / (game.n_suits * N_RANKS), 1
    for suit in range(game.n_suits):
        row.lowest_stack = min(row.lowest_stack, game.stacks[suit] / N_RANKS)
        row.highest_stack = max(row.highest_stack, game.stacks[suit] / N_RANKS)
    row.is_hinted, row.is_hint_empty = history.is_hinted[seat], history.is_hint_empty[seat]
    row.last_action[history.last_action[(seat + n_players - 1) % n_players]] = 1
    row.own_last_action[history.last_action[seat]] = 1
    for tally in range(len(row.own_tallies)):
        own, theirs = history.tallies[seat, tally], history.tallies[(seat + 1) % n_players, tally]
        row.own_tallies[tally] = _TALLY * min(own, _MOST_TALLIED)
        row.next_tallies[tally] = _TALLY * min(theirs, _MOST_TALLIED)


@helper
def _describe_others(game: Record, critical: int, row: Record) -> None:
    share = _CARD / (game.n_players - 1)
    for seat in range(game.n_players):
        for slot in range(game.hand_len[seat] if seat != game.seat else 0):
            order = game.hands[seat, slot]
            card, is_touched = card_at(game, order), game.n_hints[order] > 0
            is_sure = _is_within(game.left_open[seat, slot], game.playable)
            row.others_playable += share * (card & game.playable != 0)
            row.others_playable_touched += share * (is_touched and card & game.playable != 0)
            row.others_surely_playable += share * is_sure
            row.others_critical += share * (card & critical != 0)
            row.others_useless += share * (card & game.useless != 0)
            row.others_touched += share * is_touched


@helper
def _describe_chances(game: Record, history: Record, critical: int, slot: int, row: Record) -> None:
    unseen, hand = unseen_by(game, game.seat), game.left_open[game.seat, : game.hand_len[game.seat]]
    row.is_held, row.is_newest, row.slot[slot] = 1, slot == len(hand) - 1, 1
    n_playable, n_deals = exact_odds(unseen, game.playable, hand, slot)
    n_useless = exact_odds(unseen, game.useless, hand, slot)[0]
    row.p_playable, row.p_useless = n_playable / n_deals, n_useless / n_deals
    row.p_critical = exact_odds(unseen, critical, hand, slot)[0] / n_deals
    row.is_surely_playable, row.may_be_playable = n_playable == n_deals, n_playable > 0
    row.is_surely_useless = n_useless == n_deals
    face = game.all_cards & ~history.ruled_out[game.hands[game.seat, slot]]
    row.face_playable = popcount(face & game.playable) / popcount(face)
    row.face_useless = popcount(face & game.useless) / popcount(face)
    row.is_face_playable = _is_within(face, game.playable)
    row.is_face_useless = _is_within(face, game.useless)


@helper
def _describe_touch(game: Record, history: Record, order: int, row: Record) -> None:
    row.age = min((game.turn - history.drawn_at[order]) / game.n_players / 10, 1)
    if game.n_hints[order] == 0:
        return
    row.n_hints = min(game.n_hints[order], 3) / 3
    row.is_colour_told, row.is_rank_told = history.is_told[order, 0], history.is_told[order, 1]
    if row.is_rank_told:
        row.told_rank[game.identity[order] % N_RANKS] = 1
    n_rounds = (game.turn - game.touched_at[order]) // game.n_players
    row.is_touch_fresh, row.touch_recency = n_rounds == 0, 1 / (1 + n_rounds)
    row.touch_share = 1 / history.n_touched_with[order]
    row.is_touch_focus = game.focused_at[order] == game.touched_at[order]
    row.is_touch_oldest = history.is_touch_oldest[order]
    row.is_touch_of_rank = history.is_touch_of_rank[order]
    row.was_touch_news = history.was_touch_news[order]
    row.was_touch_hopeful = history.was_touch_hopeful[order]
    row.is_fresh_and_hopeful = row.is_touch_fresh * row.may_be_playable


@helper
def _describe_hint(
    game: Record, history: Record, critical: int, move: tuple[int, int, int], row: Record
) -> None:
    kind, receiver, value = move
    touched, attribute = hint_mask(game, kind, value), kind - COLOUR_HINT
    row.is_legal, row.is_rank = 1, kind == RANK_HINT
    row.distance = (receiver + game.n_players - game.seat - 1) % game.n_players * _CARD
    row.is_repeat = history.last_hint[receiver] == touched
    if kind == RANK_HINT:
        row.rank[value - 1] = 1
    else:
        row.stack = game.stacks[value] / N_RANKS
    focus = focus_of(game, receiver, touched)
    for slot in range(game.hand_len[receiver]):
        order, before = game.hands[receiver, slot], game.left_open[receiver, slot]
        card, after = card_at(game, order), before & touched
        if not card & touched:
            continue
        is_playable, is_useless = card & game.playable != 0, card & game.useless != 0
        is_critical, is_news = card & critical != 0, not history.is_told[order, attribute]
        is_completed = is_news and history.is_told[order, 1 - attribute]
        if row.n_touched == 0:
            row.is_oldest_playable = is_playable
        if slot == focus:
            row.is_focus_playable = is_playable
        row.is_newest_playable = row.playable_in_slot[slot] = is_playable
        row.news_in_slot[slot] = is_news
        row.n_touched += _CARD
        row.n_news += _CARD * is_news
        row.n_first_touched += _CARD * (game.n_hints[order] == 0)
        row.n_playable += _CARD * is_playable
        row.n_useless += _CARD * is_useless
        row.n_critical += _CARD * is_critical
        row.n_playable_news += _CARD * (is_playable and is_news)
        row.n_useless_news += _CARD * (is_useless and is_news)
        row.n_critical_news += _CARD * (is_critical and is_news)
        row.n_completed += _CARD * is_completed
        row.n_completed_playable += _CARD * (is_completed and is_playable)
        row.n_made_playable += _CARD * _becomes(before, after, game.playable)
        row.n_made_useless += _CARD * _becomes(before, after, game.useless)
        row.n_misleading += _CARD * (not is_playable and after & game.playable != 0)
        is_recent = game.turn - game.touched_at[order] <= game.n_players
        row.n_followed_up += _CARD * (is_news and is_recent)
        suit, rank = game.identity[order] // N_RANKS, game.identity[order] % N_RANKS + 1
        if is_news and not is_useless:
            row.nearness = max(row.nearness, 1 / (rank - game.stacks[suit]))
        if is_playable:
            row.playable_rank = max(row.playable_rank, rank / N_RANKS)
    row.is_single, row.is_all_playable = row.n_touched == _CARD, row.n_playable == row.n_touched


@inlined
def _becomes(before: int, after: int, wanted: int) -> bool:
    return _is_within(after, wanted) and not _is_within(before, wanted)


@kernel
def describe_each(
    states: np.ndarray,
    histories: np.ndarray,
    games: np.ndarray,
    moves: np.ndarray,
    rows: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> None:
    situations, cards, hints = rows
    for row, game in enumerate(games):
        describe(states[game], histories[game], moves, situations[row], cards[row], hints[row])


@kernel
def remember_each(
    states: np.ndarray, histories: np.ndarray, games: np.ndarray, moves: np.ndarray
) -> None:
    """`states` and `moves` have a row for each of `games`."""
    for row, game in enumerate(games):
        kind, target, value = move_at(moves, row)
        remember(states[row], histories[game], kind, target, value)


@kernel
def follow(
    game: Record,
    history: Record,
    numbered: np.ndarray,
    numbers: np.ndarray,
    is_wanted: np.ndarray,
    rows: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> None:
    """Make a dealt game's moves, and fill a row before each one that is wanted."""
    situations, cards, hints = rows
    row = 0
    for turn, number in enumerate(numbers):
        if is_wanted[turn]:
            describe(game, history, numbered[game.seat], situations[row], cards[row], hints[row])
            row += 1
        kind, target, value = move_at(numbered[game.seat], number)
        remember(game, history, kind, target, value)
        step(game, kind, target, value)
