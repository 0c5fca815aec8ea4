"""JaxMARL's games: a file of decks, a parallel one of move numbers, and perhaps one of scores."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import Game
from cgap.ingest.containers.file import File
from cgap.ingest.formats.move_numbers import decode_card, decode_moves
from cgap.ingest.formats.reader import Reader, folder_of

_DECKS = re.compile(rb'\s*\[\s*\{.{0,500}?"deck"\s*:\s*\[\s*"[A-Za-z]\d"', re.DOTALL)
_ACTIONS = re.compile(rb"\s*\[\s*\[\s*\d+(?:\.0)?\s*[,\]]")
_SCORES = re.compile(rb'(?:[^\d\n]*\n){0,5}\s*"?\d+"? *[,;\t|] *"?\d+"?\s*(?:\n|\r|$)')
_NO_OP = 20


class _Deck(msgspec.Struct):
    deck: list[str]


def _role(head: bytes) -> re.Pattern[bytes] | None:
    return next((role for role in (_DECKS, _ACTIONS, _SCORES) if role.match(head)), None)


def read(files: Sequence[File]) -> Iterator[Item]:
    def having(role: re.Pattern[bytes]) -> list[File]:
        return [file for file in files if _role(file.head()) is role]

    decks, actions = having(_DECKS), having(_ACTIONS)
    if not decks and not any(file.is_named for file in files):
        return  # Stray lists of numbers.
    if len(decks) != 1 or len(actions) != 1:
        raise Unreadable(
            "JaxMARL games need one file of decks and one of move numbers in a folder; "
            f"found {len(decks)} and {len(actions)}"
        )
    all_decks, all_numbers = _items(decks[0]), _items(actions[0])
    if len(all_decks) != len(all_numbers):
        raise Unreadable(f"there are {len(all_decks)} decks for {len(all_numbers)} lists of moves")
    scores = {
        int(index): int(score)
        for file in having(_SCORES)
        if "score" in file.stem.lower()
        for index, score in re.findall(r'(\d{1,9})"? *[,;\t|] *"?(\d{1,9})', file.read_text())
    }
    for index, (deck, numbers) in enumerate(zip(all_decks, all_numbers, strict=True)):
        yield actions[0].attempt(str(index), _translate, deck, numbers, scores.get(index))


def _items(file: File) -> list[msgspec.Raw]:
    try:
        content = file.read_bytes().removeprefix(codecs.BOM_UTF8)
        return msgspec.json.decode(content, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{file.name} is cut off, or not valid JSON ({error})") from error


def _translate(source_id: str, raw_deck: Any, raw_numbers: Any, score: int | None) -> Game:
    try:
        deck = msgspec.json.decode(raw_deck, type=_Deck).deck
        numbers = msgspec.json.decode(raw_numbers, type=list[int], strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable(f"not a deck and a list of move numbers: {error}") from error
    while numbers and numbers[-1] == _NO_OP:
        numbers.pop()
    return Game(
        source="jaxmarl",
        source_id=source_id,
        players=[None, None],
        deck=bytes(map(decode_card, deck)),
        moves=decode_moves(numbers, n_players=2, hand_size=5),
        recorded_score=score,
    )


READER = Reader("JaxMARL", _role, read, group=folder_of)
