"""A game told turn by turn, with each card's exact risk as its holder could work it out.

Seats and slots count from 0 here, oldest card first, as in the engine and in SQL.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from cgap.hanabi.game import COLOUR_HINT, START_RANK, Game
from cgap.hanabi.kernels import engine
from cgap.hanabi.kernels.posterior import exact_odds
from cgap.hanabi.table import Card, Table, moves_of
from cgap.hanabi.variants import VariantRule, variant_named

_SOURCE_COLOURS = {
    "hanabidata": ("Green", "Yellow", "White", "Blue", "Red"),
    **dict.fromkeys(
        ("ah2ac2", "hle", "jaxmarl", "openspiel"), ("Red", "Yellow", "Green", "White", "Blue")
    ),
}


@dataclass(frozen=True)
class HintOnCard:
    turn: int
    label: str
    is_touching: bool
    is_focus: bool
    # A mask of the cards that are consistent with this hint.
    allows: int


@dataclass(frozen=True)
class HeldCard:
    # None for a card that the log never shows.
    card: Card | None
    hints: list[HintOnCard]
    p_loss: Fraction | None


@dataclass(frozen=True)
class Candidate:
    card: Card
    n_unseen: int
    chance: Fraction
    chance_per_card: Fraction
    # Unplayable, for a play or a hint's focus; critical, for a discard.
    is_bad: bool


@dataclass(frozen=True)
class Judgement:
    """The card that a move is about, as its holder sees it. For a hint, its focus afterwards."""

    seat: int
    slot: int
    card: Card
    hints: list[HintOnCard]
    candidates: list[Candidate]
    is_bad: bool

    @property
    def risk(self) -> Fraction:
        return sum((c.chance for c in self.candidates if c.is_bad), Fraction())

    @property
    def risk_per_card(self) -> Fraction:
        return sum((c.chance_per_card for c in self.candidates if c.is_bad), Fraction())

    @property
    def depends_on_hand(self) -> bool:
        """Whether hints on the other cards change any chance, even if the risk stays the same."""
        return any(c.chance != c.chance_per_card for c in self.candidates)


@dataclass(frozen=True)
class Scene:
    """The table before a move. The last scene is the table after the last move."""

    turn: int
    seat: int
    lives: int
    tokens: float
    deck_left: int
    score: int
    # The top card of each suit's stack.
    stacks: list[Card | None]
    # "up" or "down" where a stack has settled on one of the two; otherwise empty.
    directions: list[str]
    discards: list[Card]
    hands: list[list[HeldCard]]
    # "play", "discard" or "hint"; None in the last scene.
    action: str | None = None
    hint_label: str | None = None
    receiver: int | None = None
    touched: tuple[int, ...] = ()
    # The receiver's hand once the hint is given.
    hand_after: list[HeldCard] | None = None
    judgement: Judgement | None = None

    @property
    def is_strike(self) -> bool:
        return self.action == "play" and self.judgement is not None and self.judgement.is_bad


def suit_names(game: Game) -> tuple[str, ...]:
    """As the game's source names them."""
    names = tuple(suit.name for suit in variant_named(game.variant).suits)
    return _SOURCE_COLOURS.get(game.source, names)[: len(names)]


def rank_names(game: Game) -> dict[int, str]:
    return {r: "S" if r == START_RANK else str(r) for r in variant_named(game.variant).ranks}


def hint_label(game: Game, kind: int, value: int) -> str:
    variant = variant_named(game.variant)
    colours = _SOURCE_COLOURS.get(game.source, variant.hint_colours)
    return colours[value].lower() if kind == COLOUR_HINT else variant.hint_ranks[value]


def scenes_of(game: Game, only_turn: int | None = None) -> list[Scene]:
    builder, scenes = _SceneBuilder(game), []
    for turn, move in enumerate(moves_of(game)):
        if builder.table.is_over:
            break
        if only_turn in (None, turn):
            scenes.append(builder.tell(*move))
        else:
            builder.make(*move)
    return scenes if only_turn is not None else [*scenes, builder.scene()]


