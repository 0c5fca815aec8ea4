"""What a person may see of a live game.

It is made from the `Observation` that an agent would get in that seat, which holds neither the
seat's own cards nor the deck. It has no risk, and nothing that names a convention.
"""

import random
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from cgap.agents.interface import (
    Discard,
    Event,
    HintColour,
    HintRank,
    Knowledge,
    Move,
    Observation,
    Play,
)
from cgap.agents.observer import Observer, moves_by_number
from cgap.hanabi.game import N_RANKS, Game, usual_hand_size
from cgap.hanabi.numbering import SORTED_DECK
from cgap.hanabi.table import Card

Ending = Literal["perfect", "strikeout", "natural", "stopped"]


class CardInHand(NamedTuple):
    # How many cards were dealt before it, which everyone saw.
    order: int
    # None for the person's own.
    card: Card | None
    known: Knowledge
    # What the hints that touched it said.
    told_suit: int | None
    told_rank: int | None
    # Since the person's last move, that move included.
    is_just_touched: bool
    is_just_drawn: bool


@dataclass
class _Followed:
    order: int
    told_suit: int | None = None
    told_rank: int | None = None
    # Turns.
    touched_at: int = -1
    drawn_at: int = -1


class MadeMove(NamedTuple):
    turn: int
    seat: int
    action: Literal["play", "discard", "hint"]
    # The card that left the hand, or those that the hint touched: from 1, newest first.
    places: tuple[int, ...]
    card: Card | None = None
    is_scored: bool = False
    receiver: int | None = None
    suit: int | None = None
    rank: int | None = None


@dataclass(frozen=True)
class View:
    own_seat: int
    turn: int
    # None once the game is over.
    mover: int | None
    ending: Ending | None
    lives: int
    tokens: int
    deck_left: int
    # Once the deck is empty.
    turns_left: int | None
    stacks: tuple[int, ...]
    # The ranks, by suit.
    discards: list[tuple[int, ...]]
    # By seat, oldest card first.
    hands: list[list[CardInHand]]
    history: list[MadeMove]
    # The person's moves by number. Empty unless it is their turn.
    legal: dict[int, Move]

    @property
    def score(self) -> int:
        """The cards on the stacks."""
        return sum(self.stacks)

    def last_move_of(self, seat: int) -> MadeMove | None:
        """None if it was before the person's last move."""
        turn, own = (_last_turn_of(s, self.turn, len(self.hands)) for s in (seat, self.own_seat))
        return self.history[turn] if turn >= max(own, 0) else None

    def choices(self, seat: int, slot: int) -> tuple[tuple[str, int], ...]:
        """The legal moves that start from a card: "play", "discard", "colour" and "number"."""
        moves = _moves_from(len(self.hands), self.own_seat, seat, slot, self.hands[seat][slot].card)
        return tuple(move for move in moves if move[1] in self.legal)


@cache
def _moves_from(
    n_players: int, mover: int, holder: int, slot: int, card: Card | None
) -> list[tuple[str, int]]:
    moves: dict[str, Move] = {"play": Play(slot), "discard": Discard(slot)}
    if card:
        moves = {
            "colour": HintColour(card.suit, receiver=holder),
            "number": HintRank(card.rank, receiver=holder),
        }
    return [(name, _numbers(n_players, mover)[move]) for name, move in moves.items()]


@cache
def _numbers(n_players: int, seat: int) -> dict[Move, int]:
    return {move: number for number, move in enumerate(moves_by_number(n_players, seat))}


class ViewTracker:
    """Follows a game from the person's seat, move by move."""

    def __init__(self, dealt: Game, seat: int) -> None:
        self._observer = Observer(dealt, seat, random.Random(0))
        size, seats = usual_hand_size(len(dealt.players)), range(len(dealt.players))
        self._hands = [[_Followed(s * size + slot) for slot in range(size)] for s in seats]
        self._n_drawn = size * len(seats)
        self._history: list[MadeMove] = []

    def notice(self, number: int) -> None:
        self._observer.notice(number)

    def view(self, *, was_stopped: bool) -> View:
        seen = self._observer.observation()
        for event in seen.history[len(self._history) :]:
            self._history.append(self._follow(event, len(self._history)))
        ending = _ending(seen) if self._observer.is_over else "stopped" if was_stopped else None
        numbers = _numbers(seen.n_players, seen.seat)
        return View(
            own_seat=seen.seat,
            turn=seen.turn,
            mover=None if ending else seen.turn % seen.n_players,
            ending=ending,
            lives=seen.lives,
            tokens=seen.tokens,
            deck_left=seen.deck_left,
            turns_left=None if seen.deck_left else self._observer.last_turn + 1 - seen.turn,
            stacks=seen.stacks,
            discards=[
                tuple(sorted(rank for suit, rank in seen.discards if suit == wanted))
                for wanted in range(len(seen.stacks))
            ],
            hands=[self._hand(seen, seat) for seat in range(seen.n_players)],
            history=list(self._history),
            legal={} if ending else {numbers[move]: move for move in seen.legal_moves},
        )

    def _hand(self, seen: Observation, seat: int) -> list[CardInHand]:
        since = max(0, _last_turn_of(seen.seat, seen.turn, seen.n_players))
        return [
            CardInHand(
                held.order,
                None if seat == seen.seat else seen.hands[seat][slot],
                seen.knowledge[seat][slot],
                held.told_suit,
                held.told_rank,
                is_just_touched=held.touched_at >= since,
                is_just_drawn=held.drawn_at >= since,
            )
            # A game's last move may draw no card.
            for slot, held in enumerate(self._hands[seat][: len(seen.knowledge[seat])])
        ]

    def _follow(self, event: Event, turn: int) -> MadeMove:
        move = event.move
        if isinstance(move, HintColour | HintRank):
            return self._follow_hint(event, move, turn)
        hand = self._hands[event.seat]
        places = (len(hand) - move.slot,)
        del hand[move.slot]
        if self._n_drawn < len(SORTED_DECK):
            hand.append(_Followed(self._n_drawn, drawn_at=turn))
            self._n_drawn += 1
        action: Literal["play", "discard"] = "play" if isinstance(move, Play) else "discard"
        return MadeMove(turn, event.seat, action, places, event.card, event.is_scored)

    def _follow_hint(self, event: Event, hint: HintColour | HintRank, turn: int) -> MadeMove:
        assert hint.receiver is not None
        suit, rank = (hint.suit, None) if isinstance(hint, HintColour) else (None, hint.rank)
        hand = self._hands[hint.receiver]
        for held in (hand[slot] for slot in event.touched):
            held.touched_at = turn
            if rank:
                held.told_rank = rank
            else:
                held.told_suit = suit
        places = tuple(sorted(len(hand) - slot for slot in event.touched))
        return MadeMove(
            turn, event.seat, "hint", places, receiver=hint.receiver, suit=suit, rank=rank
        )


def _ending(seen: Observation) -> Ending:
    if not seen.lives:
        return "strikeout"
    return "perfect" if min(seen.stacks) == N_RANKS else "natural"


def _last_turn_of(seat: int, turn: int, n_players: int) -> int:
    """Negative if that seat has not moved before `turn`."""
    return turn - 1 - (turn - 1 - seat) % n_players
