"""The records of a JSON file, in pieces: one object, a list, objects in a row, or JSON Lines."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cgap.ingest.containers.file import File, head_of
from cgap.ingest.formats.json_spans import next_span

PIECE_BYTES = 16 << 20
MAX_RECORD = 4 << 20
TOO_LONG = f"a record is past the limit of {MAX_RECORD >> 20} MB, or is never closed"
COMMENTED = "it has comments (// or /* */), which JSON does not allow; remove them"
COMMENT_MARKS = (b"//", b"/*")
_STRING_OR_COMMENT = re.compile(rb'"(?:[^"\\]+|\\.)*"?|((?<!:)//|/\*)')
_FILLED = re.compile(rb"\S")


class Records(NamedTuple):
    text: bytes
    # `games:3` is a line and `games#2` an item. None marks the end of a list that is never closed.
    places: list[tuple[File, str | None]]
    starts: list[int]
    ends: list[int]


def split(file: File) -> Iterator[File]:
    """Stretches of a big file that begin and end between records."""
    start, n_before, is_lines = 0, 0, _is_lines(file.head())
    while file.size - start > PIECE_BYTES:
        piece = replace(file, start=start, size=PIECE_BYTES, n_before=n_before, is_piece=True)
        n_records, end = _whole_lines(piece) if is_lines else _whole_items(piece)
        if not n_records:
            # No record ends in a whole piece. Reading it says so, and the rest is given up.
            yield piece
            return
        yield replace(piece, size=end)
        start, n_before = start + end, n_before + n_records
    yield replace(file, start=start, size=file.size - start, n_before=n_before, is_piece=start > 0)


def _whole_lines(piece: File) -> tuple[int, int]:
    """How many, and where the last ends. One process does this for all, so it reads in place."""
    n_lines, end, block = 0, 0, bytearray(1 << 18)
    with open(piece.path, "rb", buffering=0) as stream:  # noqa: PTH123
        stream.seek(piece.start)
        done = 0
        while n_read := stream.readinto(memoryview(block)[: piece.size - done]):
            n_lines += int(np.count_nonzero(np.frombuffer(block, np.uint8, n_read) == ord("\n")))
            if last := block.rfind(b"\n", 0, n_read) + 1:
                end = done + last
            done += n_read
    return n_lines, end


def _whole_items(piece: File) -> tuple[int, int]:
    ends = [end for _, end in _spans(_unmarked(piece.read_bytes())) if end > 0]
    return len(ends), max(ends, default=0)


def records(files: Sequence[File]) -> Records:
    """Those of many files at once, so that a small file costs little more than a line."""
    found, texts, offset = Records(b"", [], [], []), [], 0
    for file in files:
        content = file.read_bytes()
        texts.append(text := _unmarked(content))
        head = file.head() if file.is_piece else head_of(content)
        for place, start, end in (
            _lines(file, text) if _is_lines(head) else _items(file, text, head)
        ):
            found.places.append((file, place))
            found.starts.append(offset + start)
            found.ends.append(offset + end)
        offset += len(text)
    return found._replace(text=b"".join(texts))


def has_comment(text: bytes) -> bool:
    return any(found[1] for found in _STRING_OR_COMMENT.finditer(text))


def _lines(file: File, text: bytes) -> Iterator[tuple[str | None, int, int]]:
    stem, ends = file.stem, [*_line_ends(text), len(text) + 1]
    is_alone = not file.is_piece and not _FILLED.search(text, ends[0])
    for number, (start, end) in enumerate(pairwise([0, *ends]), file.n_before + 1):
        if _FILLED.search(text, start, end):
            yield stem if is_alone else f"{stem}:{number}", start, end - 1


def _items(file: File, text: bytes, head: bytes) -> Iterator[tuple[str | None, int, int]]:
    stem, spans, is_list = file.stem, list(_spans(text)), head.lstrip().startswith(b"[")
    is_alone = len(spans) == 1 and not is_list and not file.is_piece
    for index, (start, end) in enumerate(spans, file.n_before):
        yield stem if is_alone else f"{stem}#{index}", start, end if end > 0 else len(text)
    is_tail_reported = bool(spans) and spans[-1][1] < 0
    is_open = is_list and not is_tail_reported and not text.rstrip().endswith(b"]")
    if is_open and file.start + file.size == Path(file.path).stat().st_size:
        yield None, 0, 0


def _line_ends(text: bytes) -> Iterator[int]:
    end = 0
    while end := text.find(b"\n", end) + 1:
        yield end


def _spans(text: bytes) -> Iterator[tuple[int, int]]:
    array, end = np.frombuffer(text, np.uint8), 0
    while end >= 0:
        start, end = next_span(array, end)
        if start == end:
            return
        yield start, end


def _unmarked(text: bytes) -> bytes:
    """Files joined with `cat` have a mark on each part. Spaces keep the offsets right."""
    if codecs.BOM_UTF8[:1] not in text:
        return text
    return (b"\n" + text).replace(b"\n" + codecs.BOM_UTF8, b"\n   ")[1:]


def _is_lines(head: bytes) -> bool:
    return not head.lstrip().startswith(b"[") and any(
        line.startswith(b"{") and line.rstrip().endswith(b"}") and line.count(b'"deck"') == 1
        for line in head.split(b"\n")
    )
