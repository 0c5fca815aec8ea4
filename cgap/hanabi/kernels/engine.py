"""The rules of Hanabi, on card masks. Replay, simulation and the viewer all step this engine.

A card has an *order* (its place in the deck), an *identity* (its suit and rank) and a *bit*
(its place in `Variant.cards`). A variant is only the data that `blank_state` fills in.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from cgap.hanabi.game import (
    ALL_OR_NOTHING,
    CARD_CYCLE,
    COLOUR_HINT,
    DECK_PLAYS,
    DISCARD,
    DISCARD_SLOT,
    EMPTY_HINTS,
    FIRST_START,
    MAX_CARDS,
    MAX_HAND,
    MAX_LIVES,
    MAX_PLAYERS,
    MAX_SUITS,
    MAX_TOKENS,
    N_RANKS,
    PARTIAL_DECK,
    PLAY,
    PLAY_SLOT,
    RANK_HINT,
    SELF_HINTS,
    SPEEDRUN,
    START_RANK,
    UP,
    WAYS,
    identity_of,
    suit_and_rank,
)
from cgap.hanabi.kernels.compiling import Record, helper, inlined, kernel, popcount
from cgap.hanabi.variants import Variant, VariantRule

END_REASONS = ("truncated", "natural", "perfect", "strikeout")
TRUNCATED, NATURAL, PERFECT, STRIKEOUT = range(4)

# What can be wrong with a deal or a move. cgap.hanabi.faults puts each into words.
(
    LEGAL,
    IMPOSSIBLE_DECK,
    UNKNOWN_KIND,
    CARD_NOT_HELD,
    EMPTY_SLOT,
    BAD_RECEIVER,
    BAD_HINT_VALUE,
    NO_TOKEN,
    TOUCHES_NOTHING,
    UNKNOWN_DRAW,
    WRONG_SCORE,
    TOKENS_FULL,
    SAME_KIND_OF_HINT,
) = range(13)

NEVER, UNKNOWN, NO_LAST_TURN = -1000, -1, 30_000
_WAYS = np.array(WAYS)

STATE = np.dtype(
    [
        # The variant.
        ("all_cards", "i8"),
        ("copies_of", "i8", FIRST_START + MAX_SUITS),  # by identity
        ("nth_copies", "i8", 3),  # the first, second and third copy of every identity
        ("touched_by", "i8", (2, MAX_SUITS)),  # by colour hints, by rank hints
        ("start_cards", "i8"),
        ("blind_hints", "i1", 2),  # as bits, the values of hints that are meant to touch nothing
        ("has_other_ways", "?"),  # whether some stack need not go from 1 up
        ("earns_half_tokens", "?"),
        ("is_alternating", "?"),
        ("n_suits", "i8"),
        ("deck_size", "i8"),
        # The table.
        ("rules", "i8"),
        ("n_players", "i8"),
        ("n_known", "i8"),  # how much of the deck the log gives
        ("n_drawn", "i8"),
        ("turn", "i8"),
        ("last_turn", "i8"),
        ("seat", "i8"),
        ("tokens", "i8"),  # whole ones
        ("lives", "i8"),
        ("score", "i8"),
        ("played", "i8"),
        ("discarded", "i8"),  # misplays included
        ("playable", "i8"),
        ("useless", "i8"),  # on the stacks already, or beyond their suit's reach
        ("dispensable", "i8"),  # their stack can get as far in a way that does without them
        ("stacks", "i1", MAX_SUITS),  # how many cards each has
        ("ways", "i1", MAX_SUITS),  # the bits of the WAYS that each stack can still take
        ("has_half_token", "?"),
        ("is_perfect_lost", "?"),
        ("barred_kind", "i1"),  # of hint
        # By seat and slot. The spare slot is for a card played from the deck.
        ("held", "i8", MAX_PLAYERS),
        ("hand_len", "i1", MAX_PLAYERS),
        ("hands", "i1", (MAX_PLAYERS, MAX_HAND + 1)),  # orders
        ("left_open", "i8", (MAX_PLAYERS, MAX_HAND + 1)),  # the cards that hints allow
        # By order.
        ("identity", "i1", MAX_CARDS),
        ("bit", "i1", MAX_CARDS),
        ("n_hints", "i2", MAX_CARDS),
        ("touched_at", "i2", MAX_CARDS),
        ("focused_at", "i2", MAX_CARDS),
    ],
    align=True,
)


@cache
def blank_state(variant: Variant) -> np.ndarray:
    """A one-element array with the variant's masks and an empty table, to copy and deal into."""
    cards = variant.cards

    def mask(test: Callable[..., bool], *args: object) -> int:
        return sum(1 << bit for bit, card in enumerate(cards) if test(*args, *card))

    states = np.zeros(1, STATE)
    state = states[0]
    for bit, (suit, rank) in enumerate(cards):
        state["copies_of"][identity_of(suit, rank)] |= 1 << bit
        state["nth_copies"][bit - cards.index((suit, rank))] |= 1 << bit
    for colour in range(len(variant.hint_colours)):
        state["touched_by"][0, colour] = mask(variant.colour_touches, colour)
        state["blind_hints"][0] |= (VariantRule.COLOUR_BLIND in variant.rules) << colour
    for rank in variant.hint_ranks:
        state["touched_by"][1, rank] = mask(variant.rank_touches, rank)
        state["blind_hints"][1] |= (VariantRule.RANK_BLIND in variant.rules) << rank
    state["all_cards"], state["deck_size"] = (1 << len(cards)) - 1, len(cards)
    state["n_suits"] = len(variant.suits)
    state["start_cards"] = mask(lambda _suit, rank: rank == START_RANK)
    state["has_other_ways"] = set(variant.ways) != {UP}
    state["earns_half_tokens"] = VariantRule.HALF_TOKENS in variant.rules
    state["is_alternating"] = VariantRule.ALTERNATING in variant.rules
    for suit, ways in enumerate(variant.ways):
        state["ways"][suit] = ways
        _review_stack(states.view(np.recarray)[0], suit)
    state["tokens"], state["lives"], state["last_turn"] = MAX_TOKENS, MAX_LIVES, NO_LAST_TURN
    state["identity"] = UNKNOWN
    state["touched_at"] = state["focused_at"] = NEVER
    states.flags.writeable = False
    return states


