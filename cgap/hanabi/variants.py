"""A variant as data for the engine: its cards, which hint touches which, and how stacks grow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache, lru_cache
from typing import NamedTuple

from cgap.base.errors import Unreadable
from cgap.hanabi.game import (
    DOWN,
    DOWN_FROM_START,
    N_RANKS,
    STANDARD_VARIANT,
    START_RANK,
    UP,
    UP_FROM_START,
)
from cgap.hanabi.suits import PLAIN_SUITS, SPECIAL_SUITS, Suit, Touch, suit_named
from cgap.hanabi.variant_list import BY_RULES

RANKS = range(1, N_RANKS + 1)


class VariantRule(Flag):
    # The deck and the stacks.
    CRITICAL_FOURS = auto()
    SCARCE_ONES = auto()
    UP_OR_DOWN = auto()
    # Which hints there are, and what they touch.
    NO_COLOUR_HINTS = auto()
    NO_RANK_HINTS = auto()
    COLOUR_BLIND = auto()
    RANK_BLIND = auto()
    SYNESTHESIA = auto()
    PARITY = auto()
    FUNNELS = auto()
    CHIMNEYS = auto()
    # When a hint can be given.
    HALF_TOKENS = auto()
    ALTERNATING = auto()
    # Variants with these rules are not supported.
    HIDDEN_HINTS = auto()
    HIDDEN_PLAYS = auto()
    SUDOKU = auto()


_REFUSALS = {
    VariantRule.HIDDEN_HINTS: "it hides what each hint was, so the posterior does not apply",
    VariantRule.HIDDEN_PLAYS: "it hides what was played, so the posterior does not apply",
    VariantRule.SUDOKU: "cgap does not have the rules of Sudoku's stacks",
}
_ORANGE = "plays and discards of Orange swap, and the log has the effect and not the choice"
# The copies of each rank. A variant uses the first entry whose rules it has all of.
_COPIES = {
    VariantRule.SCARCE_ONES | VariantRule.CRITICAL_FOURS: (2, 2, 2, 1, 1),
    VariantRule.CRITICAL_FOURS: (3, 2, 2, 1, 1),
    VariantRule.SCARCE_ONES: (2, 2, 2, 2, 1),
    VariantRule.UP_OR_DOWN: (1, 2, 2, 2, 1, 1),
}


@dataclass(frozen=True)
class Variant:
    name: str
    suits: tuple[Suit, ...]
    # hanab.live's number. None for a combination that the site does not offer.
    site_id: int | None = None
    rules: VariantRule = VariantRule(0)  # noqa: RUF009 (immutable)
    # In "Pink-Ones" every 1 is touched as the Pink suit is.
    special_rank: int = 0
    special_style: Suit = Suit("")  # noqa: RUF009 (frozen)

    @property
    def ranks(self) -> tuple[int, ...]:
        return (*RANKS, START_RANK) if VariantRule.UP_OR_DOWN in self.rules else tuple(RANKS)

    @property
    def hint_colours(self) -> tuple[str, ...]:
        if VariantRule.NO_COLOUR_HINTS in self.rules:
            return ()
        return tuple(dict.fromkeys(colour for suit in self.suits for colour in suit.colours))

    @property
    def hint_ranks(self) -> dict[int, str]:
        """The values that a rank hint can have, and what each says."""
        if VariantRule.NO_RANK_HINTS in self.rules:
            return {}
        if VariantRule.PARITY in self.rules:
            return {1: "odd", 2: "even"}
        signs = {VariantRule.FUNNELS: "≤", VariantRule.CHIMNEYS: "≥"}
        sign = next((sign for rule, sign in signs.items() if rule in self.rules), "")
        has_own_hint = self.special_style.by_rank is Touch.OWN
        return {r: f"{sign}{r}" for r in RANKS if has_own_hint or r != self.special_rank}

    @property
    def cards(self) -> list[tuple[int, int]]:
        """The suit and rank of every physical card. Card i is bit i of a mask."""
        return [
            (index, rank)
            for index, suit in enumerate(self.suits)
            for rank, copies in zip(self.ranks, self._copies(suit), strict=True)
            for _ in range(copies)
        ]

    @property
    def ways(self) -> list[int]:
        """For each suit, the bits of the `game.WAYS` in which its stack can be built."""
        if VariantRule.UP_OR_DOWN in self.rules:
            return [UP | UP_FROM_START | DOWN | DOWN_FROM_START for _ in self.suits]
        return [DOWN if suit.is_reversed else UP for suit in self.suits]

    def colour_touches(self, colour: int, suit: int, rank: int) -> bool:
        if VariantRule.COLOUR_BLIND in self.rules:
            return False
        own, colours = self.suits[suit], self.hint_colours
        touch = self._touch(own.by_colour, self.special_style.by_colour, rank)
        is_of_rank = colour == (-1 if rank == START_RANK else rank - 1) % len(colours)
        if touch is Touch.ROTATING:
            return is_of_rank
        if touch is Touch.OWN:
            shows_rank = VariantRule.SYNESTHESIA in self.rules and own.by_rank is not Touch.NONE
            return colours[colour] in own.colours or (shows_rank and is_of_rank)
        return touch is Touch.ALL

    def rank_touches(self, hinted: int, suit: int, rank: int) -> bool:
        if VariantRule.RANK_BLIND in self.rules:
            return False
        touch = self._touch(self.suits[suit].by_rank, self.special_style.by_rank, rank)
        if touch is Touch.ROTATING:
            return hinted == list(self.hint_ranks)[suit % len(self.hint_ranks)]
        if touch is not Touch.OWN:
            return touch is Touch.ALL
        if VariantRule.PARITY in self.rules:
            return rank % 2 == hinted % 2
        if VariantRule.FUNNELS in self.rules:
            return rank <= hinted
        return rank >= hinted if VariantRule.CHIMNEYS in self.rules else rank == hinted

    def _touch(self, of_suit: Touch, of_special_rank: Touch, rank: int) -> Touch:
        if of_suit in (Touch.ALL, Touch.NONE) or rank != self.special_rank:
            return of_suit
        return of_suit if of_special_rank is Touch.OWN else of_special_rank

    def _copies(self, suit: Suit) -> tuple[int, ...]:
        if suit.is_dark:
            return (1,) * len(self.ranks)
        usual = (1, 2, 2, 2, 3) if suit.is_reversed else (3, 2, 2, 2, 1)
        return next((copies for rule, copies in _COPIES.items() if rule in self.rules), usual)


class _Entry(NamedTuple):
    name: str
    site_id: int | None
    rules: str
    suits: Sequence[str]


@lru_cache(maxsize=4096)
def variant_named(name: str) -> Variant:
    """Return the variant that hanab.live calls `name`, in any letter case."""
    key = " ".join(name.split()).lower()
    entry = _listed().get(STANDARD_VARIANT.lower() if key == "5 suits" else key) or _combined(key)
    if entry is None:
        raise Unreadable(f"the variant {name!r} is not supported: cgap does not know that name")
    return _variant(entry)


@lru_cache(maxsize=4096)
def variant_numbered(site_id: int) -> Variant:
    for entry in _listed().values():
        if entry.site_id == site_id:
            return _variant(entry)
    raise Unreadable(f"the variant {site_id} is not supported: cgap does not know that number")


def _variant(entry: _Entry) -> Variant:
    rules, special_rank, special_style = VariantRule(0), 0, Suit("")
    for word in filter(None, entry.rules.split(", ")):
        if "=" in word:
            special_rank, special_style = int(word[0]), suit_named(word[2:])
        else:
            rules |= VariantRule[word.upper()]
    refusals = [reason for rule, reason in _REFUSALS.items() if rule in rules]
    if refusals := refusals + [_ORANGE for suit in entry.suits if "Orange" in suit]:
        raise Unreadable(f"the variant {entry.name!r} is not supported: {refusals[0]}")
    suits = tuple(map(suit_named, entry.suits))
    return Variant(entry.name, suits, entry.site_id, rules, special_rank, special_style)


@cache
def _listed() -> dict[str, _Entry]:
    return {entry.name.lower(): entry for entry in _entries()}


def _entries() -> Iterator[_Entry]:
    for rules, lines in BY_RULES.items():
        for line in lines.strip().splitlines():
            title, suits, numbers = line.split(" | ")
            for number in numbers.split():
                n_suits, _, site_id = number.rpartition(":")
                names = suits.split(", ")
                if names[0] == "*":
                    names[:1] = PLAIN_SUITS[int(n_suits) - len(names) + 1]
                name = f"{title} ({n_suits} Suits)" if n_suits else title
                yield _Entry(name, int(site_id), rules, names)


def _combined(key: str) -> _Entry | None:
    """Other programs may log two special suits, or a special rank, in a way that the site lacks."""
    found = re.fullmatch(r"([^&]+?)(?: & ([^&]+))? \(([3-6]) Suits\)", key.title())
    if not found:
        return None
    names, rules = [name for name in found.group(1, 2) if name], ""
    first = _listed().get(f"{found[1]} (5 Suits)".lower())
    if first and "=" in first.rules:
        names, rules = names[1:], first.rules
    if not SPECIAL_SUITS.keys() >= set(names):
        return None
    return _Entry(found[0], None, rules, [*PLAIN_SUITS[int(found[3]) - len(names)], *names])
