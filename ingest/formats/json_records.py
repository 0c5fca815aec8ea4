"""The records of a JSON file, in pieces: one object, a list, objects in a row, or JSON Lines."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cgap.base.errors import Unreadable
from cgap.ingest.containers.file import File
from cgap.ingest.formats.json_spans import next_span

PIECE_BYTES = 16 << 20
MAX_RECORD = 4 << 20
_TOO_LONG = f"a record is past the limit of {MAX_RECORD >> 20} MB, or is never closed"
_MARK = re.compile(b"^" + codecs.BOM_UTF8, re.MULTILINE)


def split(file: File) -> Iterator[File]:
    """Stretches of a big file that begin and end between records."""
    start, n_before, is_lines = 0, 0, _is_lines(file)
    while file.size - start > PIECE_BYTES:
        piece = replace(file, start=start, size=PIECE_BYTES, n_before=n_before)
        text = _text(piece)
        if is_lines:
            size, count = text.rfind(b"\n") + 1, text.count(b"\n")
        else:
            ends = [end for _, end in _spans(text) if end > 0]
            size, count = max(ends, default=0), len(ends)
        if size == 0:
            # No record ends in a whole piece. Reading it says so, and the rest is given up.
            yield piece
            return
        yield replace(piece, size=size)
        start, n_before = start + size, n_before + count
    yield replace(file, start=start, size=file.size - start, n_before=n_before)


def records(file: File) -> Iterator[tuple[str, bytes | Unreadable]]:
    """Each record's text, with a name for its place: `games:3` is a line, `games#2` an item."""
    text, stem = _text(file), file.stem
    is_last = file.start + file.size == file.path.stat().st_size
    is_whole = is_last and file.start == 0
    if _is_lines(file):
        lines = text.split(b"\n")
        is_alone = is_whole and not any(map(bytes.strip, lines[1:]))
        for number, line in enumerate(lines, file.n_before + 1):
            if line.strip():
                yield stem if is_alone else f"{stem}:{number}", _within_limit(line)
        return
    spans = list(_spans(text))
    is_list = file.head().lstrip().startswith(b"[")
    is_alone = len(spans) == 1 and not is_list and is_whole
    for index, (start, end) in enumerate(spans, file.n_before):
        record = text[start:end] if end > 0 else text[start:]
        yield stem if is_alone else f"{stem}#{index}", _within_limit(record)
    is_tail_reported = bool(spans) and spans[-1][1] < 0
    if is_list and is_last and not is_tail_reported and not text.rstrip().endswith(b"]"):
        raise Unreadable("the file is cut off: its list is never closed")


def _within_limit(record: bytes) -> bytes | Unreadable:
    return record if len(record) <= MAX_RECORD else Unreadable(_TOO_LONG)


def _spans(text: bytes) -> Iterator[tuple[int, int]]:
    array, end = np.frombuffer(text, np.uint8), 0
    while end >= 0:
        start, end = next_span(array, end)
        if start == end:
            return
        yield start, end


def _text(file: File) -> bytes:
    text = file.read_bytes()
    # Spaces keep the offsets right. Files joined with `cat` have a mark on each part.
    return text if text.isascii() else _MARK.sub(b"   ", text)


def _is_lines(file: File) -> bool:
    head = file.head()
    return not head.lstrip().startswith(b"[") and any(
        line.startswith(b"{") and line.rstrip().endswith(b"}") and line.count(b'"deck"') == 1
        for line in head.split(b"\n")
    )
