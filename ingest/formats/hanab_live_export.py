"""A game as hanab.live's JSON, which `hanab_live` reads back."""

from collections import Counter
from typing import Any

from cgap.hanabi.game import OPTION_BITS, STANDARD_VARIANT, Game, usual_hand_size
from cgap.hanabi.table import Card, moves_by_order
from cgap.hanabi.variants import variant_named

_TERMINATED = {"type": 4, "target": 0, "value": 4}


def as_hanab_live(game: Game) -> dict[str, Any]:
    options: dict[str, Any] = {name: True for name, bit in OPTION_BITS.items() if game.rules & bit}
    if game.variant != STANDARD_VARIANT:
        options["variant"] = game.variant
    if game.start_seat:
        options["startingPlayer"] = game.start_seat
    if extra := game.hand_size and game.hand_size - usual_hand_size(len(game.players)):
        name = {1: "oneExtraCard", -1: "oneLessCard"}.get(extra)
        options |= {name: True} if name else {"handSize": game.hand_size}
    # Cards that a log never shows are put at the bottom, where they change nothing.
    deck = [Card.of(identity) for identity in game.deck]
    deck += (Counter(variant_named(game.variant).cards) - Counter(deck)).elements()  # type: ignore[arg-type]
    actions = [
        {"type": kind, "target": target, "value": value}
        for kind, target, value in moves_by_order(game)
    ]
    is_number = game.source_id.isdecimal() and str(int(game.source_id)) == game.source_id
    # cgap's own keys, as bits by seat. The site needs a name for each seat, and has no screen.
    unnamed = sum(1 << seat for seat, player in enumerate(game.players) if player is None)
    marks = {"unnamedSeats": unnamed, "excludedSeats": game.excluded_seats}
    return {name: seats for name, seats in marks.items() if seats} | {
        "id": int(game.source_id) if is_number and len(game.source_id) < 16 else game.source_id,
        "players": [player or f"Seat {seat}" for seat, player in enumerate(game.players)],
        "options": options,
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in deck],
        "actions": actions + [_TERMINATED] * game.is_terminated,
    }
