"""Replay batches of logs: first to check them, then to describe each play, hint and discard."""

import numpy as np

from cgap.hanabi.game import COLOUR_HINT, suit_and_rank
from cgap.hanabi.kernels.compiling import Record, helper, inlined, kernel, popcount
from cgap.hanabi.kernels.engine import (
    LEGAL,
    TRUNCATED,
    WRONG_SCORE,
    card_at,
    critical_cards,
    deal,
    ending,
    focus_of,
    hint_mask,
    is_hint,
    is_over,
    is_play,
    move_at,
    order_in,
    slot_of,
    step,
    unseen_by,
)
from cgap.hanabi.kernels.posterior import joint_chance

CUES = ("focus", "just_touched", "touched_earlier", "newest_untouched", "other_untouched")
FOCUS, JUST_TOUCHED, TOUCHED_EARLIER, NEWEST_UNTOUCHED, OTHER_UNTOUCHED = range(len(CUES))
ACTIONS = ("play", "discard", "hint")
PLAYED, DISCARDED, HINTED = range(len(ACTIONS))
# Stands for NULL in integer fields.
MISSING = -1


def _row(ints: str, masks: str = "", floats: str = "", flags: str = "") -> np.dtype:
    groups = ((masks, "i8"), (floats, "f8"), (ints, "i4"), (flags, "i1"))
    return np.dtype([(name, kind) for names, kind in groups for name in names.split()], align=True)


LOG = _row(
    "variant n_players hand_size start_seat rules recorded_score",
    masks="deck_start deck_end moves_start moves_end",
    flags="is_terminated",
)
OUTCOME = _row("fault n_turns n_plays n_hints n_discards end_reason score score_lenient")
_EVENT = "game turn seat lives tokens deck_left"
PLAY_ROW = _row(
    f"{_EVENT} slot suit rank n_hints n_slots cue",
    masks="unseen playable",
    flags="has_half_token is_loss is_deck_play",
)
HINT_ROW = _row(
    f"{_EVENT} receiver hint_value n_touched n_playable focus_slot next_action",
    floats="disambiguation disambiguation_touched p_focus_unplayable",
    flags="has_half_token is_colour is_focus_unplayable is_next_loss",
)
DISCARD_ROW = _row(
    f"{_EVENT} slot suit rank n_hints", floats="p_critical", flags="has_half_token is_critical"
)


@inlined
def _start(state: np.ndarray, blanks: np.ndarray, log: Record, decks: np.ndarray) -> int:
    state[0] = blanks[log.variant]
    deck = decks[log.deck_start : log.deck_end]
    n_players, hand_size = np.int64(log.n_players), np.int64(log.hand_size)
    return deal(state[0], deck, n_players, hand_size, np.int64(log.start_seat), np.int64(log.rules))  # type: ignore[arg-type]