@kernel
def deal(
    game: Record, deck: np.ndarray, n_players: int, hand_size: int, start_seat: int, rules: int
) -> int:
    """Deal `deck` in blocks into a blank state, and return LEGAL or the fault."""
    game.rules, game.n_players, game.seat, game.n_known = rules, n_players, start_seat, len(deck)
    is_short = len(deck) < (n_players * hand_size if rules & PARTIAL_DECK else game.deck_size)
    if is_short or len(deck) > game.deck_size or n_players * hand_size >= game.deck_size:
        return IMPOSSIBLE_DECK
    taken = 0
    for order, identity in enumerate(deck):
        free = game.copies_of[identity] & ~taken if identity < len(game.copies_of) else 0
        if not free:
            return IMPOSSIBLE_DECK
        card = free & -free
        taken |= card
        game.identity[order], game.bit[order] = identity, popcount(card - 1)
    for seat in range(n_players):
        for _ in range(hand_size):
            _draw(game, seat)
    return LEGAL


@inlined
def _index(number: int) -> int:
    """The same small number, in a form that the compiler knows not to be negative."""
    return number & 127


@inlined
def card_at(game: Record, order: int) -> int:
    return 1 << game.bit[_index(order)]


@kernel
def unseen_by(game: Record, seat: int) -> int:
    """The cards in the deck or in this seat's hand, worked out from what the seat can see."""
    seen: int = game.played | game.discarded
    for other in range(game.n_players):
        if other != seat:
            seen |= game.held[other]
    return game.all_cards & ~seen


@kernel
def hint_mask(game: Record, kind: int, value: int) -> int:
    """The cards that a hint would touch; 0 if the variant has no such hint."""
    return game.touched_by[kind - COLOUR_HINT, value] if value < MAX_SUITS else 0


