"""JaxMARL's games: a file of decks, a parallel one of move numbers, and perhaps one of scores."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from cgap.base.errors import Unreadable
from cgap.derive.batch import Batch, to_table
from cgap.derive.items import Item
from cgap.derive.logger_faults import runs_on
from cgap.hanabi.game import Game, usual_hand_size
from cgap.hanabi.kernels.engine import TRUNCATED
from cgap.hanabi.numbering import TABLE_SIZES, count_moves
from cgap.ingest.containers.comments import skip_comments
from cgap.ingest.containers.file import File
from cgap.ingest.formats.move_numbers import decode_card, decode_moves
from cgap.ingest.formats.reader import Reader, folder_of

_DECKS = re.compile(rb'\s*\[\s*\{.{0,500}?"deck"\s*:\s*\[\s*"[A-Za-z]\d"', re.DOTALL)
_ACTIONS = re.compile(rb'\s*\[\s*\[\s*"?\d+(?:\.0)?"?\s*[,\]]')
_SCORES = re.compile(rb'(?:[^\d\n]*\n){0,5}\s*"?\d+"? *[,;\t|] *"?\d+"?\s*(?:\n|\r|$)')
# How many games are used to infer a file's number of players.
_SAMPLE = 100


class _Deck(msgspec.Struct):
    deck: list[str]


# A deck, its move numbers and its score.
_Log = tuple[msgspec.Raw, msgspec.Raw, int | None]


class _Fit(NamedTuple):
    """How well a table size explains some games. Earlier fields weigh more."""

    n_finished: int
    # Legal, and with no moves past their end.
    n_sound: int
    # Whether most games have only move numbers that exist at this size.
    has_valid_numbers: bool


def _role(head: bytes) -> re.Pattern[bytes] | None:
    start = skip_comments(head)
    return next((role for role in (_DECKS, _ACTIONS, _SCORES) if role.match(head, start)), None)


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
        for index, score in re.findall(
            r'(\d{1,9})"? *[,;\t|] *"?(\d{1,9})', file.read_uncommented()
        )
    }
    logs = [
        (*pair, scores.get(i)) for i, pair in enumerate(zip(all_decks, all_numbers, strict=True))
    ]
    n_players = _table_size(logs[:: len(logs) // _SAMPLE + 1])
    for index, log in enumerate(logs):
        yield actions[0].attempt(str(index), _translate, *log, n_players)


def _table_size(logs: Sequence[_Log]) -> int:
    """The files do not say, but at the wrong size a game soon has an illegal move."""
    fits = {n_players: _fit(logs, n_players) for n_players in TABLE_SIZES}
    best = [n_players for n_players, fit in fits.items() if fit == max(fits.values())]
    # Games that use only two players' numbers, and fit them as well as any, are taken for such.
    if len(best) > 1 and best[0] > 2 and fits[best[0]].n_sound:
        raise Unreadable(
            f"the games fit {' and '.join(map(str, best))} players equally well; "
            "put more games, or longer ones, in the files"
        )
    return best[0]


def _fit(logs: Sequence[_Log], n_players: int) -> _Fit:
    games = []
    for log in logs:
        with suppress(Unreadable):
            games.append(_translate("", *log, n_players))
    if not games:
        return _Fit(0, 0, False)
    batch = Batch(to_table(games, [0] * len(games)))
    is_sound = batch.is_legal & ~runs_on(batch)
    is_finished = is_sound & (batch.outcomes["end_reason"] != TRUNCATED)
    return _Fit(is_finished.sum(), is_sound.sum(), 2 * len(games) > len(logs))


def _items(file: File) -> list[msgspec.Raw]:
    try:
        return msgspec.json.decode(file.read_uncommented(), type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{file.name} is cut off, or not valid JSON ({error})") from error


def _translate(
    source_id: str,
    raw_deck: msgspec.Raw,
    raw_numbers: msgspec.Raw,
    score: int | None,
    n_players: int,
) -> Game:
    try:
        deck = msgspec.json.decode(raw_deck, type=_Deck).deck
        numbers = msgspec.json.decode(raw_numbers, type=list[int], strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable(f"not a deck and a list of move numbers: {error}") from error
    while numbers and numbers[-1] in (count_moves(n_players), -1):  # The no-op, or padding.
        numbers.pop()
    return Game(
        source="jaxmarl",
        source_id=source_id,
        players=[None] * n_players,
        deck=bytes(map(decode_card, deck)),
        moves=decode_moves(numbers, n_players, usual_hand_size(n_players)),
        recorded_score=score,
    )


READER = Reader("JaxMARL", _role, read, group=folder_of)
