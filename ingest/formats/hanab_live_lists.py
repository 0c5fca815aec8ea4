"""Lift `deck` and `actions`, which are nearly all of a game's JSON, straight into the lake's bytes.

What is left, with both lists empty, goes to the strict parser. If that is valid JSON, the scan here
saw its strings and brackets as the parser does. Anything unusual is declined, never interpreted.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cgap.hanabi.game import (
    DISCARD,
    MAX_SUITS,
    MOVE_BYTES,
    N_RANKS,
    RANK_HINT,
    START_RANK,
    identity_of,
)
from cgap.hanabi.kernels.compiling import helper, inlined, kernel

# The types of action that close a game.
GAME_OVER = (4, 5)
# Values of that action: the game ended by the rules, and was not broken off.
BY_THE_RULES = (1, 2, 5, 8, 9)

_OPEN, _CLOSE, _OPEN_LIST, _CLOSE_LIST, _QUOTE, _BACKSLASH, _COLON, _COMMA = b'{}[]"\\:,'
_SPACE, _TAB, _NEWLINE, _RETURN, _ZERO, _NINE, _MINUS, _FIRST_LETTER, _LAST_LETTER = b" \t\n\r09-Az"
_DECLINED, _ABSENT = -1, -1000
_LONGEST_WORD = 9


def _code(word: bytes) -> int:
    return sum(letter << 7 * place for place, letter in enumerate(reversed(word)))


_DECK, _ACTIONS, _NULL, _SUIT_INDEX, _SUIT, _RANK, _TYPE, _TARGET, _VALUE = map(
    _code, b"deck actions null suitIndex suit rank type target value".split()
)
# The rows of the output.
_REST, _CARDS, _MOVES, _IS_TERMINATED = range(4)

# The rest of the JSON, the deck, the moves, and whether the game was broken off.
Lifted = tuple[bytes, bytes, bytes, int]


def lift(text: bytes, starts: Sequence[int], ends: Sequence[int]) -> Iterator[Lifted]:
    """One for each record. That of a declined record has no JSON."""
    out, marks = np.empty((3, len(text)), np.uint8), np.zeros((4, len(starts) + 1), np.int64)
    _lift_all(np.frombuffer(text, np.uint8), np.array([starts, ends], np.int64), out, marks)
    *offsets, is_terminated = marks.tolist()
    parts = (
        map(row[: cuts[-1]].tobytes().__getitem__, map(slice, cuts, cuts[1:]))
        for row, cuts in zip(out, offsets, strict=True)
    )
    return zip(*parts, is_terminated[1:], strict=True)


@kernel
def _lift_all(text: np.ndarray, spans: np.ndarray, out: np.ndarray, marks: np.ndarray) -> None:
    """Column i + 1 of `marks` says how far record i has filled each row of `out`."""
    for index in range(spans.shape[1]):
        filled = marks[:, index + 1]
        for row in range(len(out)):
            filled[row] = marks[row, index]
        if not _lift_one(text[spans[0, index] : spans[1, index]], out, filled):
            filled[_REST] = marks[_REST, index]


@helper
def _lift_one(text: np.ndarray, out: np.ndarray, filled: np.ndarray) -> bool:
    place = depth = key = n_decks = n_action_lists = 0
    is_in_string = is_escaped = has_escape = False
    while place < len(text):
        byte = text[place]
        out[_REST, filled[_REST]] = byte
        filled[_REST] += 1
        place += 1
        if is_in_string:
            is_in_string = is_escaped or byte != _QUOTE
            is_escaped = not is_escaped and byte == _BACKSLASH
            has_escape |= is_escaped
        elif byte == _QUOTE:
            is_in_string, has_escape = True, False
            key, end = _word(text, place)
            key = key if _at(text, end) == _QUOTE else 0
        elif byte in (_OPEN, _OPEN_LIST):
            depth += 1
        elif byte in (_CLOSE, _CLOSE_LIST):
            depth -= 1
        elif byte == _COLON and depth == 1:
            if has_escape:
                return False  # It might spell `deck` too.
            if key in (_DECK, _ACTIONS):
                n_decks, n_action_lists = n_decks + (key == _DECK), n_action_lists + (key != _DECK)
                place = _lift_list(text, place, key == _DECK, out, filled)
                if place == _DECLINED:
                    return False
    return n_decks == n_action_lists == 1


@helper
def _lift_list(
    text: np.ndarray, place: int, is_deck: bool, out: np.ndarray, filled: np.ndarray
) -> int:
    """Returns the place after the list, and leaves `[]` in its stead."""
    place = _after(text, place, _OPEN_LIST)
    row = _CARDS if is_deck else _MOVES
    size, is_closed, has_only_discards = filled[row], False, not is_deck
    while place != _DECLINED and not is_closed:
        place, first, second, third = _item(text, place, is_deck)
        if place == _DECLINED:
            break
        if is_deck:
            if not (0 <= first < MAX_SUITS and (1 <= second <= N_RANKS or second == START_RANK)):
                break
            out[row, size] = identity_of(first, second)
            size += 1
        elif first in GAME_OVER:
            is_closed, filled[_IS_TERMINATED] = True, third not in BY_THE_RULES
        else:
            value = third if first > DISCARD else 0
            if not (0 <= first <= RANK_HINT and 0 <= second <= 255 and 0 <= value <= 255):
                break
            out[row, size], out[row, size + 1], out[row, size + 2] = first, second, value
            size += MOVE_BYTES
        has_only_discards &= first == DISCARD
        place = _skip_space(text, place)
        # In the 2019 spelling, those would be plays.
        if _at(text, place) == _CLOSE_LIST and not has_only_discards:
            out[_REST, filled[_REST]], out[_REST, filled[_REST] + 1] = _OPEN_LIST, _CLOSE_LIST
            filled[_REST], filled[row] = filled[_REST] + 2, size
            return place + 1
        place = _after(text, place, _COMMA)
    return _DECLINED


@inlined
def _item(text: np.ndarray, place: int, is_deck: bool) -> tuple[int, int, int, int]:
    """The place after an object, and its suit and rank, or its type, target and value."""
    first = second = third = _ABSENT
    seen, opener = 0, _OPEN
    while True:
        place = _after(text, _after(text, place, opener), _QUOTE)
        if place == _DECLINED:
            break
        key, place = _word(text, place)
        place = _after(text, place + 1, _COLON) if _at(text, place) == _QUOTE else _DECLINED
        if place == _DECLINED:
            break
        number, place = _number(text, _skip_space(text, place))
        if key in (_SUIT_INDEX, _SUIT) if is_deck else key == _TYPE:
            first, field = number, 1
        elif key == (_RANK if is_deck else _TARGET):
            second, field = number, 2
        elif key == _VALUE and not is_deck:
            third, field = number, 4
        else:
            break
        if seen & field or place == _DECLINED:
            break
        seen, opener, place = seen | field, _COMMA, _skip_space(text, place)
        if _at(text, place) == _CLOSE:
            return place + 1, first, second, third
    return _DECLINED, 0, 0, 0


@inlined
def _number(text: np.ndarray, place: int) -> tuple[int, int]:
    """A whole number of up to three digits, or null, and the place after it."""
    is_negative = _at(text, place) == _MINUS
    start = end = place + is_negative
    number = 0
    while _ZERO <= _at(text, end) <= _NINE and end - start < 3:
        number, end = 10 * number + _at(text, end) - _ZERO, end + 1
    if end == start:
        word, end = _word(text, place)
        return _ABSENT, end if word == _NULL else _DECLINED
    if _at(text, start) == _ZERO and (is_negative or end > start + 1):
        return _ABSENT, _DECLINED
    return -number if is_negative else number, end


@inlined
def _word(text: np.ndarray, start: int) -> tuple[int, int]:
    """The `_code` of the letters at `start`, and the place after them."""
    code, end = 0, start
    while end - start < _LONGEST_WORD and _FIRST_LETTER <= _at(text, end) <= _LAST_LETTER:
        code, end = code << 7 | _at(text, end), end + 1
    return code, end


@inlined
def _after(text: np.ndarray, place: int, mark: int) -> int:
    if _at(text, place) != mark:
        place = _skip_space(text, place)
    return place + 1 if _at(text, place) == mark else _DECLINED


@inlined
def _skip_space(text: np.ndarray, place: int) -> int:
    while _at(text, place) <= _SPACE and _at(text, place) in (_SPACE, _NEWLINE, _TAB, _RETURN):
        place += 1
    return place


@inlined
def _at(text: np.ndarray, place: int) -> int:
    """0 outside the text, which is where `_DECLINED` points."""
    return np.int64(text[np.uint64(place)]) if np.uint64(place) < np.uint64(len(text)) else 0  # type: ignore[return-value]
