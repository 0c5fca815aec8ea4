"""What a person may see of a live game.

It is made from the `Observation` that an agent would get in that seat, which holds neither the
seat's own cards nor the deck. It has no risk, and nothing that names a convention.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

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
from cgap.hanabi.game import N_RANKS, usual_hand_size
from cgap.hanabi.numbering import SORTED_DECK
from cgap.hanabi.table import Card

Ending = Literal["perfect", "strikeout", "natural", "stopped"]


@dataclass
class CardInHand:
    # How many cards were dealt before it, which everyone saw.
    order: int
    # None for the person's own.
    card: Card | None = None
    known: Knowledge | None = None
    # What the hints that touched it said.
    told_suit: int | None = None
    told_rank: int | None = None
    # Since the person's last move, that move included.
    is_just_touched: bool = False
    is_just_drawn: bool = False


@dataclass(frozen=True)
class MadeMove:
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
    discards: tuple[Card, ...]
    # By seat, oldest card first.
    hands: list[list[CardInHand]]
    history: list[MadeMove]
    # The person's moves by number. Empty unless it is their turn.
    legal: dict[int, Move]

    @property
    def score(self) -> int:
        """The cards on the stacks."""
        return sum(self.stacks)

    @property
    def recent(self) -> list[MadeMove]:
        """The person's last move, and those since."""
        return self.history[_last_turn_of(self.own_seat, self.turn, len(self.hands)) :]

    def choices(self, seat: int, slot: int) -> dict[str, int]:
        """The legal moves that start from a card: "play", "discard", "colour" and "number"."""
        moves: dict[str, Move] = {"play": Play(slot), "discard": Discard(slot)}
        if card := self.hands[seat][slot].card:
            moves = {
                "colour": HintColour(card.suit, receiver=seat),
                "number": HintRank(card.rank, receiver=seat),
            }
        numbers = _numbers(len(self.hands), self.own_seat)
        return {name: numbers[move] for name, move in moves.items() if numbers[move] in self.legal}


@cache
def _numbers(n_players: int, seat: int) -> dict[Move, int]:
    return {move: number for number, move in enumerate(moves_by_number(n_players, seat))}


def view_of(observer: Observer, *, was_stopped: bool) -> View:
    seen = observer.observation()
    ending = _ending(seen) if observer.is_over else "stopped" if was_stopped else None
    hands, history = _followed(seen)
    for seat, hand in enumerate(hands):
        for slot, held in enumerate(hand):
            held.known = seen.knowledge[seat][slot]
            held.card = None if seat == seen.seat else seen.hands[seat][slot]
    allowed = () if ending else seen.legal_moves
    numbers = _numbers(seen.n_players, seen.seat)
    return View(
        own_seat=seen.seat,
        turn=seen.turn,
        mover=None if ending else seen.turn % seen.n_players,
        ending=ending,
        lives=seen.lives,
        tokens=seen.tokens,
        deck_left=seen.deck_left,
        turns_left=None if seen.deck_left else observer.last_turn + 1 - seen.turn,
        stacks=seen.stacks,
        discards=tuple(sorted(seen.discards)),
        hands=hands,
        history=history,
        legal={numbers[move]: move for move in allowed},
    )


def _ending(seen: Observation) -> Ending:
    if not seen.lives:
        return "strikeout"
    return "perfect" if min(seen.stacks) == N_RANKS else "natural"


def _last_turn_of(seat: int, turn: int, n_players: int) -> int:
    return max(0, turn - 1 - (turn - 1 - seat) % n_players)


def _followed(seen: Observation) -> tuple[list[list[CardInHand]], list[MadeMove]]:
    """The hands face down, and the moves."""
    size = usual_hand_size(seen.n_players)
    hands = [[CardInHand(s * size + slot) for slot in range(size)] for s in range(seen.n_players)]
    n_drawn = size * seen.n_players
    n_dealt = len(SORTED_DECK) - seen.deck_left
    first_recent, history = _last_turn_of(seen.seat, seen.turn, seen.n_players), []
    for turn, event in enumerate(seen.history):
        move, is_recent = event.move, turn >= first_recent
        if not isinstance(move, Play | Discard):
            history.append(_note_hint(turn, event, hands, is_recent))
            continue
        hand = hands[event.seat]
        action: Literal["play", "discard"] = "play" if isinstance(move, Play) else "discard"
        places = (len(hand) - move.slot,)
        history.append(MadeMove(turn, event.seat, action, places, event.card, event.is_scored))
        del hand[move.slot]
        if n_drawn < n_dealt:
            hand.append(CardInHand(n_drawn, is_just_drawn=is_recent))
            n_drawn += 1
    return hands, history


def _note_hint(turn: int, event: Event, hands: list[list[CardInHand]], is_recent: bool) -> MadeMove:
    hint = event.move
    assert not isinstance(hint, Play | Discard) and hint.receiver is not None
    suit, rank = (hint.suit, None) if isinstance(hint, HintColour) else (None, hint.rank)
    hand = hands[hint.receiver]
    for held in (hand[slot] for slot in event.touched):
        held.is_just_touched = is_recent
        if rank:
            held.told_rank = rank
        else:
            held.told_suit = suit
    places = tuple(sorted(len(hand) - slot for slot in event.touched))
    return MadeMove(turn, event.seat, "hint", places, receiver=hint.receiver, suit=suit, rank=rank)
