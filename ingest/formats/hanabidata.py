"""HanabiData: pyhanabi's game logs, with the study's lists of games and surveys."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.derive.items import Item, SideRows
from cgap.hanabi.game import (
    AGENT,
    COLOUR_HINT,
    DISCARD_SLOT,
    HUMAN,
    PLAY_SLOT,
    RANK_HINT,
    SELF_HINTS,
    Game,
)
from cgap.ingest.containers.comments import skip_comments
from cgap.ingest.containers.file import File
from cgap.ingest.formats.reader import Reader, card_code, folder_of, move_bytes
from cgap.ingest.sheets.delimited import has_columns, read_rows

_TREATMENT = re.compile(r"Treatment: \('(\w+)', (\d{1,18})L?\)")
_LOG_START = re.compile(rb"(?:Old GID: \w+\s+)?Treatment: \(")
_GAME_LIST = ("id", "ai", "deck", "score", "time")
_SURVEY_LIST = ("id", "ai", "hanabiexp", "intention", "skill", "like")
_SURVEY_NUMBERS = {
    "board_game_experience": "boardgameexp",
    "hanabi_experience": "hanabiexp",
    "recency": "recent",
    "usual_score": "maxscore",
    "intention_rating": "intention",
    "skill_rating": "skill",
    "like_rating": "like",
}
_SURVEYS = pa.schema(
    dict.fromkeys(("player", "source_id", "partner", "age", "is_gamer"), pa.string())
    | {"is_gamer": pa.bool_()}
    | dict.fromkeys(_SURVEY_NUMBERS, pa.int32())
)


def recognises(head: bytes) -> bool:
    return _is_log(head) or has_columns(head, _GAME_LIST) or has_columns(head, _SURVEY_LIST)


def _is_log(head: bytes) -> bool:
    return _LOG_START.match(head, skip_comments(head)) is not None


def _study_folder(file: File) -> str:
    return folder_of(file).removesuffix("/log")


def read(files: Sequence[File]) -> Iterator[Item]:
    logs = [file for file in files if _is_log(file.head())]
    lists = [file for file in files if not _is_log(file.head())]
    if not logs:
        raise Unreadable("it lists HanabiData's games, whose folder log/ is not beside it")
    earlier = {
        _game_id(log): match[1].decode()
        for log in logs
        if (match := re.search(rb"(?<![^\r\n])[ \t]*Old GID: (\w+)", log.head()))
    }
    participant = _participants(earlier)
    times: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for file in lists:
        try:
            if has_columns(file.head(), _GAME_LIST):
                for row in read_rows(file):
                    key = (row["id"].lower(), row["ai"].lower(), row["deck"], row["score"])
                    times[key].append(_unix_time(row["time"]))
            else:
                yield SideRows("surveys", _surveys(read_rows(file), participant))
        except (Unreadable, ValueError, KeyError) as error:
            yield file.reject(f"its rows cannot be read: {error}")
    n_undated = 0
    for log in logs:
        game_id = _game_id(log)
        game = log.attempt(game_id, _translate, log, participant.get(game_id, game_id), times)
        n_undated += isinstance(game, Game) and game.played_at is None
        yield game
    for file in lists:
        if n_undated and has_columns(file.head(), _GAME_LIST):
            yield file.reject(f"it has no row for {n_undated} games, whose order is thus unknown")


def _game_id(log: File) -> str:
    return re.sub(r"^game", "", log.stem)


def _participants(earlier: dict[str, str]) -> dict[str, str]:
    """A participant's id is that of their first game, which each later one leads back to."""
    first: dict[str, str] = {}
    for game_id in earlier:
        chain: dict[str, None] = {}
        while game_id in earlier and game_id not in first and game_id not in chain:
            chain[game_id] = None
            game_id = earlier[game_id]
        first |= dict.fromkeys(chain, first.get(game_id, game_id))
    return first


