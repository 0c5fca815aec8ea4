"""The numbering of moves and cards that the Hanabi Learning Environment and its heirs share."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import Any

from cgap.base.errors import Unreadable
from cgap.hanabi.game import COLOUR_HINT, DISCARD_SLOT, MAX_MOVES, PLAY_SLOT, RANK_HINT
from cgap.ingest.formats.reader import card_code

COLOURS = "RYGWB"


@cache
def numbered_moves(n_players: int, hand_size: int, n_colours: int, seat: int) -> dict[int, bytes]:
    """Discards, plays, colour hints and rank hints, the nearest seat first."""
    others = [(seat + offset) % n_players for offset in range(1, n_players)]
    moves = [
        *((DISCARD_SLOT, slot, 0) for slot in range(hand_size)),
        *((PLAY_SLOT, slot, 0) for slot in range(hand_size)),
        *((COLOUR_HINT, other, colour) for other in others for colour in range(n_colours)),
        *((RANK_HINT, other, rank) for other in others for rank in range(1, 6)),
    ]
    return dict(enumerate(map(bytes, moves)))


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


_CARDS = {
    f"{colour}{rank}": card_code(suit, rank)
    for suit, colour in enumerate(COLOURS)
    for rank in range(1, 6)
}


@cache
def decode_card(name: str) -> int:
    try:
        return _CARDS[name.upper()]
    except KeyError:
        raise Unreadable(f"impossible deck: {name!r:.20} is not a card") from None
