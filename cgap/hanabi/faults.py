"""Say in words why the engine refused a game, and what is most likely wrong with the log."""

from collections import Counter

from cgap.hanabi.game import COLOUR_HINT, DISCARD, MAX_TOKENS, PARTIAL_DECK, PLAY, Game
from cgap.hanabi.kernels import engine
from cgap.hanabi.table import Card, Table, moves_of, table_after
from cgap.hanabi.variants import Variant, variant_named

OUT_OF_STEP = "an earlier action is probably missing or doubled"


def explain_fault(game: Game, fault: int, turn: int, score: int, score_lenient: int) -> str:
    if fault == engine.IMPOSSIBLE_DECK:
        reason = deck_fault(game.deck, variant_named(game.variant), game.rules)
        return f"impossible deck: {reason}"
    if fault == engine.WRONG_SCORE:
        return (
            f"the recorded score is {game.recorded_score}, but the moves give {score} "
            f"(strict) or {score_lenient} (lenient)"
        )
    table, moves = table_after(game, turn), list(moves_of(game))
    reason = move_fault(table, fault, *moves[turn])
    if turn > 0 and moves[turn] == moves[turn - 1]:
        return f"{reason}; it repeats the action before it, so that action is probably doubled"
    if fault == engine.TOUCHES_NOTHING:
        return f"{reason}; if the source allows empty hints, pass --allow-empty-hints"
    if fault == engine.CARD_NOT_HELD:
        return f"{reason}; {_why_not_held(table, moves, turn)}"
    is_out_of_step = fault == engine.NO_TOKEN or moves[turn][1] == table["seat"]
    return (
        f"{reason}; {OUT_OF_STEP}" if is_out_of_step and engine.is_hint(moves[turn][0]) else reason
    )


def move_fault(table: Table, fault: int, kind: int, target: int, value: int) -> str:
    seat = f"seat {table['seat']}"
    verb = "plays" if engine.is_play(kind) else "discards"
    named = f"{'colour' if kind == COLOUR_HINT else 'rank'} {value}"
    receiver = "itself" if target == table["seat"] else f"seat {target}, which is not at the table"
    return {
        engine.UNKNOWN_KIND: f"unknown kind of move {kind}",
        engine.CARD_NOT_HELD: f"{seat} {verb} card {target}, which is not in its hand",
        engine.EMPTY_SLOT: f"{seat} {verb} slot {target}, which holds no card",
        engine.BAD_RECEIVER: f"{seat} hints {receiver}",
        engine.BAD_HINT_VALUE: f"{seat} hints {named}, which {table.variant.name} does not have",
        engine.NO_TOKEN: f"{seat} hints with no token left"
        + ", only a half" * table["has_half_token"],
        engine.SAME_KIND_OF_HINT: f"{seat} hints {named}, but colours and ranks must alternate",
        engine.TOUCHES_NOTHING: f"{seat} hints {named}, which touches no card of seat {target}",
        engine.TOKENS_FULL: f"{seat} discards with all {MAX_TOKENS} tokens in hand",
        engine.UNKNOWN_DRAW: "the game goes on after a draw that the log does not show",
    }[fault]


def _why_not_held(table: Table, moves: list[tuple[int, int, int]], turn: int) -> str:
    kind, target, _ = moves[turn]
    hand_size = max(len(table.orders(seat)) for seat in range(table.n_players))
    if all(card < hand_size for move, card, _ in moves if move in (PLAY, DISCARD)):
        return "the targets look like hand slots, but must be card orders (places in the deck)"
    if kind == PLAY and table.deck_left == 1 and target == table["n_drawn"]:
        return "it is the last card of the deck, which needs the option deckPlays"
    for seat in range(table.n_players):
        if target in table.orders(seat):
            return f"seat {seat} holds it: {OUT_OF_STEP}, or the hand size or first seat differs"
    state = "is not drawn yet" if target >= table["n_drawn"] else "is already played or discarded"
    return f"it {state}: {OUT_OF_STEP}"


def deck_fault(deck: bytes, variant: Variant, rules: int = 0) -> str:
    expected, found = Counter(variant.cards), Counter(map(Card.of, deck))
    if len(deck) != expected.total() and not rules & PARTIAL_DECK:
        return f"it has {len(deck)} cards, and {variant.name} has {expected.total()}"
    for card, copies in found.items():
        if copies > expected[card]:
            return (
                f"it has {copies} of suit {card.suit} rank {card.rank}, "
                f"and {variant.name} has {expected[card]}"
            )
    return "it has too few cards to deal the hands"
