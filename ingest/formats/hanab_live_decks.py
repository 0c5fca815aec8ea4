"""Decks in hanab.live's JSON that are known only as far as they were dealt."""

from collections import Counter
from functools import cache

from cgap.hanabi.game import (
    DISCARD,
    MOVE_BYTES,
    PARTIAL_DECK,
    PLAY,
    Game,
    identity_of,
    usual_hand_size,
)
from cgap.hanabi.variants import RANKS, variant_named

# The site needs a whole deck. Every seat has this note on each card that was added to give it one.
ADDED_CARD = "made up: not in the log"
_ADDED_CARD = ADDED_CARD.encode()
# The copies of each rank in a usual suit, a dark one, and one that is not in the game.
_WHOLE_SUITS = {(3, 2, 2, 2, 1), (1, 1, 1, 1, 1), (0, 0, 0, 0, 0)}


def mark_partial_deck(game: Game, notes: bytes) -> None:
    """A deck that is short for another reason, such as a wrong variant, stays impossible."""
    if (n_notes := notes.count(_ADDED_CARD)) and game.players:
        game.deck = game.deck[: len(game.deck) - n_notes // len(game.players)]
    if len(game.deck) >= len(_whole_deck(game.variant)):
        return
    # A log may stop before the draw that follows its last move.
    may_lack = bool(game.moves) and game.moves[-MOVE_BYTES] in (PLAY, DISCARD)
    if 0 <= n_dealt(game) - len(game.deck) <= may_lack and not _is_whole_deck_of_another(game):
        game.rules |= PARTIAL_DECK


def n_dealt(game: Game) -> int:
    """How many cards the deal and the moves take, if the deck lasts."""
    kinds, n_players = game.moves[::MOVE_BYTES], len(game.players)
    n_in_hands = n_players * (game.hand_size or usual_hand_size(n_players))
    return n_in_hands + kinds.count(PLAY) + kinds.count(DISCARD)


def unlisted_cards(game: Game) -> bytes:
    """The cards that the log never shows, in no meaningful order."""
    return bytes((Counter(_whole_deck(game.variant)) - Counter(game.deck)).elements())


@cache
def _whole_deck(variant: str) -> bytes:
    return bytes(identity_of(*card) for card in variant_named(variant).cards)


def _is_whole_deck_of_another(game: Game) -> bool:
    """Whether the deck looks complete for some variant, whose name the game may have lost."""
    suits = range(len(variant_named(game.variant).suits))
    copies = {tuple(game.deck.count(identity_of(suit, rank)) for rank in RANKS) for suit in suits}
    return copies <= _WHOLE_SUITS or (len(copies) == 1 and all(*copies))
