"""Follow one game from one seat, as a Python agent sees it."""

import random
from functools import cache

from cgap.agents.interface import (
    Discard,
    Event,
    HintColour,
    HintRank,
    Move,
    Observation,
    Play,
    knowledge_of,
)
from cgap.hanabi.game import COLOUR_HINT, DISCARD_SLOT, PLAY_SLOT, Game
from cgap.hanabi.numbering import move_table
from cgap.hanabi.table import Card, Table


@cache
def moves_by_number(n_players: int, seat: int) -> tuple[Move, ...]:
    def move(kind: int, target: int, value: int) -> Move:
        if kind in (PLAY_SLOT, DISCARD_SLOT):
            return Play(target) if kind == PLAY_SLOT else Discard(target)
        hint = HintColour if kind == COLOUR_HINT else HintRank
        return hint(value, receiver=target, _is_to_next=target == (seat + 1) % n_players)

    return tuple(move(*row) for row in move_table(n_players)[seat].tolist())


class Observer:
    def __init__(self, game: Game | Table, seat: int, rng: random.Random) -> None:
        """Starts before the first move. Given a `Game`, `notice` makes each move itself.

        Given a `Table`, the table's owner makes each move, and then calls `notice`.
        """
        self._is_stepping = isinstance(game, Game)
        self._table = Table(game) if isinstance(game, Game) else game
        self._before = self._position()
        self._seat, self._rng = seat, rng
        self._history: list[Event] = []
        self._discards: list[Card] = []

    @property
    def is_over(self) -> bool:
        return self._table.is_over

    @property
    def last_turn(self) -> int:
        """Known once the deck is empty."""
        return self._table["last_turn"]

    def notice(self, number: int) -> None:
        table, (seat, orders, score) = self._table, self._before
        move = moves_by_number(table.n_players, seat)[number]
        kind, target, value = move_table(table.n_players)[seat, number].tolist()
        if self._is_stepping:
            table.step(kind, target, value)
        if isinstance(move, Play | Discard):
            card = table.deck[orders[move.slot]]
            event = Event(seat, move, card, is_scored=table["score"] > score)
            self._discards += [] if event.is_scored else [card]
        else:
            is_touched = table.state["touched_at"][table.orders(target)] == len(self._history)
            event = Event(seat, move, touched=tuple(is_touched.nonzero()[0].tolist()))
        self._history.append(event)
        self._before = self._position()

    def _position(self) -> tuple[int, list[int], int]:
        """The seat to move, its cards' places in the deck, and the score."""
        seat = self._table["seat"]
        return seat, self._table.orders(seat), self._table["score"]

    def observation(self) -> Observation:
        table, own = self._table, self._seat
        n_hints = table.state["n_hints"].tolist()
        orders = [table.orders(seat) for seat in range(table.n_players)]
        knowledge = tuple(
            tuple(map(knowledge_of, table.left_open(seat), (n_hints[order] for order in held)))
            for seat, held in enumerate(orders)
        )
        hands = tuple(
            () if seat == own else tuple(table.deck[order] for order in held)
            for seat, held in enumerate(orders)
        )
        following = (own + 1) % table.n_players
        return Observation(
            seat=own,
            turn=table["turn"],
            lives=table["lives"],
            tokens=table["tokens"],
            deck_left=table.deck_left,
            stacks=tuple(table.stacks),
            discards=tuple(self._discards),
            hands=hands,
            knowledge=knowledge,
            hand=knowledge[own],
            partner_hand=hands[following],
            partner_knowledge=knowledge[following],
            unseen=table.count(table.unseen(own)),
            history=tuple(self._history),
            legal_moves=self._legal_moves() if own == table["seat"] else (),
            rng=self._rng,
        )

    def _legal_moves(self) -> tuple[Move, ...]:
        """Plays, discards, colour hints, rank hints."""
        moves = moves_by_number(self._table.n_players, self._seat)
        legal = (moves[number] for number in self._table.legal_numbers())
        return tuple(sorted(legal, key=lambda move: not isinstance(move, Play)))
