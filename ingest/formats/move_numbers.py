"""Read the move numbers and card names of the Hanabi Learning Environment and its successors."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import Any

from cgap.base.errors import Unreadable
from cgap.hanabi.game import MAX_MOVES
from cgap.hanabi.numbering import numbered_moves
from cgap.ingest.formats.reader import card_code

COLOURS = "RYGWB"
_CARDS = {
    f"{colour}{rank}": card_code(suit, rank)
    for suit, colour in enumerate(COLOURS)
    for rank in range(1, 6)
}


def decode_moves(
    numbers: Sequence[int], n_players: int, hand_size: int, n_colours: int = 5
) -> bytes:
    by_seat = [numbered_moves(n_players, hand_size, n_colours, seat) for seat in range(n_players)]
    if len(numbers) > MAX_MOVES:
        raise Unreadable(f"it has more than the limit of {MAX_MOVES:,} moves")
    moves: list[Any] = list(map(dict.get, cycle(by_seat), numbers))
    if None in moves:
        turn = moves.index(None)
        raise Unreadable(f"{numbers[turn]} is not a move in a game of {n_players} players", turn)
    return b"".join(moves)


@cache
def decode_card(name: str) -> int:
    try:
        return _CARDS[name.upper()]
    except KeyError:
        raise Unreadable(f"impossible deck: {name!r:.20} is not a card") from None