@inlined
def is_hint(kind: int) -> bool:
    return COLOUR_HINT <= kind <= RANK_HINT


@inlined
def is_play(kind: int) -> bool:
    return kind in (PLAY, PLAY_SLOT)


@kernel
def slot_of(game: Record, kind: int, target: int) -> int:
    """The slot that a play or discard names: one past the hand for a deck play, -1 for none."""
    n_held: int = game.hand_len[game.seat]
    if kind >= PLAY_SLOT:
        return target if target < n_held else -1
    found = -1
    for slot in range(n_held):
        found = slot if game.hands[game.seat, slot] == target else found
    is_last_card = target == game.n_drawn == game.deck_size - 1
    return n_held if kind == PLAY and game.rules & DECK_PLAYS and is_last_card else found


@kernel
def order_in(game: Record, slot: int) -> int:
    """The order of the mover's card in `slot`, or of the deck's top card past the hand."""
    return game.hands[game.seat, slot] if slot < game.hand_len[game.seat] else game.n_drawn


@kernel
def focus_of(game: Record, receiver: int, touched: int) -> int:
    """The newest slot a hint would touch for the first time, else the newest it would touch."""
    newest = newest_fresh = -1
    for slot in range(game.hand_len[receiver]):
        order = _index(game.hands[receiver, slot])
        is_touched = card_at(game, order) & touched != 0
        newest = slot if is_touched else newest
        newest_fresh = slot if is_touched & (game.n_hints[order] == 0) else newest_fresh
    return newest_fresh if newest_fresh >= 0 else newest


@kernel
def critical_cards(game: Record) -> int:
    """The cards whose loss would lower the score that their suit can still reach."""
    critical: int = game.start_cards
    for identity in range(game.n_suits * N_RANKS):
        left = game.copies_of[identity] & ~game.discarded
        critical |= left if popcount(left) == 1 else 0
    return critical & ~game.useless & ~game.dispensable


@kernel
def is_over(game: Record) -> bool:
    """Whether no move can follow. hanab.live's early ends are not included: logs run past them."""
    return game.lives == 0 or game.score == game.n_suits * N_RANKS or game.turn > game.last_turn


@inlined
def _fault(game: Record, kind: int, target: int, value: int, rules: int) -> int:
    """Why a move cannot be made at all, under the options `rules`."""
    if game.n_drawn > game.n_known:
        return UNKNOWN_DRAW
    if kind > DISCARD_SLOT:
        return UNKNOWN_KIND
    if not is_hint(kind):
        slot = slot_of(game, kind, target)
        if slot < 0:
            return CARD_NOT_HELD if kind <= DISCARD else EMPTY_SLOT
        return UNKNOWN_DRAW if order_in(game, slot) >= game.n_known else LEGAL
    touched = hint_mask(game, kind, value)
    if target >= game.n_players or (target == game.seat and not rules & SELF_HINTS):
        return BAD_RECEIVER
    if touched & game.held[target] and game.tokens and kind != game.barred_kind:
        return LEGAL
    return _odd_hint_fault(game, kind, value, rules)


@inlined
def _odd_hint_fault(game: Record, kind: int, value: int, rules: int) -> int:
    is_blind = value < MAX_SUITS and game.blind_hints[kind - COLOUR_HINT] >> value & 1 != 0
    if not is_blind and not hint_mask(game, kind, value):
        return BAD_HINT_VALUE
    if game.tokens == 0:
        return NO_TOKEN
    if kind == game.barred_kind:
        return SAME_KIND_OF_HINT
    return LEGAL if is_blind or rules & EMPTY_HINTS else TOUCHES_NOTHING


@inlined
def standard_fault(game: Record, kind: int, target: int, value: int) -> int:
    """The definition of a legal move: LEGAL, or what the standard rules have against it."""
    fault = _fault(game, kind, target, value, 0)
    is_discard = not is_hint(kind) and not is_play(kind)
    return TOKENS_FULL if fault == LEGAL and is_discard and game.tokens == MAX_TOKENS else fault


