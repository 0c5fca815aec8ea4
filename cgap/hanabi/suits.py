"""hanab.live's suits: which hints touch each, and how many copies it has."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class Touch(Enum):
    OWN = auto()
    ALL = auto()
    NONE = auto()
    # Prism cards take their colour from their rank; deceptive cards their rank from their suit.
    ROTATING = auto()


@dataclass(frozen=True)
class Suit:
    name: str
    colours: tuple[str, ...] = ()
    by_colour: Touch = Touch.OWN
    by_rank: Touch = Touch.OWN
    # One copy of each rank.
    is_dark: bool = False
    is_reversed: bool = False


# Keyed by the number of suits.
PLAIN_SUITS = {
    1: ("Red",),
    2: ("Red", "Blue"),
    3: ("Red", "Green", "Blue"),
    4: ("Red", "Yellow", "Green", "Blue"),
    5: ("Red", "Yellow", "Green", "Blue", "Purple"),
    6: ("Red", "Yellow", "Green", "Blue", "Purple", "Teal"),
}
# Each special suit, keyed by the name of its dark version, which has one copy of each rank.
_BY_DARK_NAME = {
    "Dark Rainbow": Suit("Rainbow", (), Touch.ALL),
    "Gray": Suit("White", (), Touch.NONE),
    "Dark Pink": Suit("Pink", ("Pink",), Touch.OWN, Touch.ALL),
    "Dark Brown": Suit("Brown", ("Brown",), Touch.OWN, Touch.NONE),
    "Dark Omni": Suit("Omni", (), Touch.ALL, Touch.ALL),
    "Dark Null": Suit("Null", (), Touch.NONE, Touch.NONE),
    "Cocoa Rainbow": Suit("Muddy Rainbow", (), Touch.ALL, Touch.NONE),
    "Gray Pink": Suit("Light Pink", (), Touch.NONE, Touch.ALL),
    "Dark Prism": Suit("Prism", (), Touch.ROTATING),
}
SPECIAL_SUITS = {
    "Black": Suit("Black", ("Black",), is_dark=True),
    **{suit.name: suit for suit in _BY_DARK_NAME.values()},
    **{name: replace(suit, name=name, is_dark=True) for name, suit in _BY_DARK_NAME.items()},
}
# The suits that differ only in the colours that touch them.
_BY_COLOURS = {
    "Red": ("Red", "Tomato", "Mahogany", "Carrot", "Ruby"),
    "Yellow": ("Yellow",),
    "Green": ("Green", "Emerald", "Olive"),
    "Blue": (
        *("Blue", "Berry", "Navy", "Sky"),
        *("Ice EA", "Aqua EA", "Sky EA", "Berry EA", "Navy EA", "Ocean EA"),
    ),
    "Purple": ("Purple",),
    "Teal": ("Teal",),
    "Red Yellow": ("Tangerine", "Peach", "Yam"),
    "Red Green": ("Gold",),
    "Red Blue": ("Violet", "Magenta"),
    "Red Purple": ("Cardinal",),
    "Red Black": ("Maroon",),
    "Yellow Green": ("Lime", "Jungle"),
    "Yellow Blue": ("Jade",),
    "Yellow Black": ("Tan",),
    "Green Blue": ("Cyan",),
    "Blue Purple": ("Indigo",),
    "Blue Black": ("Cobalt",),
    "Red Yellow Green": ("Geas",),
    "Red Yellow Green Blue": ("Beatnik",),
    "Red Yellow Green Blue Purple": ("Plum",),
    "Red Yellow Green Blue Purple Teal": ("Taupe",),
}
_SUITS = {
    **{n: Suit(n, tuple(colours.split())) for colours, names in _BY_COLOURS.items() for n in names},
    **SPECIAL_SUITS,
    # No variant has this suit, but some have a rank that hints touch in this way.
    "Deceptive": Suit("Deceptive", by_rank=Touch.ROTATING),
}


def suit_named(name: str) -> Suit:
    base = name.removesuffix(" Reversed")
    return replace(_SUITS[base], name=name, is_reversed=base != name)
