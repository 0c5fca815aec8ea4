"""A plain file, as readers get it."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath

from cgap.base.errors import Unreadable
from cgap.derive.items import Rejected
from cgap.hanabi.game import Game

# For formats that cannot be read in pieces.
MAX_WHOLE_FILE = 256 << 20


HEAD_BYTES = 64 << 10


@dataclass(frozen=True)
class File:
    """A plain file, or a stretch of one. Archives have been unpacked by now."""

    # As the user knows it: `logs.zip/june/1.json`.
    name: str
    path: Path
    size: int
    # Whether the user named it, as against its lying in a folder or an archive.
    is_named: bool = False
    start: int = 0
    # How many lines or list items come before `start`.
    n_before: int = 0

    @property
    def stem(self) -> str:
        return PurePath(self.name.removesuffix(".gz")).stem

    def head(self) -> bytes:
        """The start of the whole file, which tells its format."""
        with self.path.open("rb") as stream:
            return stream.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8)

    def read_bytes(self) -> bytes:
        if self.size > MAX_WHOLE_FILE:
            raise Unreadable(f"it is past this format's limit of {MAX_WHOLE_FILE >> 20} MB a file")
        with self.path.open("rb") as stream:
            stream.seek(self.start)
            return stream.read(self.size)

    def read_text(self) -> str:
        return self.read_bytes().decode("utf-8-sig", errors="replace")

    def reject(self, error: Exception | str, source_id: str | None = None) -> Rejected:
        turn = error.turn if isinstance(error, Unreadable) else None
        return Rejected(file=self.name, source_id=source_id, turn=turn, reason=str(error))

    def attempt(
        self, source_id: str, translate: Callable[..., Game], *parts: object
    ) -> Game | Rejected:
        """One game from `translate(source_id, *parts)`, or its reject."""
        try:
            game = translate(source_id, *parts)
        except Unreadable as error:
            return self.reject(error, source_id)
        game.file = self.name
        return game
