"""The records of a JSON file, in pieces: one object, a list, objects in a row, or JSON Lines."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from cgap.base.errors import Unreadable
from cgap.base.workers import Mapper
from cgap.ingest.containers.comments import COMMENT, skip_comments, uncommented
from cgap.ingest.containers.file import File, head_of
from cgap.ingest.formats.json_spans import next_span

PIECE_BYTES = 16 << 20
MAX_RECORD = 4 << 20
TOO_LONG = f"a record is past the limit of {MAX_RECORD >> 20} MB, or is never closed"
COMMENTED = "it has comments (// or /* */) within it, which JSON does not allow; remove them"
_STRING_OR_COMMENT = re.compile(rb'"(?:[^"\\]+|\\.)*"?|((?<!:)//|/\*)')
_BETWEEN_ITEMS = re.compile(rb"(?:[\s,\[\]]+|%b)*+" % COMMENT)

T = TypeVar("T")


class Records(NamedTuple):
    text: bytes
    # `games:3` is a line and `games#2` an item. None marks the end of a list that is never closed.
    places: list[tuple[File, str | None]]
    starts: list[int]
    ends: list[int]


def split(file: File, on_workers: Mapper) -> Iterator[File]:
    """Split a big file into pieces that begin and end between records."""
    if not _is_lines(file.head()):
        return _cut(file, _whole_items)
    pieces = list(_cut(file, _whole_lines))
    # So that no one process has to read the whole file.
    n_before = accumulate(on_workers(_count_lines, pieces[:-1]), initial=0)
    return (replace(piece, n_before=n) for piece, n in zip(pieces, n_before, strict=True))


def _cut(file: File, whole: Callable[[File], tuple[int, int]]) -> Iterator[File]:
    """`whole` gives how many whole records it counted in a piece, and where the last one ends."""
    start = n_before = 0
    while file.size - start > PIECE_BYTES:
        piece = replace(file, start=start, size=PIECE_BYTES, n_before=n_before, is_piece=True)
        n_records, end = whole(piece)
        if not end:
            # No record ends in a whole piece. Reading it says so, and the rest is given up.
            yield piece
            return
        yield replace(piece, size=end)
        start, n_before = start + end, n_before + n_records
    yield replace(file, start=start, size=file.size - start, n_before=n_before, is_piece=start > 0)


def _whole_items(piece: File) -> tuple[int, int]:
    """Where an item ends cannot be told without reading from the start."""
    ends = [end for _, end in _spans(_without_boms(piece.read_bytes())) if end > 0]
    return len(ends), max(ends, default=0)


def _whole_lines(piece: File) -> tuple[int, int]:
    """Reads the piece's end alone, and leaves the counting to `_count_lines`."""
    with Path(piece.path).open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as text:
        end = text.rfind(b"\n", piece.start, piece.start + piece.size) + 1
    return 0, end and end - piece.start


def _count_lines(piece: File) -> int:
    """Block by block, which stays in the processor's cache."""
    n_lines, n_left, block = 0, piece.size, np.empty(1 << 18, np.uint8)
    with Path(piece.path).open("rb", buffering=0) as stream:
        stream.seek(piece.start)
        while n_read := stream.readinto(block[:n_left].data):
            n_lines += int(np.count_nonzero(block[:n_read] == ord("\n")))
            n_left -= n_read
    return n_lines


def records(files: Sequence[File]) -> Records:
    """The records of many files at once, so that a small file costs little more than a line."""
    found, texts, offset = Records(b"", [], [], []), [], 0
    for file in files:
        content = file.read_bytes()
        texts.append(text := _without_boms(content))
        head = file.head() if file.is_piece else head_of(content)
        for place, start, end in (
            _lines(file, text) if _is_lines(head) else _items(file, text, head)
        ):
            found.places.append((file, place))
            found.starts.append(offset + start)
            found.ends.append(offset + end)
        offset += len(text)
    return found._replace(text=b"".join(texts))


def decoded(
    files: Sequence[File], kind: type[T], called: str
) -> Iterator[tuple[File, str | None, T | Unreadable]]:
    """Each record as a `kind`, or why it is not one, after its file and place."""
    found, decode = records(files), msgspec.json.Decoder(kind, strict=False).decode
    for (file, place), start, end in zip(found.places, found.starts, found.ends, strict=True):
        try:
            yield file, place, decode(found.text[start:end])
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
            yield file, place, Unreadable(f"it is cut off, or not {called} ({error})")


def has_comment(text: bytes) -> bool:
    return any(found[1] for found in _STRING_OR_COMMENT.finditer(text))


def _lines(file: File, text: bytes) -> Iterator[tuple[str | None, int, int]]:
    """The place, start and end of each line that has more than spaces and comments."""
    stem, found, next_content = file.stem, [], 0
    for number, (start, end) in enumerate(
        pairwise([0, *_line_ends(text), len(text) + 1]), file.n_before + 1
    ):
        if next_content <= start:
            next_content = skip_comments(text, start)
        if next_content < min(end, len(text)):
            found.append((number, next_content, end - 1))
    is_alone = len(found) == 1 and not file.is_piece
    return ((stem if is_alone else f"{stem}:{number}", start, end) for number, start, end in found)


def _items(file: File, text: bytes, head: bytes) -> Iterator[tuple[str | None, int, int]]:
    """The place, start and end of each outermost object."""
    stem, spans, is_list = file.stem, list(_spans(text)), _is_list(head)
    is_alone = len(spans) == 1 and not is_list and not file.is_piece
    for index, (start, end) in enumerate(spans, file.n_before):
        yield stem if is_alone else f"{stem}#{index}", start, end if end > 0 else len(text)
    last_end = spans[-1][1] if spans else 0
    is_open = is_list and last_end >= 0 and b"]" not in uncommented(text[last_end:])
    if is_open and file.start + file.size == Path(file.path).stat().st_size:
        yield None, 0, 0


def _line_ends(text: bytes) -> Iterator[int]:
    end = 0
    while end := text.find(b"\n", end) + 1:
        yield end


def _spans(text: bytes) -> Iterator[tuple[int, int]]:
    array, end = np.frombuffer(text, np.uint8), 0
    while end >= 0:
        start, end = next_span(array, _BETWEEN_ITEMS.match(text, end).end())  # type: ignore[union-attr]
        if start == end:
            return
        yield start, end


def _without_boms(text: bytes) -> bytes:
    """Blank the byte-order marks that `cat` leaves in joined files, keeping the offsets."""
    if codecs.BOM_UTF8[:1] not in text:
        return text
    return (b"\n" + text).replace(b"\n" + codecs.BOM_UTF8, b"\n   ")[1:]


def _is_list(head: bytes) -> bool:
    return head.startswith(b"[", skip_comments(head))


def _is_lines(head: bytes) -> bool:
    return not _is_list(head) and any(
        line.startswith(b"{") and line.rstrip().endswith(b"}") and line.count(b'"deck"') == 1
        for line in head.split(b"\n")
    )
