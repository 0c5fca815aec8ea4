"""A game as hanab.live's JSON: for cgap to read back, or for the site to import."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from msgspec.structs import replace

from cgap.derive.export_ids import Exported
from cgap.hanabi.game import (
    COLOUR_HINT,
    DISCARD,
    MOVE_BYTES,
    OPTION_BITS,
    PARTIAL_DECK,
    PLAY,
    SELF_HINTS,
    STANDARD_VARIANT,
    Game,
    usual_hand_size,
)
from cgap.hanabi.table import Card, moves_by_order, moves_of
from cgap.hanabi.variants import variant_named
from cgap.ingest.formats.hanab_live import checksum_of
from cgap.ingest.formats.hanab_live_decks import ADDED_CARD, n_dealt, unlisted_cards

# What the site's import asks of a player's name. The length is in bytes.
_LONGEST_NAME, _NOT_IN_NAMES = 15, re.compile(r"""[`~!@#$%^&*()=+\[\]{}\\|;:'",<>/?]""")
_TERMINATED = {"type": 4, "target": 0, "value": 4}
_TERMINATED_ON_SITE = {"type": "gameOver", "endCondition": "terminatedByPlayer", "playerIndex": 0}


def _as_read_back(game: Game) -> Game:
    """The game as cgap will read it from an export: moves name cards by order, not by slot."""
    game = replace(game, moves=bytes(chain.from_iterable(moves_by_order(game))))
    # Moves past the game's end are gone, and so is what was noted of them.
    n_moves = len(game.moves) // MOVE_BYTES
    game.fallback_turns = [turn for turn in game.fallback_turns or () if turn < n_moves] or None
    game.move_seconds = game.move_seconds and game.move_seconds[:n_moves]
    if game.rules & PARTIAL_DECK and unlisted_cards(game):
        game.deck = game.deck[: n_dealt(game)]
    return game


def exported_forms(game: Game) -> list[Game]:
    """Each form in which an export may hold the game. Some have the unlisted cards too."""
    game = _as_read_back(game)
    whole = replace(game, deck=game.deck + unlisted_cards(game))
    return [game, whole, _as_seated_on_site(game, _names(game))]


def for_the_site(game: Game, names: Sequence[str] = ()) -> dict[str, Any]:
    """One game that the site replays, with no key or name that its import would refuse."""
    game = _as_seated_on_site(_as_read_back(game), names or _names(game))
    game.rules &= ~SELF_HINTS
    added = unlisted_cards(game)
    actions = [_named_action(*move) for move in moves_of(game)]
    written: dict[str, Any] = {
        "playerNames": game.players,
        "options": {"variantId": variant_named(game.variant).site_id} | _rule_options(game),
        "deck": _cards(game.deck + added),
        "actions": actions + [_TERMINATED_ON_SITE] * game.is_terminated,
    }
    if added:
        written["notes"] = [[""] * len(game.deck) + [ADDED_CARD] * len(added)] * len(game.players)
    return written


def as_hanab_live(game: Game) -> dict[str, Any]:
    """In the spelling of 2020 to 2026, which other programs read, with cgap's own keys."""
    game = _as_read_back(game)
    options = _rule_options(game)
    if game.variant != STANDARD_VARIANT:
        options["variant"] = game.variant
    if game.start_seat:
        options["startingPlayer"] = game.start_seat
    actions = [
        {"type": kind, "target": target, "value": value} for kind, target, value in moves_of(game)
    ]
    is_number = re.fullmatch("0|[1-9][0-9]{0,14}", game.source_id)
    # The first two have a bit for each seat.
    unnamed = sum(1 << seat for seat, player in enumerate(game.players) if player is None)
    own_keys: dict[str, Any] = {"unnamedSeats": unnamed, "excludedSeats": game.excluded_seats}
    own_keys |= {"fallbackTurns": game.fallback_turns, "moveSeconds": game.move_seconds}
    if any(game.fallbacks or ()) and not game.fallback_turns:
        own_keys["fallbackCounts"] = game.fallbacks
    if isinstance(game, Exported):
        own_keys |= {"seatKinds": game.kinds, "seal": f"{game.export_id:016x}{checksum_of(game)}"}
        own_keys |= {"gameNumbers": game.game_numbers, "wasDated": game.was_dated}
    return {name: value for name, value in own_keys.items() if value} | {
        "id": int(game.source_id) if is_number else game.source_id,
        "players": _names(game),
        "options": options,
        "deck": _cards(game.deck),
        "actions": actions + [_TERMINATED] * game.is_terminated,
    }


def _names(game: Game) -> list[str]:
    return [player or f"Seat {seat}" for seat, player in enumerate(game.players)]


def _cards(deck: bytes) -> list[dict[str, int]]:
    return [{"suitIndex": suit, "rank": rank} for suit, rank in map(Card.of, deck)]


def _rule_options(game: Game) -> dict[str, Any]:
    options: dict[str, Any] = {name: True for name, bit in OPTION_BITS.items() if game.rules & bit}
    if extra := game.hand_size and game.hand_size - usual_hand_size(len(game.players)):
        name = {1: "oneExtraCard", -1: "oneLessCard"}.get(extra)
        options |= {name: True} if name else {"handSize": game.hand_size}
    return options


def _named_action(kind: int, target: int, value: int) -> dict[str, Any]:
    if kind <= DISCARD:
        return {"type": "play" if kind == PLAY else "discard", "order": target}
    told = "color" if kind == COLOUR_HINT else "rank"
    return {"type": "clue", "receiverIndex": target, "clue": {"type": told, told: value}}


def _as_seated_on_site(game: Game, names: Sequence[str]) -> Game:
    """The site needs short, plain names and seat 0 to start, so the seats may be rotated."""
    players: list[str | None] = [
        _NOT_IN_NAMES.sub("_", name).encode()[:_LONGEST_NAME].decode(errors="ignore")
        for name in names
    ]
    if not game.start_seat:
        return replace(game, players=players)
    n_players, first = len(game.players), game.start_seat
    hand_size = game.hand_size or usual_hand_size(n_players)
    n_in_hands, shift = n_players * hand_size, first * hand_size
    moves = bytearray()
    for kind, target, value in moves_of(game):
        if kind > DISCARD:
            moves.extend((kind, (target - first) % n_players, value))
        else:
            order = (target - shift) % n_in_hands if target < n_in_hands else target
            moves.extend((kind, order, value))
    return replace(
        game,
        players=players[first:] + players[:first],
        deck=game.deck[shift:n_in_hands] + game.deck[:shift] + game.deck[n_in_hands:],
        moves=bytes(moves),
        start_seat=0,
    )
