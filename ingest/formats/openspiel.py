"""OpenSpiel's `serialize_game_and_state`, any number of them to a file."""

import re
from collections.abc import Iterator, Sequence

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import MAX_HAND, PARTIAL_DECK, STANDARD_VARIANT, Game, usual_hand_size
from cgap.ingest.containers.file import File
from cgap.ingest.formats.move_numbers import decode_moves
from cgap.ingest.formats.reader import Reader

_SIZES = {"players": range(2, 6), "colors": range(3, 6), "hand_size": range(1, MAX_HAND + 1)}
# Parameters that must keep their default, and those that change no rule.
_FIXED = {
    "ranks": "5",
    "max_information_tokens": "8",
    "max_life_tokens": "3",
    "random_start_player": "false",
}
_WITHOUT_EFFECT = {"seed", "observation_type"}

# A game written in Python, such as Kaggle's proxy, lists `player:action`, with -1 for a deal.
# A pickle follows, which is never read.
_HISTORY = re.compile(r"\s*history=((?:-?\d:\d{1,9},?)*+)\s+move_number=(\d{1,9})", re.ASCII)
_CUT_OFF = "it is cut off, or not a serialised game of Hanabi"

# The numbers of players, of colours, and of cards in a hand.
Sizes = tuple[int, int, int]


def recognises(head: bytes) -> bool:
    return re.search(rb"(?:^|\r)\[Game\]\s+hanabi(?:_proxy)?\b", head, re.MULTILINE) is not None


def read(files: Sequence[File]) -> Iterator[Item]:
    (file,) = files
    sections = file.read_uncommented().split("[Game]")[1:]
    for index, section in enumerate(sections):
        place = file.stem if len(sections) == 1 else f"{file.stem}#{index}"
        yield file.attempt(place, translate, section)


def translate(source_id: str, section: str) -> Game:
    """`section` is what follows `[Game]`."""
    match = re.match(r"\s*(hanabi(?:_proxy)?(?:\(.*\))?)\s+\[State\]([^#\[]*)", section)
    if not match:
        raise Unreadable(_CUT_OFF)
    sizes = n_players, n_colours, hand_size = sizes_of(parameters_of(match[1]))

    # Deals and moves share their numbers. A deal follows a play or discard while cards remain.
    deck: list[int] = []
    numbers: list[int] = []
    n_deals_due = n_players * hand_size
    for player, number in _actions(match[2]):
        if player not in (None, -1 if n_deals_due else len(numbers) % n_players):
            raise Unreadable(
                f"{player}:{number} is out of turn: an action is missing or doubled", len(numbers)
            )
        if n_deals_due:
            if number >= 5 * n_colours:
                raise Unreadable(f"impossible deck: {number} is not a card", len(numbers))
            deck.append(number)
            n_deals_due -= 1
        else:
            numbers.append(number)
            n_deals_due = number < 2 * hand_size and len(deck) < 10 * n_colours
    return game_of(source_id, sizes, deck, numbers)


def game_of(source_id: str, sizes: Sizes, deck: list[int], numbers: list[int]) -> Game:
    n_players, n_colours, hand_size = sizes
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


def _actions(state: str) -> list[tuple[int | None, int]]:
    """Each action's number, after its player if the state names that."""
    if re.fullmatch(r"[0-9\s]*", state):
        return [(None, int(word[:9])) for word in state.split()]
    if not (history := _HISTORY.match(state)):
        raise Unreadable(_CUT_OFF)
    pairs = re.findall(r"(-?[0-9]):([0-9]+)", history[1])
    if len(pairs) != int(history[2]):
        raise Unreadable(f"its history has {len(pairs)} actions, but move_number is {history[2]}")
    return [(int(player), int(number)) for player, number in pairs]


def parameters_of(game: str) -> dict[str, str]:
    """From a game as OpenSpiel names it, such as `hanabi(players=3,colors=4)`."""
    named = (text.partition("=") for text in game.partition("(")[2][:-1].split(",") if text)
    return {name.strip(): value.strip() for name, _, value in named}


def sizes_of(parameters: dict[str, str]) -> Sizes:
    sizes = {}
    for name, value in parameters.items():
        if name in _SIZES and re.fullmatch("[0-9]", value) and int(value) in _SIZES[name]:
            sizes[name] = int(value)
        elif name not in _WITHOUT_EFFECT and _FIXED.get(name) != value.lower():
            raise Unreadable(f"the parameter {name:.30}={value:.30} is not supported")
    n_players = sizes.get("players", 2)
    return n_players, sizes.get("colors", 5), sizes.get("hand_size", usual_hand_size(n_players))


READER = Reader("OpenSpiel", recognises, read)
