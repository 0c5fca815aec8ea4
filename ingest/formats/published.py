"""The paper's published play records of human pairs, which come without their games."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import msgspec
import pyarrow as pa
from msgspec import Meta

from cgap.base.errors import Unreadable
from cgap.derive.items import RECORDS, Item, SideRows
from cgap.ingest.containers.file import File
from cgap.ingest.formats.reader import Reader, folder_of
from cgap.ingest.sheets.delimited import has_columns, read_rows

_PLAYS = ("game_key", "turn", "posterior_p_life_loss", "pair_type")
_POSTERIORS = ("data_source", "game_key", "turn", "posterior_joint")
_SCREENED = ("pair_type", "individual_skill")
_EMPTY = ("", "na", "n/a", "nan", "null")

_Count = Annotated[int, Meta(ge=0, le=1000)]
_Chance = Annotated[float, Meta(ge=0, le=1)]


class _Play(msgspec.Struct):
    """The two files' columns, under their own names."""

    turn: _Count
    player: Annotated[str, Meta(min_length=1)]
    player_seat: Literal[0, 1]
    card_index: _Count
    was_playable: bool
    posterior_p_life_loss: _Chance
    posterior_joint: _Chance
    life_tokens: _Count
    info_tokens: _Count
    hints_on_card: _Count
    cards_in_deck: _Count
    final_score: _Count
    game_end_reason: Literal["perfect", "natural", "strikeout", "truncated"]
    actual_color: _Count
    actual_rank: _Count
    fireworks_sum: _Count


def recognises(head: bytes) -> bool:
    return has_columns(head, _PLAYS) or has_columns(head, _POSTERIORS)


def read(files: Sequence[File]) -> Iterator[Item]:
    play_files = [file for file in files if has_columns(file.head(), _PLAYS)]
    joint_files = [file for file in files if has_columns(file.head(), _POSTERIORS)]
    if len(play_files) != 1 or len(joint_files) != 1:
        raise Unreadable(
            "published records need one human_play_records.csv and one joint_posteriors.csv "
            "in the same folder"
        )
    posteriors = {
        (row["game_key"], row["turn"]): row
        for row in _rows(joint_files[0], _POSTERIORS)
        if row["data_source"].lower() == "hanab_live"
    }
    games = defaultdict(list)
    for row in _rows(play_files[0], _PLAYS):
        # The authors' corpus. A game that failed their screen has no pair type, and a flagged
        # partner in a game that passed has no skill.
        if all(row[name].lower() not in _EMPTY for name in _SCREENED if name in row):
            games[row["game_key"]].append(row)
    if not games:
        raise Unreadable("the file of plays has no row with a pair_type and an individual_skill")
    records = []
    for source_id, rows in games.items():
        try:
            plays = [_play(row, posteriors.get((source_id, row["turn"]))) for row in rows]
            records += _records(play_files[0], source_id, plays)
        except Unreadable as error:
            yield play_files[0].reject(error, source_id)
    if records:
        yield SideRows(RECORDS, pa.Table.from_pylist(records))


def _rows(file: File, columns: Sequence[str]) -> Iterator[dict[str, str]]:
    """A data frame may write 12 as 12.0."""
    for row in read_rows(file, columns):
        yield {name: cell.removesuffix(".0") for name, cell in row.items()}


def _play(row: dict[str, str], posterior: dict[str, str] | None) -> _Play:
    turn = int(row["turn"]) if re.fullmatch("[0-9]{1,8}", row["turn"]) else None
    if posterior is None:
        raise Unreadable("the file of joint posteriors has no row for this play", turn)
    cells = posterior | row
    cells["game_end_reason"] = cells.get("game_end_reason", "").lower()
    for name in ("posterior_p_life_loss", "posterior_joint"):
        cells[name] = cells[name].replace(",", ".")
    try:
        play = msgspec.convert(cells, _Play, strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(f"bad record: {error}", turn) from error
    if play.posterior_joint == (1 if play.was_playable else 0):
        raise Unreadable(f"the outcome contradicts the posterior of {play.posterior_joint}", turn)
    return play


def _records(file: File, source_id: str, plays: list[_Play]) -> list[dict[str, Any]]:
    turns = [play.turn for play in plays]
    if len(set(turns)) < len(turns):
        raise Unreadable("a play is listed twice", max(turns, key=turns.count))
    last = max(plays, key=lambda play: play.turn)
    is_struck_out = last.game_end_reason == "strikeout"
    return [
        {
            "source_id": source_id,
            "file": file.name,
            "end_reason": last.game_end_reason,
            "score": last.final_score,
            # As the paper takes it: the stacks after the last play that is on record.
            "score_lenient": last.fireworks_sum + last.was_playable
            if is_struck_out
            else last.final_score,
            "turn": play.turn,
            "seat": play.player_seat,
            "player": play.player,
            "slot": play.card_index,
            "suit": play.actual_color,
            "rank": play.actual_rank,
            "n_hints": play.hints_on_card,
            "lives": play.life_tokens,
            "tokens": play.info_tokens,
            "deck_left": play.cards_in_deck,
            "p_loss": play.posterior_joint,
            "p_loss_per_card": play.posterior_p_life_loss,
            "is_loss": not play.was_playable,
        }
        for play in plays
    ]


READER = Reader("published play records", recognises, read, group=folder_of)