@kernel
def check_logs(
    logs: np.ndarray,
    decks: np.ndarray,
    moves: np.ndarray,
    blanks: np.ndarray,
    state: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    """Fill each log's zeroed OUTCOME. After a fault, `n_turns` is the turn that has it.

    blanks: one blank state per variant in the batch.
    state:  room for one state.
    """
    game = state[0]
    for index in range(len(logs)):
        log, outcome = logs[index], outcomes[index]
        fault = _start(state, blanks, log, decks)
        for place in range(log.moves_start, log.moves_end):
            if fault != LEGAL or is_over(game):
                break
            kind, target, value = move_at(moves, place)
            fault = step(game, kind, target, value)
            outcome.n_plays += is_play(kind)
            outcome.n_hints += is_hint(kind)
        outcome.n_turns, outcome.score_lenient = game.turn, game.score
        outcome.n_discards = game.turn - outcome.n_plays - outcome.n_hints
        outcome.end_reason, outcome.score = ending(game, log.is_terminated != 0)
        is_wrong_score = fault == LEGAL and not _is_reconciled(log, outcome)
        outcome.fault = WRONG_SCORE if is_wrong_score else fault


@inlined
def _is_reconciled(log: Record, outcome: Record) -> bool:
    recorded = log.recorded_score
    if recorded == 0 and (outcome.end_reason == TRUNCATED or log.is_terminated):
        return True
    return recorded in (np.int32(MISSING), outcome.score, outcome.score_lenient)


@kernel
def record_logs(
    logs: np.ndarray,
    decks: np.ndarray,
    moves: np.ndarray,
    blanks: np.ndarray,
    state: np.ndarray,
    outcomes: np.ndarray,
    plays: np.ndarray,
    hands: np.ndarray,
    hints: np.ndarray,
    discards: np.ndarray,
) -> None:
    """Fill one row per move of logs that `check_logs` passed. `hands` takes each play's masks."""
    game = state[0]
    n_plays = n_masks = n_hints = n_discards = 0
    for index in range(len(logs)):
        _start(state, blanks, logs[index], decks)
        first_hint = n_hints
        for turn in range(outcomes[index].n_turns):
            kind, target, value = move_at(moves, logs[index].moves_start + turn)
            seat = game.seat
            if is_hint(kind):
                row = hints[n_hints]
                _describe_turn(row, game, index)
                _describe_and_give_hint(row, game, kind, target, value)
                action, is_loss = HINTED, MISSING
            elif is_play(kind):
                row_of_play = plays[n_plays]
                _describe_turn(row_of_play, game, index)
                _describe_play(row_of_play, hands[n_masks:], game, slot_of(game, kind, target))
                n_plays, n_masks = n_plays + 1, n_masks + row_of_play.n_slots
                action, is_loss = PLAYED, row_of_play.is_loss
            else:
                _describe_turn(discards[n_discards], game, index)
                _describe_discard(discards[n_discards], game, slot_of(game, kind, target))
                n_discards += 1
                action, is_loss = DISCARDED, MISSING
            for earlier in range(max(first_hint, n_hints - game.n_players), n_hints):
                if hints[earlier].receiver == seat and hints[earlier].next_action == MISSING:
                    hints[earlier].next_action, hints[earlier].is_next_loss = action, is_loss
            if is_hint(kind):
                n_hints += 1
            else:
                step(game, kind, target, value)


@inlined
def _describe_turn(row: Record, game: Record, index: int) -> None:
    row.game, row.turn, row.seat = index, game.turn, game.seat
    row.lives, row.tokens, row.deck_left = game.lives, game.tokens, game.deck_size - game.n_drawn
    row.has_half_token = game.has_half_token


@inlined
def _describe_card(row: Record, game: Record, slot: int) -> int:
    order = order_in(game, slot)
    row.slot, row.n_hints = slot, game.n_hints[order]
    row.suit, row.rank = suit_and_rank(game.identity[order])
    return order


@helper
def _describe_play(row: Record, hand: np.ndarray, game: Record, slot: int) -> None:
    order = _describe_card(row, game, slot)
    n_held = game.hand_len[game.seat]
    row.is_deck_play = slot == n_held
    row.n_slots = n_held + row.is_deck_play
    for place in range(row.n_slots):
        hand[place] = game.left_open[game.seat, place] if place < n_held else game.all_cards
    row.unseen, row.playable = unseen_by(game, game.seat), game.playable
    row.is_loss = not card_at(game, order) & game.playable
    row.cue = _cue(game, order)


@inlined
def _cue(game: Record, order: int) -> int:
    """An index into CUES. `known_safe` needs the posterior, and is put over these later."""
    previous_turn = game.turn - game.n_players
    if game.focused_at[order] > previous_turn:
        return FOCUS
    if game.n_hints[order]:
        return JUST_TOUCHED if game.touched_at[order] > previous_turn else TOUCHED_EARLIER
    newest_untouched = -1
    for slot in range(game.hand_len[game.seat]):
        held = game.hands[game.seat, slot]
        newest_untouched = held if game.n_hints[held] == 0 else newest_untouched
    return NEWEST_UNTOUCHED if order == newest_untouched else OTHER_UNTOUCHED


@helper
def _chance(game: Record, seat: int, wanted: int, slot: int) -> float:
    hand = game.left_open[seat][: game.hand_len[seat]]
    return joint_chance(unseen_by(game, seat), wanted, hand, slot)


@helper
def _describe_discard(row: Record, game: Record, slot: int) -> None:
    order, critical = _describe_card(row, game, slot), critical_cards(game)
    row.p_critical = _chance(game, game.seat, critical, slot)
    row.is_critical = card_at(game, order) & critical != 0


@inlined
def _count_identities(game: Record, cards: int) -> int:
    # Copies of an identity are neighbouring bits: fold them all onto the first.
    nth = game.nth_copies
    return popcount(cards & nth[0] | (cards & nth[1]) >> 1 | (cards & nth[2]) >> 2)


@inlined
def _count_candidates(game: Record, seat: int, touched: int) -> tuple[int, int]:
    """The identities still possible, summed over the hand and over its `touched` cards."""
    unseen = unseen_by(game, seat)
    in_hand = in_touched = 0
    for slot in range(game.hand_len[seat]):
        count = _count_identities(game, game.left_open[seat, slot] & unseen)
        in_hand += count
        in_touched += count if card_at(game, game.hands[seat, slot]) & touched else 0
    return in_hand, in_touched


@helper
def _describe_and_give_hint(
    row: Record, game: Record, kind: int, receiver: int, value: int
) -> None:
    touched = hint_mask(game, kind, value) & game.held[receiver]
    row.receiver, row.is_colour, row.hint_value = receiver, kind == COLOUR_HINT, value
    row.n_touched, row.n_playable = popcount(touched), popcount(touched & game.playable)
    row.next_action = row.is_next_loss = row.is_focus_unplayable = MISSING
    row.focus_slot = focus = focus_of(game, receiver, touched)
    hand_before, touched_before = _count_candidates(game, receiver, touched)
    step(game, kind, receiver, value)
    hand_after, touched_after = _count_candidates(game, receiver, touched)
    row.disambiguation = (hand_before - hand_after) / hand_before
    row.disambiguation_touched = (touched_before - touched_after) / touched_before
    row.p_focus_unplayable = np.nan
    if focus >= 0:
        row.p_focus_unplayable = _chance(game, receiver, ~game.playable, focus)
        row.is_focus_unplayable = not card_at(game, game.hands[receiver, focus]) & game.playable
