"""OpenSpiel's `serialize_game_and_state`, any number of them to a file."""

import re
from collections.abc import Iterator, Sequence

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import MAX_HAND, PARTIAL_DECK, STANDARD_VARIANT, Game
from cgap.ingest.containers.file import File
from cgap.ingest.formats.move_numbers import decode_moves
from cgap.ingest.formats.reader import Reader

# Parameters that must keep their default, and those that change no rule.
_FIXED = {
    "ranks": "5",
    "max_information_tokens": "8",
    "max_life_tokens": "3",
    "random_start_player": "false",
}
_WITHOUT_EFFECT = {"seed", "observation_type"}


def recognises(head: bytes) -> bool:
    return re.search(rb"(?:^|\r)\[Game\]\s+hanabi\b", head, re.MULTILINE) is not None


def read(files: Sequence[File]) -> Iterator[Item]:
    (file,) = files
    sections = file.read_text().split("[Game]")[1:]
    for index, section in enumerate(sections):
        place = file.stem if len(sections) == 1 else f"{file.stem}#{index}"
        yield file.attempt(place, _translate, section)


def _translate(source_id: str, section: str) -> Game:
    match = re.match(r"\s*hanabi(?:\((.*)\))?\s+\[State\]([^#\[]*)", section)
    if not match or not re.fullmatch(r"[0-9\s]*", match[2]):
        raise Unreadable("it is cut off, or not a serialised game of Hanabi")
    sizes = _sizes(match[1] or "")
    n_players, n_colours = sizes.get("players", 2), sizes.get("colors", 5)
    hand_size = sizes.get("hand_size", 5 if n_players < 4 else 4)
    if not (2 <= n_players <= 5 and 3 <= n_colours <= 5 and 1 <= hand_size <= MAX_HAND):
        raise Unreadable(f"the parameters {match[1]:.100} are not supported")

    # Deals and moves share their numbers. A deal follows a play or discard while cards remain.
    deck: list[int] = []
    numbers: list[int] = []
    n_deals_due = n_players * hand_size
    for word in match[2].split():
        number = int(word[:9])
        if n_deals_due:
            if number >= 5 * n_colours:
                raise Unreadable(f"impossible deck: {number} is not a card", len(numbers))
            deck.append(number)
            n_deals_due -= 1
        else:
            numbers.append(number)
            n_deals_due = number < 2 * hand_size and len(deck) < 10 * n_colours
    return Game(
        source="openspiel",
        source_id=source_id,
        has_own_id=False,
        players=[None] * n_players,
        variant=STANDARD_VARIANT if n_colours == 5 else f"{n_colours} Suits",
        hand_size=hand_size,
        rules=PARTIAL_DECK,
        deck=bytes(deck),
        moves=decode_moves(numbers, n_players, hand_size, n_colours),
    )


def _sizes(parameters: str) -> dict[str, int]:
    sizes = {}
    for parameter in filter(None, parameters.split(",")):
        name, _, value = (part.strip() for part in parameter.partition("="))
        if name in ("players", "colors", "hand_size") and re.fullmatch("[0-9]", value):
            sizes[name] = int(value)
        elif name not in _WITHOUT_EFFECT and _FIXED.get(name) != value.lower():
            raise Unreadable(f"the parameter {parameter:.60} is not supported")
    return sizes


READER = Reader("OpenSpiel", recognises, read)
