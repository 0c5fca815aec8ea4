"""Replay logs, and describe whole hands: after a player's hints, and before its moves."""

import numpy as np

from cgap.hanabi.conventions.conditions import FEW, MANY
from cgap.hanabi.conventions.conditions import Condition as C
from cgap.hanabi.game import COLOUR_HINT, MAX_CARDS, MAX_SUITS, RANK_HINT
from cgap.hanabi.kernels.compiling import Record, helper, inlined, kernel, popcount
from cgap.hanabi.kernels.engine import (
    LEGAL,
    card_at,
    critical_cards,
    deal,
    hint_mask,
    is_hint,
    is_play,
    move_at,
    order_in,
    slot_of,
    step,
    unseen_by,
)
from cgap.hanabi.kernels.posterior import joint_chance

# When a hand is described. A decoy is a hint drawn at random, in place of the one that was given.
AFTER_HINT, BEFORE_MOVE, AFTER_DECOY = range(3)
NONE = -1

CARD_ROW = np.dtype(
    [
        ("conditions", "i8"),
        *((f"p_{name}", "f8") for name in ("playable", "critical", "useless", "both")),
        ("game", "i4"),
        # `played_at` is the turn on which the card is played, if it ever is.
        *((name, "i2") for name in ("turn", "played_at")),
        *((name, "i1") for name in ("seat", "holder", "slot", "order", "identity")),
        *((f"is_{name}", "?") for name in ("playable", "critical", "useless")),
        *((f"is_{name}", "?") for name in ("played", "discarded")),
    ],
    align=True,
)
HINT = np.dtype(
    [
        (name, "i8")
        # `earlier_*` are the cards that hints of that kind had touched before this one.
        for name in ("turn", "conditions", "sender", "receiver", "earlier_colour", "earlier_rank")
    ]
)


@kernel
def describe_hands(
    logs: np.ndarray,
    decks: np.ndarray,
    moves: np.ndarray,
    blanks: np.ndarray,
    n_turns: np.ndarray,
    seats: np.ndarray,
    moment: int,
    rows: np.ndarray,
) -> int:
    """Fill `rows`, a hand at a time and oldest card first, and return how many there are.

    seats: for each log, bit s is set if the hints or moves of seat s are wanted.
    """
    np.random.seed(0)  # numba's own generator, not numpy's
    states, n_rows = np.empty(2, blanks.dtype), 0
    game = states[0]
    played_at = np.empty(MAX_CARDS, np.int64)
    for index in range(len(logs)):
        log, first_row = logs[index], n_rows
        states[0] = blanks[log.variant]
        n_players, size = np.int64(log.n_players), np.int64(log.hand_size)
        deck = decks[log.deck_start : log.deck_end]
        deal(game, deck, n_players, size, np.int64(log.start_seat), np.int64(log.rules))  # type: ignore[arg-type]
        played_at[:] = NONE
        # For each seat, the hint that it will respond to. Then a "no hint" entry, and the latest.
        hints = np.zeros(n_players + 2, HINT)
        unhinted, latest = hints[n_players], hints[n_players + 1]
        unhinted.turn = unhinted.receiver = NONE
        for holder in range(n_players):
            hints[holder] = unhinted
        for turn in range(n_turns[index]):
            kind, target, value = move_at(moves, log.moves_start + turn)
            seat, first = game.seat, n_rows
            is_wanted = seats[index] >> seat & 1
            if is_wanted and moment == BEFORE_MOVE:
                hint = hints[seat] if hints[seat].turn != NONE else unhinted
                n_rows += _describe_hand(rows[n_rows:], game, seat, hint)
                slot = NONE if is_hint(kind) else slot_of(game, kind, target)
                if 0 <= slot < game.hand_len[seat]:
                    rows[first + slot].is_played = is_play(kind)
                    rows[first + slot].is_discarded = not is_play(kind)
            elif is_wanted and is_hint(kind):
                given = kind, target, value
                given = _decoy(states, given) if moment == AFTER_DECOY else given
                states[1] = states[0]
                _give(states[1], latest, unhinted, given)
                for holder in range(n_players):
                    if holder != seat:
                        n_rows += _describe_hand(rows[n_rows:], states[1], holder, latest)
            for row in rows[first:n_rows]:
                row.game, row.turn, row.seat = index, turn, seat
            if is_hint(kind):
                touched = _give(game, latest, unhinted, (kind, target, value))
                unhinted.earlier_colour |= touched if kind == COLOUR_HINT else 0
                unhinted.earlier_rank |= touched if kind == RANK_HINT else 0
                for holder in range(n_players):
                    # A hint to the holder outweighs any later one to someone else.
                    if holder == target or hints[holder].receiver != holder:
                        hints[holder] = latest
            else:
                if is_play(kind):
                    played_at[order_in(game, slot_of(game, kind, target))] = turn
                step(game, kind, target, value)
            hints[seat] = unhinted
        for row in rows[first_row:n_rows]:
            row.played_at = played_at[row.order]
    return n_rows


@inlined
def _bit(condition: C, is_met: bool, offset: int = 0) -> int:
    return (1 << condition.value + offset) if is_met else 0


