"""The normalised game: what every reader produces and the lake stores."""

import hashlib
from collections.abc import Iterable

import msgspec

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_SUITS, N_RANKS, MAX_CARDS, MAX_HAND = 6, 5, 60, 6
MAX_TOKENS, MAX_LIVES = 8, 3
MAX_MOVES = 1000
STANDARD_VARIANT = "No Variant"

# Up or Down's START cards: their rank, as hanab.live has it, and the identity of suit 0's.
START_RANK, FIRST_START = 7, MAX_SUITS * N_RANKS
# The orders in which a stack can be built. A suit allows some of them, as a set of bits.
WAYS = ((1, 2, 3, 4, 5), (START_RANK, 2, 3, 4, 5), (5, 4, 3, 2, 1), (START_RANK, 4, 3, 2, 1))
UP, UP_FROM_START, DOWN, DOWN_FROM_START = 1, 2, 4, 8

# A move is three bytes: kind, target, value. The target of a play or discard is the card's place
# in the deck (its order), or its place in the hand for the _SLOT kinds. A hint's is a seat.
PLAY, DISCARD, COLOUR_HINT, RANK_HINT, PLAY_SLOT, DISCARD_SLOT = range(6)
MOVE_BYTES = 3

# Bits of Game.rules.
EMPTY_HINTS, DECK_PLAYS, CARD_CYCLE, ALL_OR_NOTHING, SPEEDRUN, SELF_HINTS = 1, 2, 4, 8, 16, 32
# The log gives the deck only as far as it was drawn.
PARTIAL_DECK = 64
# The options, as hanab.live spells them. The last is cgap's own, for a slip of pyhanabi's.
OPTION_BITS = {
    "emptyClues": EMPTY_HINTS,
    "deckPlays": DECK_PLAYS,
    "cardCycle": CARD_CYCLE,
    "allOrNothing": ALL_OR_NOTHING,
    "speedrun": SPEEDRUN,
    "selfClues": SELF_HINTS,
}

HUMAN, AGENT, UNLABELLED = "human", "agent", "unlabelled"


def identity_of(suit: int, rank: int) -> int:
    return FIRST_START + suit if rank == START_RANK else N_RANKS * suit + rank - 1


def suit_and_rank(identity: int) -> tuple[int, int]:
    if identity >= FIRST_START:
        return identity - FIRST_START, START_RANK
    return identity // N_RANKS, identity % N_RANKS + 1


def usual_hand_size(n_players: int) -> int:
    return 5 if n_players <= 3 else 4 if n_players <= 5 else 3


class Game(msgspec.Struct, kw_only=True, gc=False):
    """One game as its source tells it. Whether the moves are legal is for the engine to say."""

    source: str
    source_id: str
    # One byte a card, top first: its `identity_of`.
    deck: bytes
    moves: bytes
    # One name a seat; None where the source has none.
    players: list[str | None]
    # HUMAN, AGENT or UNLABELLED for each seat; None until the format or the user says.
    kinds: list[str] | None = None
    variant: str = STANDARD_VARIANT
    hand_size: int = 0  # 0: the usual one for this many players
    start_seat: int = 0
    rules: int = 0
    is_terminated: bool = False
    recorded_score: int | None = None
    # False where source_id only says where the game stood, so that it is no part of its identity.
    has_own_id: bool = True
    # What tells this game from all others, where its id, players, deck and moves are not that.
    identity: bytes | None = None
    # Unix time.
    played_at: float | None = None
    # Bit s is set if seat s wrote a bot's version tag in its notes.
    tagged_seats: int = 0
    # Bit s is set if the source's own analysis left seat s out.
    excluded_seats: int = 0
    is_screenable: bool = True
    # The turns, from 0, on which a hint or a discard stood in for an agent's unusable answer.
    fallback_turns: list[int] | None = None
    # How many of those each seat had. Games from earlier releases have only this.
    fallbacks: list[int] | None = None
    # For each move, how long its player took; None where that is not known.
    move_seconds: list[float | None] | None = None
    file: str = ""

    def mark_fallbacks(self, turns: Iterable[int]) -> None:
        self.fallback_turns = sorted(set(turns)) or None
        movers = [(self.start_seat + t) % len(self.players) for t in self.fallback_turns or ()]
        self.fallbacks = [movers.count(seat) for seat in range(len(self.players))]

    def fingerprint(self, dataset: str) -> int:
        """Ids alone collide across files, and different games share decks, so both count."""
        told = (self.has_own_id and self.source_id, self.players, self.deck, self.moves)
        return fingerprint_of(dataset, self.identity or told)


def fingerprint_of(dataset: str, identity: object) -> int:
    return hash64(msgspec.msgpack.encode((dataset, identity)))


def hash64(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), "little")


def published_identity(source_id: str) -> bytes:
    """A published record and the raw game that replaces it are one game."""
    return f"published {source_id}".encode()