@kernel
def mark_legal(game: Record, moves: np.ndarray, is_legal: np.ndarray) -> None:
    """For each row of `moves`, whether it is legal."""
    for index in range(len(moves)):
        kind, target, value = move_at(moves, index)
        is_legal[index] = standard_fault(game, kind, target, value) == LEGAL


@inlined
def move_at(moves: np.ndarray, index: int) -> tuple[int, int, int]:
    return np.int64(moves[index, 0]), np.int64(moves[index, 1]), np.int64(moves[index, 2])  # type: ignore[return-value]


@kernel
def step(game: Record, kind: int, target: int, value: int) -> int:
    """Make a move and return LEGAL, or return the fault and change nothing.

    Beyond the legal moves it takes what the game's options allow, and a discard at 8 tokens, which
    several programs allow with no word of it in their logs.
    """
    fault = _fault(game, kind, target, value, game.rules)
    if fault != LEGAL:
        return fault
    if is_hint(kind):
        _give_hint(game, target, hint_mask(game, kind, value))
        game.barred_kind = kind * game.is_alternating
    else:
        _spend_card(game, slot_of(game, kind, target), is_play(kind))
    game.turn += 1
    game.seat = game.seat + 1 if game.seat + 1 < game.n_players else 0
    return LEGAL


@inlined
def _give_hint(game: Record, receiver: int, touched: int) -> None:
    game.tokens -= 1
    focus = focus_of(game, receiver, touched)
    if focus >= 0:
        game.focused_at[game.hands[receiver, focus]] = game.turn
    for slot in range(game.hand_len[receiver]):
        order = _index(game.hands[receiver, slot])
        is_touched = card_at(game, order) & touched != 0
        game.left_open[receiver, slot] &= touched if is_touched else ~touched
        game.n_hints[order] += is_touched
        game.touched_at[order] = game.turn if is_touched else game.touched_at[order]
    if game.rules & CARD_CYCLE:
        _cycle_oldest_untouched(game, game.seat)


@helper
def _cycle_oldest_untouched(game: Record, seat: int) -> None:
    for slot in range(game.hand_len[seat]):
        order, left_open = game.hands[seat, slot], game.left_open[seat, slot]
        if game.n_hints[order] == 0:
            _take(game, seat, slot)
            _append(game, seat, order, left_open)
            return


@inlined
def _spend_card(game: Record, slot: int, is_played: bool) -> None:
    seat, slot = _index(game.seat), _index(slot)
    if slot == game.hand_len[seat]:
        # A deck play is a draw whose card is played at once; the deck is then empty.
        _draw(game, seat)
    order = _index(game.hands[seat, slot])
    card, identity = card_at(game, order), _index(game.identity[order])
    _take(game, seat, slot)
    if is_played and card & game.playable:
        game.played |= card
        game.score += 1
        _earn_token(game, _stack(game, identity))
    else:
        game.discarded |= card
        game.lives -= is_played
        _earn_token(game, not is_played)
        if not game.copies_of[identity] & ~game.discarded:
            _lose(game, identity)
    if game.n_drawn < game.deck_size:
        _draw(game, seat)


@inlined
def _earn_token(game: Record, is_earned: bool) -> None:
    if game.earns_half_tokens and is_earned and game.tokens < MAX_TOKENS:
        is_earned, game.has_half_token = game.has_half_token, not game.has_half_token
    game.tokens = min(game.tokens + is_earned, MAX_TOKENS)


@inlined
def _stack(game: Record, identity: int) -> bool:
    """Put a playable card on its stack, and return whether that finishes it."""
    if game.has_other_ways:
        return _stack_any_way(game, identity)
    suit = identity // N_RANKS
    game.stacks[suit] += 1
    is_five: bool = game.stacks[suit] == N_RANKS
    game.useless |= game.copies_of[identity]
    game.playable &= ~game.copies_of[identity]
    game.playable |= 0 if is_five else game.copies_of[identity + 1]
    return is_five