def _unix_time(text: str) -> float:
    seconds = float(text.replace(",", "."))
    if not 0 <= seconds < 1e10:
        raise ValueError(f"{text} is not a Unix time")
    return seconds


def _translate(
    source_id: str, log: File, participant: str, times: dict[tuple[str, ...], list[float]]
) -> Game:
    text = log.read_uncommented()
    treatment = _TREATMENT.search(text)
    score = re.search(r"\nScore (\d{1,9})\s*$", text, re.MULTILINE)
    if not treatment or not score:
        raise Unreadable("the log is cut off: it lacks its Treatment or its Score line")
    deck = _shuffled_deck(int(treatment[2]))
    listed = [card_code(int(s), int(r)) for s, r in re.findall(r"\(([0-9]), ([0-9])\)", text)]
    if bytes(listed) != deck[10:]:
        raise Unreadable(f"impossible deck: it is not the one that seed {treatment[2]} deals")
    lines = re.findall(r"MOVE:(.*)", text)
    moves = b"".join(_move(turn, line) for turn, line in enumerate(lines))
    # The list of games names no game, so a time is matched by what it does say.
    matching_times = times.get((participant, treatment[1], treatment[2], score[1]))
    return Game(
        source="hanabidata",
        source_id=source_id,
        # Who played is known only from other files, which a later load may or may not include.
        identity=source_id.encode() + deck + moves,
        players=[f"eger-{treatment[1]}", participant],
        kinds=[AGENT, HUMAN],
        # In four games of the study the agent hints itself, and learns from it.
        rules=SELF_HINTS if re.search(r"MOVE: (.) [01] None \1", text) else 0,
        deck=deck,
        moves=moves,
        recorded_score=int(score[1]),
        played_at=matching_times.pop(0) if matching_times else None,
        is_screenable=False,
    )


@lru_cache(maxsize=1 << 14)
def _move(turn: int, line: str) -> bytes:
    if not re.fullmatch(r"(?: +(?:[0-9]|None)){6}\s*", line):
        raise Unreadable(f"MOVE:{line:.40} is not a move", turn)
    seat, kind, slot, receiver, colour, rank = (
        None if word == "None" else int(word) for word in line.split()
    )
    if seat != turn % 2:
        raise Unreadable(f"seat {seat} is out of turn: an action is missing or doubled", turn)
    meanings = {
        0: (COLOUR_HINT, receiver, colour),
        1: (RANK_HINT, receiver, rank),
        2: (PLAY_SLOT, slot, 0),
        3: (DISCARD_SLOT, slot, 0),
    }
    if kind not in meanings:
        raise Unreadable(f"unknown action type {kind}", turn)
    return move_bytes(turn, *meanings[kind])


@lru_cache
def _shuffled_deck(seed: int) -> bytes:
    """The log omits the opening hands. They follow from the seed, by Python 2's shuffle."""
    deck = [card_code(suit, rank) for suit in range(5) for rank in (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)]
    generator = random.Random(seed)
    for last in range(len(deck) - 1, 0, -1):
        other = int(generator.random() * (last + 1))
        deck[last], deck[other] = deck[other], deck[last]
    return bytes(deck)


def _surveys(rows: list[dict[str, str]], participant: dict[str, str]) -> pa.Table:
    surveys = [
        {
            "player": participant.get(row["id"].lower(), row["id"].lower()),
            "source_id": row["id"].lower(),
            "partner": f"eger-{row['ai'].lower()}",
            "age": row.get("age") or None,
            "is_gamer": {"yes": True, "no": False}.get(row.get("gamer", "").lower()),
        }
        | {
            name: int(row[column][:9]) if row.get(column) else None
            for name, column in _SURVEY_NUMBERS.items()
        }
        for row in rows
    ]
    return pa.Table.from_pylist(surveys, _SURVEYS)


READER = Reader("HanabiData", recognises, read, group=_study_folder)
