"""A game as hanab.live's JSON, which `hanab_live` reads back."""

import re
from collections import Counter
from itertools import chain
from typing import Any

from msgspec.structs import replace

from cgap.base.errors import CgapError
from cgap.derive.seals import Exported
from cgap.hanabi.game import OPTION_BITS, STANDARD_VARIANT, Game, usual_hand_size
from cgap.hanabi.table import Card, moves_by_order, moves_of
from cgap.hanabi.variants import variant_named
from cgap.ingest.formats.hanab_live import checksum_of
from cgap.ingest.formats.hanab_live_replays import why_site_stops
from cgap.ingest.formats.reader import card_code

_TERMINATED = {"type": 4, "target": 0, "value": 4}


def as_read_back(game: Game) -> Game:
    """Cards that a log never shows are put at the bottom, where they change nothing."""
    cards = Counter(card_code(*card) for card in variant_named(game.variant).cards)
    deck = game.deck + bytes((cards - Counter(game.deck)).elements())
    return replace(game, deck=deck, moves=bytes(chain.from_iterable(moves_by_order(game))))


def for_the_site(game: Game) -> dict[str, Any]:
    """One game as the site's own import takes it."""
    if reason := why_site_stops(as_read_back(game), is_link=False):
        raise CgapError(f"{reason}. An --out that ends in .jsonl takes the game for other uses.")
    written = as_hanab_live(game)
    if isinstance(written["id"], str):
        # The site silently drops a game whose id is not a number.
        written["textId"] = written.pop("id")
    return written


def as_hanab_live(game: Game) -> dict[str, Any]:
    game = as_read_back(game)
    options: dict[str, Any] = {name: True for name, bit in OPTION_BITS.items() if game.rules & bit}
    if game.variant != STANDARD_VARIANT:
        options["variant"] = game.variant
    if game.start_seat:
        options["startingPlayer"] = game.start_seat
    if extra := game.hand_size and game.hand_size - usual_hand_size(len(game.players)):
        name = {1: "oneExtraCard", -1: "oneLessCard"}.get(extra)
        options |= {name: True} if name else {"handSize": game.hand_size}
    actions = [
        {"type": kind, "target": target, "value": value} for kind, target, value in moves_of(game)
    ]
    is_number = re.fullmatch("0|[1-9][0-9]{0,14}", game.source_id)
    # cgap's own keys; the first two are bits by seat. The site needs a name for each seat.
    unnamed = sum(1 << seat for seat, player in enumerate(game.players) if player is None)
    marks: dict[str, Any] = {"unnamedSeats": unnamed, "excludedSeats": game.excluded_seats}
    if isinstance(game, Exported):
        marks |= {"seatKinds": game.kinds, "seal": f"{game.seal:016x}{checksum_of(game)}"}
    return {name: mark for name, mark in marks.items() if mark} | {
        "id": int(game.source_id) if is_number else game.source_id,
        "players": [player or f"Seat {seat}" for seat, player in enumerate(game.players)],
        "options": options,
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in map(Card.of, game.deck)],
        "actions": actions + [_TERMINATED] * game.is_terminated,
    }
