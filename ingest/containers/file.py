"""A plain file, as readers get it."""

# A Path costs more to make, and to send to a worker, than a small file does to read.
# ruff: noqa: PTH119, PTH122, PTH123

import codecs
import io
import os
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from cgap.base.errors import Unreadable
from cgap.base.paths import StrPath
from cgap.derive.items import Rejected
from cgap.hanabi.game import Game
from cgap.ingest.containers.comments import uncommented

# For formats that cannot be read in pieces.
MAX_WHOLE_FILE = 256 << 20
HEAD_BYTES = 64 << 10


def head_of(content: bytes) -> bytes:
    return content[:HEAD_BYTES].removeprefix(codecs.BOM_UTF8)


@dataclass
class File:
    """A plain file, or a byte range of one. Archives have been unpacked by now."""

    # As the user knows it: `logs.zip/june/1.json`.
    name: str
    path: StrPath
    size: int
    # Whether the user named it directly, rather than a folder or archive that holds it.
    is_named: bool = False
    is_piece: bool = False
    start: int = 0
    # How many lines or list items come before `start`.
    n_before: int = 0
    # The head, cached between the archive check and format detection to save a read.
    peeked: bytes | None = None

    @property
    def stem(self) -> str:
        """The base name, in Unicode NFC, since macOS stores accents decomposed."""
        name = os.path.basename(self.name.removesuffix(".gz"))
        return unicodedata.normalize("NFC", os.path.splitext(name)[0])

    def head(self) -> bytes:
        """The start of the whole file, which tells its format."""
        if self.peeked is not None:
            return self.peeked
        with open(self.path, "rb", buffering=0) as stream:
            return head_of(stream.read(HEAD_BYTES))

    def read_bytes(self) -> bytes:
        if self.size > MAX_WHOLE_FILE:
            raise Unreadable(f"it is past this format's limit of {MAX_WHOLE_FILE >> 20} MB a file")
        with open(self.path, "rb") as stream:
            stream.seek(self.start)
            return stream.read(self.size)

    def read_text(self) -> str:
        """The text, with line ends normalised and no-break spaces made plain."""
        stream = io.TextIOWrapper(io.BytesIO(self.read_bytes()), "utf-8-sig", "replace")
        return stream.read().replace("\N{NO-BREAK SPACE}", " ")

    def read_uncommented(self) -> str:
        return uncommented(self.read_text().encode()).decode()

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
