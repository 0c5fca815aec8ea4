"""The Ad-Hoc Human-AI Coordination Challenge's safetensors files, and those saved as JSON."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import MAX_PLAYERS, MIN_PLAYERS, Game, usual_hand_size
from cgap.ingest.containers.file import File
from cgap.ingest.formats import json_records
from cgap.ingest.formats.move_numbers import decode_moves
from cgap.ingest.formats.reader import Reader, card_code

_TENSORS = {"game_ids": 1, "scores": 1, "num_actions": 1, "decks": 3, "actions": 3}
_NESTED_NUMBERS = re.compile(rb'"(?:actions|decks?)"\s*:\s*\[\s*\[[\s\["]*\d')
# One game's part of each tensor.
_Parts = tuple[int | str, int, int, list[tuple[int, int]], list[list[int]]]


def recognises(head: bytes) -> bool:
    # hanab.live's cards have a "rank". Leave those files to its reader, which explains faults.
    return _is_safetensors(head) or (b'"rank"' not in head and bool(_NESTED_NUMBERS.search(head)))


def _is_safetensors(head: bytes) -> bool:
    return head[4:9] == b"\0\0\0\0{" and b'"decks"' in head


def read(files: Sequence[File]) -> Iterator[Item]:
    (file,) = files
    if _is_safetensors(file.head()):
        yield from _read_tensors(file)
        return
    for _, place, record in json_records.decoded(files, dict, "AH2AC2's games as JSON"):
        try:
            if isinstance(record, Unreadable):
                raise record
            for game_id, *parts in _games_in(record):
                yield file.attempt(str(game_id), _translate_json, game_id, *parts)
        except Unreadable as error:
            yield file.reject(error, place)


def _games_in(record: dict[str, Any]) -> list[tuple[Any, ...]]:
    """An object holds all the tensors, or one game's slices under singular or plural names."""
    values = [record.get(name, record.get(name.removesuffix("s"))) for name in _TENSORS]
    if missing := [name for name, value in zip(_TENSORS, values, strict=True) if value is None]:
        raise Unreadable(f"it looks like AH2AC2 saved as JSON, but lacks {', '.join(missing)}")
    if not isinstance(values[0], list):
        return [tuple(values)]
    if not all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        raise Unreadable(f"AH2AC2's {', '.join(_TENSORS)} must each have one entry for each game")
    return list(zip(*values, strict=True))


def _translate_json(source_id: str, *parts: object) -> Game:
    try:
        _, score, n_turns, deck, actions = msgspec.convert(parts, _Parts, strict=False)
        arrays = np.array(deck, np.int64), np.array(actions, np.int64)
    except (ValueError, OverflowError, msgspec.ValidationError) as error:
        raise Unreadable(f"it is not in the shape of AH2AC2's games ({error})") from error
    if not actions or not MIN_PLAYERS <= len(actions[0]) <= MAX_PLAYERS:
        raise Unreadable("each turn of AH2AC2's actions must have a number for each player")
    return _translate(source_id, score, n_turns, *arrays)


def _read_tensors(file: File) -> Iterator[Item]:
    try:
        tensors = load(file.read_bytes())
    except (SafetensorError, KeyError, ValueError) as error:
        raise Unreadable(f"the safetensors file is damaged or cut off ({error})") from error
    for name, n_dimensions in _TENSORS.items():
        tensor = tensors.get(name)
        if tensor is None or tensor.ndim != n_dimensions or tensor.dtype.kind not in "iu":
            raise Unreadable(f"it needs a tensor {name} of integers in {n_dimensions} dimensions")
        if len(tensor) != len(tensors["game_ids"]):
            raise Unreadable(f"the tensor {name} does not have one entry for each game")
    if (
        tensors["decks"].shape[2] != 2
        or not MIN_PLAYERS <= tensors["actions"].shape[2] <= MAX_PLAYERS
    ):
        raise Unreadable("decks must be (games, cards, 2) and actions (games, turns, players)")
    for game_id, *parts in zip(*(tensors[name] for name in _TENSORS), strict=True):
        yield file.attempt(str(game_id), _translate, *parts)


def _translate(
    source_id: str, score: int, n_turns: int, deck: np.ndarray, actions: np.ndarray
) -> Game:
    n_players = actions.shape[1]
    if not 0 <= n_turns <= len(actions):
        raise Unreadable(f"num_actions is {n_turns}, but there are {len(actions)} rows of actions")
    # Only the column of the seat to move holds a move.
    turns = np.arange(int(n_turns))
    numbers = actions[turns, turns % n_players].tolist()
    return Game(
        source="ah2ac2",
        source_id=source_id,
        players=[None] * n_players,
        deck=bytes(card_code(suit, rank + 1) for suit, rank in deck.tolist()),
        moves=decode_moves(numbers, n_players, usual_hand_size(n_players)),
        recorded_score=int(score),
    )


READER = Reader("AH2AC2", recognises, read)
