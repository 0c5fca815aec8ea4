"""hanab.live's compressed replay links, which hold a whole game but no names or options."""

import re
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import RANK_HINT, Game
from cgap.hanabi.table import Card, moves_of
from cgap.hanabi.variants import variant_named, variant_numbered
from cgap.ingest.containers.file import File
from cgap.ingest.formats.hanab_live_export import as_read_back
from cgap.ingest.formats.hanab_live_replays import why_site_stops
from cgap.ingest.formats.reader import Reader, card_code, move_bytes

_SYMBOLS = string.ascii_lowercase + string.digits + string.ascii_uppercase
_LINK = r"(?:replay-json/|^[ \t]*(?=[2-6]1[57][\w-]{25,},))([\w,%-]*)"
_GAME = re.compile(r"([2-6])(\d)(\d)([a-zA-Z\d]+),(\d)(\d)((?:[a-zA-Z\d]{2})*),(\d{1,6})", re.ASCII)


def recognises(head: bytes) -> bool:
    return any(b"," in text or b"%2C" in text for text in re.findall(_LINK.encode(), head, re.M))


def read(files: Sequence[File]) -> Iterator[Item]:
    (file,) = files
    for number, line in enumerate(file.read_text().splitlines(), 1):
        for text in re.findall(_LINK, line):
            yield file.attempt(f"{file.stem}:{number}", _translate, text)


def _translate(source_id: str, text: str) -> Game:
    match = _GAME.fullmatch(",".join(text.replace("-", "").replace("%2C", ",").split(",")[:3]))
    if not match or match[3] < match[2] or match[6] < match[5]:
        raise Unreadable("the link is cut off or damaged")
    n_players, low_rank, high_rank, low_type, high_type, variant_id = map(
        int, match.group(1, 2, 3, 5, 6, 8)
    )
    variant = variant_numbered(variant_id)
    cards = [divmod(_SYMBOLS.index(symbol), high_rank - low_rank + 1) for symbol in match[4]]
    numbers = [_SYMBOLS.index(symbol) for symbol in match[7]]
    moves, is_terminated = bytearray(), False
    for turn, (number, target) in enumerate(zip(numbers[::2], numbers[1::2], strict=True)):
        value, kind = divmod(number, high_type - low_type + 1)
        kind += low_type
        if is_terminated:
            raise Unreadable("actions follow the one that ends the game", turn)
        is_terminated = kind > RANK_HINT
        if not is_terminated:
            moves += move_bytes(turn, kind, target, value - 1 if kind > 1 else 0)
    return Game(
        source="hanab.live link",
        source_id=source_id,
        has_own_id=False,
        players=[None] * n_players,
        variant=variant.name,
        deck=bytes(card_code(suit, rank + low_rank) for suit, rank in cards),
        moves=bytes(moves),
        is_terminated=is_terminated,
    )


class Link(NamedTuple):
    """One of the two is None."""

    url: str | None
    why_not: str | None = None


def link_to(game: Game) -> Link:
    """A link to a private replay of the game, if the site would show all of it."""
    game, variant = as_read_back(game), variant_named(game.variant)
    if reason := why_site_stops(game, is_link=True):
        return Link(None, reason)
    top = max(variant.ranks)
    deck = "".join(_SYMBOLS[top * suit + rank - 1] for suit, rank in map(Card.of, game.deck))
    actions = "".join(
        _SYMBOLS[4 * (value + 1 if kind > 1 else 0) + kind] + _SYMBOLS[target]
        for kind, target, value in moves_of(game)
    )
    text = f"{len(game.players)}1{top}{deck},03{actions},{variant.site_id}"
    # Despite the names, it is /replay-json/ that opens a table which the whole lobby sees.
    return Link(f"https://hanab.live/shared-replay-json/{text}")


READER = Reader("hanab.live links", recognises, read)