class _SceneBuilder:
    def __init__(self, game: Game) -> None:
        self.game, self.table = game, Table(game)
        self._hints: dict[int, list[HintOnCard]] = defaultdict(list)
        self._stacks: list[Card | None] = [None] * len(self.table.variant.suits)
        self._discards: list[Card] = []

    def scene(self) -> Scene:
        table = self.table
        words = {1: "up", -1: "down"} if VariantRule.UP_OR_DOWN in table.variant.rules else {}
        return Scene(
            turn=table["turn"],
            seat=table["seat"],
            lives=table["lives"],
            tokens=table.tokens,
            deck_left=table.deck_left,
            score=table["score"],
            stacks=list(self._stacks),
            directions=[words.get(direction, "") for direction in table.directions],
            discards=sorted(self._discards),
            hands=[self._hand(seat) for seat in range(table.n_players)],
        )

    def tell(self, kind: int, target: int, value: int) -> Scene:
        table, scene = self.table, self.scene()
        if not engine.is_hint(kind):
            is_play = engine.is_play(kind)
            bad = ~table["playable"] if is_play else int(engine.critical_cards(table.state))
            judgement = self._judge(scene.seat, table.slot_of(kind, target), bad)
            self.make(kind, target, value)
            return replace(scene, action="play" if is_play else "discard", judgement=judgement)
        touched = tuple(table.touched_slots(target, kind, value))
        focus = engine.focus_of(table.state, target, engine.hint_mask(table.state, kind, value))
        self.make(kind, target, value)
        return replace(
            scene,
            action="hint",
            hint_label=hint_label(self.game, kind, value),
            receiver=target,
            touched=touched,
            hand_after=self._hand(target),
            judgement=self._judge(target, focus, ~table["playable"]) if touched else None,
        )

    def make(self, kind: int, target: int, value: int) -> None:
        table, score = self.table, self.table["score"]
        if engine.is_hint(kind):
            self._note_hint(kind, target, value)
            table.step(kind, target, value)
            return
        card = table.deck[table.order_in(table.slot_of(kind, target))]
        table.step(kind, target, value)
        if table["score"] > score:
            self._stacks[card.suit] = card
        else:
            self._discards.append(card)

    def _note_hint(self, kind: int, receiver: int, value: int) -> None:
        table, label = self.table, hint_label(self.game, kind, value)
        mask = int(engine.hint_mask(table.state, kind, value))
        touched = table.touched_slots(receiver, kind, value)
        focus = engine.focus_of(table.state, receiver, mask)
        for slot, order in enumerate(table.orders(receiver)):
            allows = mask if slot in touched else table["all_cards"] & ~mask
            hint = HintOnCard(table["turn"], label, slot in touched, slot == focus, allows)
            self._hints[order].append(hint)

    def _told(self, order: int) -> list[HintOnCard]:
        """The hints on a card, without misses that say nothing new, as "not blue" after "red"."""
        hints, left_open = self._hints[order], self.table["all_cards"]
        told = []
        for hint in sorted(hints, key=lambda hint: not hint.is_touching):
            if hint.is_touching or left_open & ~hint.allows:
                told.append(hint)
            left_open &= hint.allows
        return told

    def _hand(self, seat: int) -> list[HeldCard]:
        table = self.table
        # After a draw that the log does not show, the others' view of this hand is unknown.
        is_known = table["n_drawn"] <= len(table.deck)
        return [
            HeldCard(
                table.deck[order] if order < len(table.deck) else None,
                self._told(order),
                self._chance(seat, table.left_open(seat), slot, ~table["playable"])
                if is_known
                else None,
            )
            for slot, order in enumerate(table.orders(seat))
        ]

    def _chance(self, seat: int, hand: list[int], slot: int, wanted: int) -> Fraction:
        return Fraction(*exact_odds(self.table.unseen(seat), wanted, np.array(hand), slot))

    def _judge(self, seat: int, slot: int, bad: int) -> Judgement:
        table = self.table
        hand, orders = table.left_open(seat), table.orders(seat)
        if slot == len(hand):  # A deck play.
            hand, orders = [*hand, table["all_cards"]], [*orders, table["n_drawn"]]
        possible = hand[slot] & table.unseen(seat)
        candidates = [
            Candidate(
                card,
                n_unseen,
                self._chance(seat, hand, slot, table.copies_of(card)),
                self._chance(seat, [hand[slot]], 0, table.copies_of(card)),
                is_bad=bool(table.copies_of(card) & possible & bad),
            )
            for card, n_unseen in table.count(possible).items()
        ]
        card = table.deck[orders[slot]]
        is_bad = next(candidate.is_bad for candidate in candidates if candidate.card == card)
        return Judgement(seat, slot, card, self._told(orders[slot]), candidates, is_bad)