@helper
def _stack_any_way(game: Record, identity: int) -> bool:
    suit, rank = suit_and_rank(identity)
    for way in range(len(_WAYS)):
        if _WAYS[way, game.stacks[suit]] != rank:
            game.ways[suit] &= ~(1 << way)
    game.stacks[suit] += 1
    _review_stack(game, suit)
    return game.stacks[suit] == N_RANKS


@inlined
def _lose(game: Record, identity: int) -> None:
    """Every copy of an identity is discarded."""
    if game.has_other_ways:
        _review_stack(game, suit_and_rank(identity)[0])
        return
    game.is_perfect_lost = True
    for beyond_reach in range(identity, (identity // N_RANKS + 1) * N_RANKS):
        game.useless |= game.copies_of[beyond_reach]


@helper
def _review_stack(game: Record, suit: int) -> None:
    """Work out a suit's masks afresh. Where all stacks go up, `_stack` and `_lose` are quicker."""
    height = game.stacks[suit]
    playable = useful = needed = 0
    best = -1
    for way in range(len(_WAYS)):
        if not game.ways[suit] >> way & 1:
            continue
        reach, on_the_way = height, 0
        for place in range(height, N_RANKS):
            copies = game.copies_of[identity_of(suit, _WAYS[way, place])]
            playable |= copies if place == height else 0
            if not copies & ~game.discarded:
                break
            reach, on_the_way = place + 1, on_the_way | copies
        useful |= on_the_way
        if reach >= best:
            best, needed = reach, on_the_way if reach > best else needed & on_the_way
    cards = game.copies_of[identity_of(suit, START_RANK)]
    for rank in range(1, N_RANKS + 1):
        cards |= game.copies_of[identity_of(suit, rank)]
    game.playable = game.playable & ~cards | playable
    game.useless = game.useless & ~cards | cards & ~useful
    game.dispensable = game.dispensable & ~cards | useful & ~needed
    game.is_perfect_lost |= best < N_RANKS


@inlined
def _draw(game: Record, seat: int) -> None:
    _append(game, seat, game.n_drawn, game.all_cards)
    game.n_drawn += 1
    if game.n_drawn == game.deck_size and not game.rules & ALL_OR_NOTHING:
        game.last_turn = game.turn + game.n_players


@inlined
def _append(game: Record, seat: int, order: int, left_open: int) -> None:
    slot = _index(game.hand_len[seat])
    game.hands[seat, slot], game.left_open[seat, slot] = order, left_open
    game.hand_len[seat] += 1
    game.held[seat] |= card_at(game, order) if order < game.n_known else 0


@inlined
def _take(game: Record, seat: int, slot: int) -> None:
    game.held[seat] &= ~card_at(game, game.hands[seat, slot])
    game.hand_len[seat] -= 1
    # A fixed count of steps runs faster than one that depends on the slot.
    for place in range(MAX_HAND):
        source = place + (place >= slot)
        game.hands[seat, place] = game.hands[seat, source]
        game.left_open[seat, place] = game.left_open[seat, source]


@kernel
def ending(game: Record, is_terminated: bool) -> tuple[int, int]:
    """The end reason and strict score of a game whose log stops in this state."""
    if game.lives == 0:
        return STRIKEOUT, 0
    if game.score == game.n_suits * N_RANKS:
        return PERFECT, game.score
    is_failed = game.rules & (SPEEDRUN | ALL_OR_NOTHING) != 0 and game.is_perfect_lost
    if is_over(game):
        return NATURAL, 0 if is_failed else game.score
    if is_terminated:
        return TRUNCATED, game.score
    if is_failed:
        return NATURAL, 0
    if game.rules & ALL_OR_NOTHING:
        is_stuck = game.hand_len[game.seat] == 0 and game.tokens == 0
        return (NATURAL, 0) if is_stuck else (TRUNCATED, game.score)
    is_spent = game.n_drawn == game.deck_size or not game.playable & ~game.discarded
    return NATURAL if is_spent else TRUNCATED, game.score
