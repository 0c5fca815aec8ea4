"""What an `exec:` agent is told, as lines of JSON. docs/reference/programs.md is the protocol.

A request is joined from pieces that are encoded once, since a fast program waits for little else.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress

import numpy as np
from msgspec.json import encode

from cgap.agents.interface import knowledge_of
from cgap.agents.seats import SeatContext
from cgap.hanabi.environment.encoding import N_IDENTITIES
from cgap.hanabi.game import COLOUR_HINT, DISCARD_SLOT, PLAY_SLOT, suit_and_rank
from cgap.hanabi.numbering import N_COLOURS, move_table

HELLO = b'{"type":"hello","protocol":1}\n'

_CARDS = [encode(suit_and_rank(identity)) for identity in range(N_IDENTITIES)]
_REMEMBERED = ["hands", "n_hints", "score", "n_drawn"]
_START = b'{"type":"start","game":%d,"seat":%d,"n_players":%d,"seed":%d,"hands":%b}\n'
_MOVE = (
    b'{"type":"move","game":%d,"seat":%d,"legal":%b,"turn":%d,"lives":%d,"tokens":%d,'
    b'"deck_left":%d,"stacks":%b,"discards":[%b],"hands":%b,"knowledge":[[%b]],"events":[%b]%b}\n'
)
_END = b'{"type":"end","game":%d,"seat":%d,"lives":%d,"stacks":%b,"events":[%b]}\n'
_PLAY = b'{"seat":%d,"move":%d,"kind":"%b","slot":%d,"card":%b,"is_scored":%b,"drawn":%b}'
_HINT = b'{"seat":%d,"move":%d,"kind":"hint","receiver":%d,"%b":%d,"touched":%b}'


class Messages:
    """For one seat of a batch of games. `numbers` are what the program knows the games by."""

    def __init__(self, context: SeatContext, numbers: Sequence[int]) -> None:
        self._context, self._environment, self._numbers = context, context.environment, numbers
        self._decks = [[_CARDS[card] for card in deck] for deck in self._environment.decks.tolist()]
        # By game: the discard pile, and the moves that the program has not been told of.
        self._discards: list[list[bytes]] = [[] for _ in numbers]
        self._events: list[list[bytes]] = [[] for _ in numbers]
        # The states as they were before the last move.
        self._before = self._environment.states[_REMEMBERED].copy()

    def starts(self) -> bytes:
        seat, n_players = self._context.seat, self._environment.n_players
        seeds = (self._context.agent_states["rng_state"][:, seat] % 2**31).tolist()
        held = self._by_seat("hands", self._environment.live)
        return b"".join(
            _START % (number, seat, n_players, seeds[game], self._hands(game, held[game]))
            for game, number in enumerate(self._numbers)
        )

    def requests(self, rows: Iterable[int], vector: str | None) -> Iterator[bytes]:
        """A request for a move in each of these rows of the live games."""
        environment, seat = self._environment, self._context.seat
        states, live = environment.states, environment.live
        games, legal = live.tolist(), environment.legal_moves()
        lives, tokens = states["lives"][live].tolist(), states["tokens"][live].tolist()
        deck_left = (states["deck_size"][live] - states["n_drawn"][live]).tolist()
        stacks = states["stacks"][live, :N_COLOURS].tolist()
        held, left_open = self._by_seat("hands", live), self._by_seat("left_open", live)
        vectors = self._vectors(vector)
        for row in rows:
            game = games[row]
            knowledge = b"],[".join([b",".join(map(_knowledge, hand)) for hand in left_open[row]])
            yield _MOVE % (
                self._numbers[game], seat, _legal(legal[row].tobytes()), environment.turn,
                lives[row], tokens[row], deck_left[row], encode(stacks[row]),
                b",".join(self._discards[game]), self._hands(game, held[row]), knowledge,
                self._untold(game), b',"vector":' + encode(vectors[row]) if vectors else b"",
            )  # fmt: skip

    def ends(self) -> bytes:
        states, seat = self._environment.states, self._context.seat
        lives, stacks = states["lives"].tolist(), states["stacks"][:, :N_COLOURS].tolist()
        return b"".join(
            _END % (number, seat, lives[game], encode(stacks[game]), self._untold(game))
            for game, number in enumerate(self._numbers)
        )

    def note(self, games: np.ndarray, numbers: np.ndarray) -> None:
        """Describe the moves just made, by what they changed. So no rule is repeated here."""
        environment, before = self._environment, self._before
        states, mover = environment.states, (environment.turn - 1) % environment.n_players
        moves = move_table(environment.n_players)[mover, numbers]
        is_hint = (moves[:, 0] != PLAY_SLOT) & (moves[:, 0] != DISCARD_SLOT)
        # For a hint, the receiver's hand; otherwise the mover's.
        holders = np.where(is_hint, moves[:, 1], mover)
        hands = before["hands"][games, holders, : environment.hand_size]
        cells = games[:, None], hands
        is_held = np.arange(environment.hand_size) < states["hand_len"][games, holders, None]
        is_touched = (states["n_hints"][cells] > before["n_hints"][cells]) & is_held
        is_scored = states["score"][games] > before["score"][games]
        n_drawn = before["n_drawn"][games]
        shows_draw = (states["n_drawn"][games] > n_drawn) & (mover != self._context.seat)
        columns = games, numbers, moves, hands, is_touched, is_scored, shows_draw * n_drawn
        for game, number, (kind, target, value), hand, touched, scored, drawn in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            if kind in (PLAY_SLOT, DISCARD_SLOT):
                deck = self._decks[game]
                card, verb = deck[hand[target]], b"play" if kind == PLAY_SLOT else b"discard"
                new = deck[drawn] if drawn else b"null"
                event = _PLAY % (mover, number, verb, target, card, encode(scored), new)
                self._discards[game] += [] if scored else [card]
            else:
                about = b"suit" if kind == COLOUR_HINT else b"rank"
                slots = encode(list(compress(range(len(touched)), touched)))
                event = _HINT % (mover, number, target, about, value, slots)
            self._events[game].append(event)
        for field in _REMEMBERED:
            before[field] = states[field]

    def _by_seat(self, field: str, games: np.ndarray) -> list[list[list[int]]]:
        """A field's value for each card in hand, by row, seat and slot."""
        environment = self._environment
        seats, size = slice(environment.n_players), environment.hand_size
        values = environment.states[field][games, seats, :size].tolist()
        lengths = environment.states["hand_len"][games, seats]
        for row, seat in np.argwhere(lengths < size).tolist():
            del values[row][seat][lengths[row, seat] :]
        return list(values)

    def _hands(self, game: int, orders: list[list[int]]) -> bytes:
        card_at, own = self._decks[game].__getitem__, self._context.seat
        hands = [
            b"" if s == own else b",".join(map(card_at, hand)) for s, hand in enumerate(orders)
        ]
        return b"[[" + b"],[".join(hands) + b"]]"

    def _untold(self, game: int) -> bytes:
        events, self._events[game] = self._events[game], []
        return b",".join(events)

    def _vectors(self, kind: str | None) -> list[list[float]]:
        if kind is None:
            return []
        vectors = self._environment.observe(is_weighted=kind != "vector")
        return list((vectors.astype(np.uint8) if kind == "vector" else vectors).tolist())


@cache
def _knowledge(left_open: int) -> bytes:
    known = knowledge_of(left_open, 0)
    return encode({"suits": known.suits, "ranks": known.ranks})


@lru_cache(maxsize=1 << 14)
def _legal(is_legal: bytes) -> bytes:
    return encode([number for number, flag in enumerate(is_legal) if flag])
