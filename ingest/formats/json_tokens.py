"""Compiled steps through JSON text. Each returns the place after what it read, or DECLINED."""

import numpy as np

from cgap.hanabi.kernels.compiling import inlined

OPEN, CLOSE, OPEN_LIST, CLOSE_LIST, QUOTE, BACKSLASH, COLON, COMMA = b'{}[]"\\:,'
_SPACE, _TAB, _NEWLINE, _RETURN, _ZERO, _NINE, _MINUS, _FIRST_LETTER, _LAST_LETTER = b" \t\n\r09-Az"
DECLINED, ABSENT = -1, -1000
_LONGEST_WORD = 9


def code_of(word: bytes) -> int:
    """A word of up to nine letters, as one number."""
    return sum(letter << 7 * place for place, letter in enumerate(reversed(word)))


def codes_of(word: bytes) -> tuple[int, int]:
    """A word of up to eighteen letters, as two."""
    return code_of(word[:_LONGEST_WORD]), code_of(word[_LONGEST_WORD:])


_NULL = code_of(b"null")


@inlined
def string_at(text: np.ndarray, place: int) -> tuple[tuple[int, int], int]:
    """The `codes_of` the quoted word that comes next, and the place after it."""
    head, place = word_at(text, after(text, place, QUOTE))
    tail, place = word_at(text, place)
    return (head, tail), place + 1 if byte_at(text, place) == QUOTE else DECLINED


@inlined
def number_at(text: np.ndarray, place: int) -> tuple[int, int]:
    """A whole number of up to three digits, or null, and the place after it."""
    is_negative = byte_at(text, place) == _MINUS
    start = end = place + is_negative
    number = 0
    while _ZERO <= byte_at(text, end) <= _NINE and end - start < 3:
        number, end = 10 * number + byte_at(text, end) - _ZERO, end + 1
    if end == start:
        word, end = word_at(text, place)
        return ABSENT, end if word == _NULL else DECLINED
    if byte_at(text, start) == _ZERO and (is_negative or end > start + 1):
        return ABSENT, DECLINED
    return -number if is_negative else number, end


@inlined
def word_at(text: np.ndarray, start: int) -> tuple[int, int]:
    """The `code_of` of the letters at `start`, and the place after them."""
    code, end = 0, start
    while end - start < _LONGEST_WORD and _FIRST_LETTER <= byte_at(text, end) <= _LAST_LETTER:
        code, end = code << 7 | byte_at(text, end), end + 1
    return code, end


@inlined
def after(text: np.ndarray, place: int, mark: int) -> int:
    if byte_at(text, place) != mark:
        place = skip_space(text, place)
    return place + 1 if byte_at(text, place) == mark else DECLINED


@inlined
def skip_space(text: np.ndarray, place: int) -> int:
    while byte_at(text, place) <= _SPACE and byte_at(text, place) in (
        _SPACE,
        _NEWLINE,
        _TAB,
        _RETURN,
    ):
        place += 1
    return place


@inlined
def byte_at(text: np.ndarray, place: int) -> int:
    """0 outside the text, which is where `DECLINED` points."""
    return np.int64(text[np.uint64(place)]) if np.uint64(place) < np.uint64(len(text)) else 0  # type: ignore[return-value]
