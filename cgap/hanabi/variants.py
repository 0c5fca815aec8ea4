"""hanab.live's variants, derived from their names as tables of which hint touches which card."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from cgap.base.errors import Unreadable
from cgap.hanabi.game import N_RANKS, STANDARD_VARIANT

RANKS = range(1, N_RANKS + 1)


class Touch(Enum):
    OWN = auto()
    ALL = auto()
    NONE = auto()
    # Prism cards take their colour from their rank; deceptive cards their rank from their suit.
    ROTATING = auto()


@dataclass(frozen=True)
class Suit:
    name: str
    colour: str | None = None
    by_colour: Touch = Touch.OWN
    by_rank: Touch = Touch.OWN
    is_dark: bool = False

    @property
    def copies(self) -> tuple[int, ...]:
        return (1, 1, 1, 1, 1) if self.is_dark else (3, 2, 2, 2, 1)


_PLAIN_SUITS = {
    1: ("Red",),
    2: ("Red", "Blue"),
    3: ("Red", "Green", "Blue"),
    4: ("Red", "Yellow", "Green", "Blue"),
    5: ("Red", "Yellow", "Green", "Blue", "Purple"),
    6: ("Red", "Yellow", "Green", "Blue", "Purple", "Teal"),
}
# Each special suit under the name of its one-of-each twin.
_TWINS = {
    "Dark Rainbow": Suit("Rainbow", None, Touch.ALL),
    "Gray": Suit("White", None, Touch.NONE),
    "Dark Pink": Suit("Pink", "Pink", Touch.OWN, Touch.ALL),
    "Dark Brown": Suit("Brown", "Brown", Touch.OWN, Touch.NONE),
    "Dark Omni": Suit("Omni", None, Touch.ALL, Touch.ALL),
    "Dark Null": Suit("Null", None, Touch.NONE, Touch.NONE),
    "Cocoa Rainbow": Suit("Muddy Rainbow", None, Touch.ALL, Touch.NONE),
    "Gray Pink": Suit("Light Pink", None, Touch.NONE, Touch.ALL),
    "Dark Prism": Suit("Prism", None, Touch.ROTATING),
}
_SPECIAL_SUITS = {
    "Black": Suit("Black", "Black", is_dark=True),
    **{suit.name: suit for suit in _TWINS.values()},
    **{name: replace(suit, name=name, is_dark=True) for name, suit in _TWINS.items()},
}
_MIXES = {
    "Special Mix": ("Black", "Rainbow", "Pink", "White", "Brown", "Null"),
    "Valentine Mix": ("Red", "Pink", "White", "Light Pink", "Cocoa Rainbow", "Null"),
}
# In "Pink-Ones" every 1 is touched as the Pink suit is.
_SPECIAL_RANKS = {
    f"{style.name.replace(' ', '-')}-{word}": (rank, style)
    for style in (*_TWINS.values(), Suit("Deceptive", by_rank=Touch.ROTATING))
    if style.by_colour is not Touch.ROTATING
    for word, rank in (("Ones", 1), ("Fives", 5))
}


@dataclass(frozen=True)
class Variant:
    name: str
    suits: tuple[Suit, ...]
    special_rank: int = 0
    special_style: Suit = Suit("")

    @property
    def hint_colours(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(suit.colour for suit in self.suits if suit.colour))

    @property
    def hint_ranks(self) -> tuple[int, ...]:
        has_own_hint = self.special_style.by_rank is Touch.OWN
        return tuple(rank for rank in RANKS if has_own_hint or rank != self.special_rank)

    @property
    def cards(self) -> list[tuple[int, int]]:
        """The suit and rank of every physical card. Card i is bit i of a mask."""
        return [
            (index, rank)
            for index, suit in enumerate(self.suits)
            for rank, copies in zip(RANKS, suit.copies, strict=True)
            for _ in range(copies)
        ]

    def colour_touches(self, colour: int, suit: int, rank: int) -> bool:
        touch = self._touch(self.suits[suit].by_colour, self.special_style.by_colour, rank)
        if touch is Touch.ROTATING:
            return colour == (rank - 1) % len(self.hint_colours)
        if touch is Touch.OWN:
            return self.hint_colours[colour] == self.suits[suit].colour
        return touch is Touch.ALL

    def rank_touches(self, hinted: int, suit: int, rank: int) -> bool:
        touch = self._touch(self.suits[suit].by_rank, self.special_style.by_rank, rank)
        if touch is Touch.ROTATING:
            return hinted == self.hint_ranks[suit % len(self.hint_ranks)]
        if touch is Touch.OWN:
            return hinted == rank
        return touch is Touch.ALL

    def _touch(self, of_suit: Touch, of_special_rank: Touch, rank: int) -> Touch:
        if of_suit in (Touch.ALL, Touch.NONE) or rank != self.special_rank:
            return of_suit
        return of_suit if of_special_rank is Touch.OWN else of_special_rank


@lru_cache(maxsize=4096)
def variant_named(name: str) -> Variant:
    """Return the variant that hanab.live calls `name`, in any letter case."""
    title = " ".join(name.split()).title()
    if title in (STANDARD_VARIANT, "5 Suits"):
        return Variant(STANDARD_VARIANT, _plain(5))
    if plain := re.fullmatch(r"([346]) Suits", title):
        return Variant(title, _plain(int(plain[1])))
    if special := re.fullmatch(r"(.+) \(([3-6]) Suits\)", title):
        if special[1] in _MIXES and special[2] in "56":
            names = _MIXES[special[1]][: int(special[2])]
            return Variant(
                title, tuple(_SPECIAL_SUITS.get(name, Suit(name, name)) for name in names)
            )
        parts = special[1].split(" & ")
        special_rank = _SPECIAL_RANKS[parts.pop(0)] if parts[0] in _SPECIAL_RANKS else ()
        if len(parts) + bool(special_rank) <= 2 and all(p in _SPECIAL_SUITS for p in parts):
            suits = _plain(int(special[2]) - len(parts)) + tuple(_SPECIAL_SUITS[p] for p in parts)
            return Variant(title, suits, *special_rank)
    raise Unreadable(f"the variant {name!r} is not supported")


def _plain(n_suits: int) -> tuple[Suit, ...]:
    return tuple(Suit(name, name) for name in _PLAIN_SUITS[n_suits])
