"""Find where each object of a JSON file begins and ends, without parsing it.

That lets a list of any length be read in pieces, by several workers, and lets one damaged game
fail alone. Every span is still validated by a JSON parser.
"""

import numpy as np

from cgap.hanabi.kernels.compiling import kernel

_OPEN, _CLOSE, _QUOTE, _BACKSLASH, _SPACE, _COMMA, _OPEN_LIST, _CLOSE_LIST = b'{}"\\ ,[]'


@kernel
def next_span(text: np.ndarray, start: int) -> tuple[int, int]:
    """The next outermost object from `start`, or the stray text before it.

    The span is empty if only list punctuation is left, and ends at -1 if the text ends first.
    """
    while start < len(text) and (
        text[start] <= _SPACE or text[start] in (_COMMA, _OPEN_LIST, _CLOSE_LIST)
    ):
        start += 1
    if start == len(text):
        return start, start
    depth, is_in_string, is_escaped = 0, False, False
    for place in range(start, len(text)):
        byte = text[place]
        if is_in_string:
            is_in_string = is_escaped or byte != _QUOTE
            is_escaped = not is_escaped and byte == _BACKSLASH
        elif byte == _QUOTE:
            is_in_string = True
        elif byte == _OPEN:
            if depth == 0 and place > start:
                return start, place
            depth += 1
        elif byte == _CLOSE and depth > 0:
            depth -= 1
            if depth == 0:
                return start, place + 1
    return start, -1
