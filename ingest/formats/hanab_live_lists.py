"""The fast path: extract `deck` and `actions`, most of a game's JSON, directly as bytes.

What is left, with both lists empty, goes to the strict parser. If that is valid JSON, the scan here
saw its strings and brackets as the parser does. Anything unusual is declined, never interpreted.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cgap.hanabi.game import (
    COLOUR_HINT,
    DISCARD,
    MAX_SUITS,
    MOVE_BYTES,
    N_RANKS,
    PLAY,
    RANK_HINT,
    START_RANK,
    identity_of,
)
from cgap.hanabi.kernels.compiling import helper, inlined, kernel
from cgap.ingest.formats.hanab_live_actions import BY_THE_RULES, END_CONDITIONS, GAME_OVER
from cgap.ingest.formats.json_tokens import (
    ABSENT,
    BACKSLASH,
    CLOSE,
    CLOSE_LIST,
    COLON,
    COMMA,
    DECLINED,
    OPEN,
    OPEN_LIST,
    QUOTE,
    after,
    byte_at,
    code_of,
    codes_of,
    number_at,
    skip_space,
    string_at,
    word_at,
)

_DECK, _ACTIONS, _SUIT_INDEX, _SUIT, _RANK, _TYPE, _TARGET, _VALUE = map(
    code_of, b"deck actions suitIndex suit rank type target value".split()
)
# The words of the latest spelling.
_TYPE_KEY, _ORDER, _RECEIVER, _CLUE, _COLOR, _RANK_WORD, _END, _PLAYER = map(
    codes_of, b"type order receiverIndex clue color rank endCondition playerIndex".split()
)
_PLAY, _DISCARD, _GAME_OVER = map(codes_of, b"play discard gameOver".split())
_ENDINGS = np.array(
    [(*codes_of(name.encode()), n) for name, n in END_CONDITIONS.items() if len(name) <= 18]
)
# The keys that an action of that spelling has shown, as bits.
_HAS_TYPE, _HAS_ORDER, _HAS_RECEIVER, _HAS_END, _HAS_PLAYER = 1, 2, 4, 8, 16
_HAS_CLUE, _HAS_CLUE_TYPE, _HAS_COLOR, _HAS_RANK = 32, 64, 128, 256
_HAS_HINT = _HAS_TYPE | _HAS_RECEIVER | _HAS_CLUE | _HAS_CLUE_TYPE
# The rows of the output.
_REST, _CARDS, _MOVES, _IS_TERMINATED = range(4)

# The rest of the JSON, the deck, the moves, and whether the game was broken off.
Extracted = tuple[bytes, bytes, bytes, int]


def extract(text: bytes, starts: Sequence[int], ends: Sequence[int]) -> Iterator[Extracted]:
    """One `Extracted` for each record. Its JSON is empty if the fast path declined the record."""
    out, marks = np.empty((3, len(text)), np.uint8), np.zeros((4, len(starts) + 1), np.int64)
    _extract_all(np.frombuffer(text, np.uint8), np.array([starts, ends], np.int64), out, marks)
    *offsets, is_terminated = marks.tolist()
    parts = (
        map(row[: cuts[-1]].tobytes().__getitem__, map(slice, cuts, cuts[1:]))
        for row, cuts in zip(out, offsets, strict=True)
    )
    return zip(*parts, is_terminated[1:], strict=True)


@kernel
def _extract_all(text: np.ndarray, spans: np.ndarray, out: np.ndarray, marks: np.ndarray) -> None:
    """Column i + 1 of `marks` says how far record i has filled each row of `out`."""
    for index in range(spans.shape[1]):
        filled = marks[:, index + 1]
        for row in range(len(out)):
            filled[row] = marks[row, index]
        if not _extract_one(text[spans[0, index] : spans[1, index]], out, filled):
            filled[_REST] = marks[_REST, index]


@helper
def _extract_one(text: np.ndarray, out: np.ndarray, filled: np.ndarray) -> bool:
    place = depth = key = n_decks = n_action_lists = 0
    is_in_string = is_escaped = has_escape = False
    while place < len(text):
        byte = text[place]
        out[_REST, filled[_REST]] = byte
        filled[_REST] += 1
        place += 1
        if is_in_string:
            is_in_string = is_escaped or byte != QUOTE
            is_escaped = not is_escaped and byte == BACKSLASH
            has_escape |= is_escaped
        elif byte == QUOTE:
            is_in_string, has_escape = True, False
            key, end = word_at(text, place)
            key = key if byte_at(text, end) == QUOTE else 0
        elif byte in (OPEN, OPEN_LIST):
            depth += 1
        elif byte in (CLOSE, CLOSE_LIST):
            depth -= 1
        elif byte == COLON and depth == 1:
            if has_escape:
                return False  # A key with an escape might decode to `deck`.
            if key in (_DECK, _ACTIONS):
                n_decks, n_action_lists = n_decks + (key == _DECK), n_action_lists + (key != _DECK)
                place = _extract_list(text, place, key == _DECK, out, filled)
                if place == DECLINED:
                    return False
    return n_decks == n_action_lists == 1


@helper
def _extract_list(
    text: np.ndarray, place: int, is_deck: bool, out: np.ndarray, filled: np.ndarray
) -> int:
    """Returns the place after the list, and writes `[]` in its place."""
    place = after(text, place, OPEN_LIST)
    row = _CARDS if is_deck else _MOVES
    is_named = not is_deck and _item(text, place, is_deck)[0] == DECLINED
    size, is_closed, has_only_discards = filled[row], False, not is_deck and not is_named
    while place != DECLINED and not is_closed:
        place, first, second, third = (
            _named_action(text, place) if is_named else _item(text, place, is_deck)
        )
        if place == DECLINED:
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
        place = skip_space(text, place)
        # In the 2019 spelling, those would be plays.
        if byte_at(text, place) == CLOSE_LIST and not has_only_discards:
            out[_REST, filled[_REST]], out[_REST, filled[_REST] + 1] = OPEN_LIST, CLOSE_LIST
            filled[_REST], filled[row] = filled[_REST] + 2, size
            return place + 1
        place = after(text, place, COMMA)
    return DECLINED


@inlined
def _item(text: np.ndarray, place: int, is_deck: bool) -> tuple[int, int, int, int]:
    """The place after an object, and its suit and rank, or its type, target and value."""
    first, second, third = 0 if is_deck else ABSENT, ABSENT, ABSENT
    seen, opener = 0, OPEN
    while True:
        place = after(text, after(text, place, opener), QUOTE)
        if place == DECLINED:
            break
        key, place = word_at(text, place)
        place = after(text, place + 1, COLON) if byte_at(text, place) == QUOTE else DECLINED
        if place == DECLINED:
            break
        number, place = number_at(text, skip_space(text, place))
        if key in (_SUIT_INDEX, _SUIT) if is_deck else key == _TYPE:
            first, field = number, 1
        elif key == (_RANK if is_deck else _TARGET):
            second, field = number, 2
        elif key == _VALUE and not is_deck:
            third, field = number, 4
        else:
            break
        if seen & field or place == DECLINED:
            break
        seen, opener, place = seen | field, COMMA, skip_space(text, place)
        if byte_at(text, place) == CLOSE:
            return place + 1, first, second, third
    return DECLINED, 0, 0, 0


@inlined
def _named_action(text: np.ndarray, place: int) -> tuple[int, int, int, int]:
    """Like `_item`, for an action in the latest spelling."""
    name = detail = (0, 0)
    target = value = ABSENT
    seen, opener, is_in_clue = 0, OPEN, False
    while True:
        key, place = string_at(text, after(text, place, opener))
        place, field = skip_space(text, after(text, place, COLON)), _field(key, is_in_clue)
        if place == DECLINED or not field or seen & field:
            return DECLINED, 0, 0, 0
        seen, opener = seen | field, COMMA
        if field == _HAS_CLUE:
            opener, is_in_clue = OPEN, True
            continue
        if field == _HAS_TYPE:
            name, place = string_at(text, place)
        elif field & (_HAS_CLUE_TYPE | _HAS_END):
            detail, place = string_at(text, place)
        elif is_in_clue:
            value, place = number_at(text, place)
        else:
            target, place = number_at(text, place)
        place = skip_space(text, place)
        if is_in_clue and byte_at(text, place) == CLOSE:
            place, is_in_clue = skip_space(text, place + 1), False
        if byte_at(text, place) == CLOSE:
            break
    kind = ABSENT
    if seen == _HAS_TYPE | _HAS_ORDER:
        kind = PLAY if name == _PLAY else DISCARD if name == _DISCARD else ABSENT
    elif name == _CLUE and detail == _COLOR and seen == _HAS_HINT | _HAS_COLOR:
        kind = COLOUR_HINT
    elif name == _CLUE and detail == _RANK_WORD and seen == _HAS_HINT | _HAS_RANK:
        kind = RANK_HINT
    elif name == _GAME_OVER and seen & ~_HAS_PLAYER == _HAS_TYPE | _HAS_END:
        for row in range(len(_ENDINGS)):
            if detail == (_ENDINGS[row, 0], _ENDINGS[row, 1]):
                kind, value = GAME_OVER[0], _ENDINGS[row, 2]
    return place + 1, kind, target, value


@inlined
def _field(key: tuple[int, int], is_in_clue: bool) -> int:
    """The key's bit, or 0 for a key that does not belong here."""
    if key == _TYPE_KEY:
        return _HAS_CLUE_TYPE if is_in_clue else _HAS_TYPE
    if is_in_clue:
        return _HAS_COLOR * (key == _COLOR) | _HAS_RANK * (key == _RANK_WORD)
    return (
        _HAS_ORDER * (key == _ORDER)
        | _HAS_RECEIVER * (key == _RECEIVER)
        | _HAS_CLUE * (key == _CLUE)
        | _HAS_END * (key == _END)
        | _HAS_PLAYER * (key == _PLAYER)
    )
