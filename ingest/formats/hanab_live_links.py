"""hanab.live's compressed replay links, which hold a whole game but no names or options."""

import re
import string
from collections.abc import Iterator, Sequence

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import DISCARD, RANK_HINT, Game
from cgap.hanabi.variants import variant_numbered
from cgap.ingest.containers.file import File
from cgap.ingest.formats.hanab_live_actions import END_CONDITIONS
from cgap.ingest.formats.reader import Reader, card_code, move_bytes

_SYMBOLS = string.ascii_lowercase + string.digits + string.ascii_uppercase
_ENDS_WITHOUT_OPTIONS = (END_CONDITIONS["normal"], END_CONDITIONS["strikeout"])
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
    parts = text.replace("-", "").replace("%2C", ",").split(",")
    match = _GAME.fullmatch(",".join(parts[:3]))
    if not match or match[3] < match[2] or match[6] < match[5]:
        raise Unreadable("the link is cut off or damaged")
    n_players, low_rank, high_rank, low_type, high_type, variant_id = map(
        int, match.group(1, 2, 3, 5, 6, 8)
    )
    variant = variant_numbered(variant_id)
    cards = [divmod(_SYMBOLS.index(symbol), high_rank - low_rank + 1) for symbol in match[4]]
    numbers = [_SYMBOLS.index(symbol) for symbol in match[7]]
    actions = []
    for number, target in zip(numbers[::2], numbers[1::2], strict=True):
        value, kind = divmod(number, high_type - low_type + 1)
        actions.append((kind + low_type, target, value - 1))
    is_new = _counts_from_one(actions, n_players, has_seed=len(parts) > 3)
    moves, is_closed, is_terminated = bytearray(), False, False
    for turn, (kind, target, value) in enumerate(actions):
        if is_closed:
            raise Unreadable("actions follow the one that ends the game", turn)
        if is_closed := kind > RANK_HINT:
            # The new form counts the end conditions from 0.
            is_terminated = value + is_new not in _ENDS_WITHOUT_OPTIONS
        else:
            moves += move_bytes(turn, kind, target - is_new, value if kind > DISCARD else 0)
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


def _counts_from_one(actions: list[tuple[int, int, int]], n_players: int, has_seed: bool) -> bool:
    """Whether targets are stored plus one, as in the new form, whose fourth part is the seed.

    The targets themselves tell best: a chat program drops the comma before an empty seed, and in a
    sentence or a CSV file a comma may follow an old link.
    """
    if any(target == 0 for kind, target, _ in actions if kind <= RANK_HINT):
        return False
    return has_seed or any(
        DISCARD < kind <= RANK_HINT and to == n_players for kind, to, _ in actions
    )


READER = Reader("hanab.live links", recognises, read)