@kernel
def _decoy(states: np.ndarray, given: tuple[int, int, int]) -> tuple[int, int, int]:
    """One of the hints that the engine takes in `states[0]`, each as likely as any other."""
    chosen, n_seen = given, 0
    for receiver in range(states[0].n_players):
        for kind in (COLOUR_HINT, RANK_HINT):
            for value in range(MAX_SUITS):
                states[1] = states[0]
                if receiver != states[0].seat and step(states[1], kind, receiver, value) == LEGAL:
                    n_seen += 1
                    if np.random.random() * n_seen < 1:
                        chosen = kind, receiver, value
    return chosen


@helper
def _give(game: Record, hint: Record, before: Record, move: tuple[int, int, int]) -> int:
    """Give a hint, describe it in `hint`, and return the cards that it touches."""
    kind, receiver, value = move
    hint.turn, hint.sender, hint.receiver = game.turn, game.seat, receiver
    hint.earlier_colour, hint.earlier_rank = before.earlier_colour, before.earlier_rank
    touched: int = hint_mask(game, kind, value) & game.held[receiver]
    fresh = touched & ~(before.earlier_colour | before.earlier_rank)
    is_colour = kind == COLOUR_HINT
    hint.conditions = (
        _bit(C.COLOUR, is_colour)
        | _bit(C.RANK, not is_colour)
        | _bit(C.COLOUR_0, is_colour, value)
        | _bit(C.RANK_1, not is_colour, value - 1)
        | _bit(C.TOUCHES_ONE, popcount(touched) == 1)
        | _bit(C.TOUCHES_SEVERAL, popcount(touched) > 1)
        | _bit(C.TOUCHES_NO_FRESH, fresh == 0)
    )
    step(game, kind, receiver, value)
    return touched


@inlined
def _is_newest(slots: int, slot: int) -> bool:
    return slots >> slot == 1


@inlined
def _is_oldest(slots: int, slot: int) -> bool:
    return slots & -slots == 1 << slot


@helper
def _describe_hand(rows: np.ndarray, game: Record, holder: int, hint: Record) -> int:
    n_held: int = game.hand_len[holder]
    is_hinted, is_receiver = hint.turn != NONE, hint.receiver == holder
    shared = (
        hint.conditions
        | _bit(C.TO_HOLDER, is_receiver)
        | _bit(C.TO_OTHER, is_hinted and not is_receiver)
        | _bit(C.HOLDER_IS_NEXT, is_hinted and (hint.sender + 1) % game.n_players == holder)
        | _bit(C.NO_TOKENS, game.tokens == 0)
        | _bit(C.FEW_TOKENS, game.tokens <= FEW)
        | _bit(C.MANY_TOKENS, game.tokens >= MANY)
    )
    # Sets of slots.
    touched = earlier = 0
    for slot in range(n_held):
        order = game.hands[holder, slot]
        touched |= (game.touched_at[order] == hint.turn) << slot
        earlier |= (card_at(game, order) & (hint.earlier_colour | hint.earlier_rank) != 0) << slot
    whole = (1 << n_held) - 1
    fresh, never = touched & ~earlier, whole & ~touched & ~earlier
    missed = whole & ~touched if is_receiver else 0

    unseen, critical = unseen_by(game, holder), critical_cards(game)
    hand = game.left_open[holder][:n_held]
    for slot in range(n_held):
        row, order, own = rows[slot], game.hands[holder, slot], 1 << slot
        card, n_newer = card_at(game, order), n_held - 1 - slot
        row.holder, row.slot, row.order, row.identity = holder, slot, order, game.identity[order]
        row.p_playable = joint_chance(unseen, game.playable, hand, slot)
        row.p_critical = joint_chance(unseen, critical, hand, slot)
        row.p_useless = joint_chance(unseen, game.useless, hand, slot)
        row.p_both = joint_chance(unseen, game.playable & critical, hand, slot)
        row.is_playable, row.is_critical = card & game.playable != 0, card & critical != 0
        row.is_useless = card & game.useless != 0
        row.conditions = (
            shared
            | _bit(C.TOUCHED, touched & own != 0)
            | _bit(C.FRESH, fresh & own != 0)
            | _bit(C.FOCUS, game.focused_at[order] == hint.turn)
            | _bit(C.NEWEST_FRESH, _is_newest(fresh, slot))
            | _bit(C.ONLY_TOUCHED, touched == own)
            | _bit(C.NEWEST_TOUCHED, _is_newest(touched, slot))
            | _bit(C.OLDEST_TOUCHED, _is_oldest(touched, slot))
            | _bit(C.OLDEST_FRESH, _is_oldest(fresh, slot))
            | _bit(C.NEWEST, n_newer < 3, n_newer)
            | _bit(C.OLDEST, slot < 3, slot)
            | _bit(C.NEVER_TOUCHED, never & own != 0)
            | _bit(C.NEWEST_NEVER_TOUCHED, _is_newest(never, slot))
            | _bit(C.OLDEST_NEVER_TOUCHED, _is_oldest(never, slot))
            | _bit(C.TOUCHED_CHOP, touched & own != 0 and _is_oldest(whole & ~earlier, slot))
            | _bit(C.TOUCHED_EARLIER, earlier & own != 0)
            | _bit(C.EARLIER_COLOUR, card & hint.earlier_colour != 0)
            | _bit(C.EARLIER_RANK, card & hint.earlier_rank != 0)
            | _bit(C.MISSED, missed & own != 0)
            | _bit(C.NEWEST_MISSED, _is_newest(missed, slot))
            | _bit(C.OLDEST_MISSED, _is_oldest(missed, slot))
            | _bit(C.NOT_FOCUS, is_receiver and game.focused_at[order] != hint.turn)
        )
    return n_held
