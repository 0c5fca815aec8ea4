"""The safetensors files of the Ad-Hoc Human-AI Coordination Challenge."""

from collections.abc import Iterator, Sequence

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import MAX_PLAYERS, MIN_PLAYERS, Game, usual_hand_size
from cgap.ingest.containers.file import File
from cgap.ingest.formats.move_numbers import decode_moves
from cgap.ingest.formats.reader import Reader, card_code

_TENSORS = {"game_ids": 1, "scores": 1, "num_actions": 1, "decks": 3, "actions": 3}


def recognises(head: bytes) -> bool:
    return head[4:9] == b"\0\0\0\0{" and b'"decks"' in head


def read(files: Sequence[File]) -> Iterator[Item]:
    (file,) = files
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


READER = Reader("AH2AC2 safetensors", recognises, read)
