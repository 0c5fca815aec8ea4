"""What readers and simulations yield for the store to load."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from cgap.hanabi.game import Game

# The kind of `SideRows` that are published plays, which stand in for their games.
RECORDS = "records"


class SideRows(msgspec.Struct):
    """An Arrow table that a source brings beside, or in place of, its games."""

    kind: str
    table: Any


class Rejected(msgspec.Struct, kw_only=True, gc=False):
    """A game or a file that was not loaded, and why."""

    reason: str
    source_id: str | None = None
    turn: int | None = None
    file: str = ""
    # If the game was read far enough to have one.
    fingerprint: int | None = None

    def __str__(self) -> str:
        game = "" if self.source_id is None else f", game {self.source_id}"
        turn = "" if self.turn is None else f", turn {self.turn}"
        return f"{self.file}{game}{turn}: {self.reason}"


# A Counter holds what a reader noticed, to be summed over the load.
Item = Game | Rejected | SideRows | Counter[str]


@dataclass(frozen=True)
class Job:
    """Something that yields games, and is small enough to send to another process."""

    items: Callable[[], Iterable[Item]]
    # For the progress bar, in the load's unit.
    size: int
