"""How each suit is drawn. Its name and its symbol tell it apart where colour does not."""

from dataclasses import dataclass

_SYMBOLS = "●▲■◆★✚"
# Every suit of hanab.live. Several colours make a gradient, and "Dark" darkens any of them.
_COLOURS = {
    "red": "c9252d", "yellow": "f7dc4a", "green": "1a7f37", "blue": "1263d2", "purple": "7a45c9",
    "teal": "3cc8c0", "black": "161616", "white": "ffffff", "gray": "666b72", "pink": "ff9ccb",
    "brown": "7d4e24", "orange": "ff9633", "light pink": "ffe0ee", "gray pink": "8a6677",
    "null": "ffffff c4c8ce ffffff", "rainbow": "ff9d9d fff08a 9be8a0 9cc4ff d9a8ff",
    "omni": "ff9ccb d9a8ff 9cc4ff 9be8a0 fff08a ff9ccb",
    "prism": "b5f4ff ffffff ffd0f4 ffffff fff6b0",
    "muddy rainbow": "c49484 c4b57a 8fae82 8c9fb8 ab92b5",
    "cocoa rainbow": "5c2a1e 54431a 2f3d22 3d2a3f",
    # Suits that share a hint's colour with others.
    "tomato": "ff7a5c", "ruby": "b0124d", "mahogany": "5e1410", "carrot": "f2a65e",
    "lime": "b4ee4e", "emerald": "34c77b", "olive": "5f6b16", "jungle": "0d4a2b", "sky": "8fd0ff",
    "berry": "3b4fd8", "navy": "14235e", "ice ea": "e0f6ff", "aqua ea": "9beef0",
    "sky ea": "62b4f5", "berry ea": "4656e0", "navy ea": "1c2f86", "ocean ea": "06303f",
    # Suits of two colours or more.
    "tangerine": "ffb01f", "peach": "ffcba8", "yam": "a8501a", "geas": "7d8f69",
    "beatnik": "4f5d75", "plum": "6b2660", "taupe": "a8998a", "gold": "d4ab2a", "violet": "b48cf2",
    "magenta": "c01ca8", "cardinal": "9c1730", "maroon": "6e1a32", "jade": "6cc4a1",
    "tan": "d9bd92", "cyan": "4be3f7", "indigo": "41219c", "cobalt": "0a4aa0",
}  # fmt: skip
_UNLISTED = "d0d4da"


@dataclass(frozen=True)
class SuitStyle:
    name: str
    # What fits on a card.
    label: str
    symbol: str
    # A CSS background, and whether text on it is white.
    fill: str
    is_dark: bool


def suit_style(suit: str, place: int) -> SuitStyle:
    """`place` is the suit's among those of its variant."""
    name = suit.lower()
    base = name.removesuffix(" reversed")
    stops = [bytes.fromhex(c) for c in _COLOURS.get(base.removeprefix("dark "), _UNLISTED).split()]
    if base.startswith("dark "):
        stops = [bytes(part * 2 // 5 for part in stop) for stop in stops]
    colours = ",".join(f"#{stop.hex()}" for stop in stops)
    return SuitStyle(
        name=name.replace(" ea", ""),
        label=base.removesuffix(" ea"),
        symbol=_SYMBOLS[place] + "↓" * (base != name),
        fill=f"linear-gradient(135deg,{colours})" if len(stops) > 1 else colours,
        is_dark=_is_dark(stops[0]),
    )


def _is_dark(colour: bytes) -> bool:
    """Whether white has more contrast with it than black has."""
    red, green, blue = ((part / 255) ** 2.2 for part in colour)
    return bool(0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.18)
