"""What a reader is, and what readers share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from cgap.base.errors import Unreadable
from cgap.base.workers import Mapper
from cgap.derive.items import Item
from cgap.hanabi.game import MAX_SUITS, N_RANKS, START_RANK, identity_of
from cgap.ingest.containers.file import File


@dataclass(frozen=True)
class Reader:
    """Translates one format. It yields one item per game, so that loaded + rejected = found."""

    format_name: str
    # Tells from a file's head whether it is in this format.
    recognises: Callable[[bytes], object]
    # Takes one file, or one group. Raising Unreadable rejects the rest of it as one reject.
    read: Callable[[Sequence[File]], Iterator[Item]]
    # For formats that spread games over several files: files with the same key are one group.
    group: Callable[[File], str] | None = None
    # For formats that can be read in pieces. Their `read` takes any number of files and pieces.
    split: Callable[[File, Mapper], Iterator[File]] | None = None


def folder_of(file: File) -> str:
    return str(PurePath(file.name).parent)


def card_code(suit: int, rank: int) -> int:
    if not (0 <= suit < MAX_SUITS and (1 <= rank <= N_RANKS or rank == START_RANK)):
        raise Unreadable(f"impossible deck: no card has suit {suit} and rank {rank}")
    return identity_of(suit, rank)


def move_bytes(turn: int | None, kind: int, target: int | None, value: int | None) -> bytes:
    if target is None or value is None:
        raise Unreadable(f"the action has no {'target' if target is None else 'value'}", turn)
    if not (0 <= target <= 255 and 0 <= value <= 255):
        raise Unreadable(f"the action's target {target} or value {value} is impossible", turn)
    return bytes((kind, target, value))
