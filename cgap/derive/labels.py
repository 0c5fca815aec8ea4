"""What the user says about logs that the logs do not say themselves."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from cgap.base.errors import CgapError, Unreadable
from cgap.derive.export_ids import Exported
from cgap.hanabi.game import AGENT, EMPTY_HINTS, HUMAN, UNLABELLED, Game


@dataclass(frozen=True)
class Labels:
    # HUMAN or AGENT: what the seats are that `agents` does not name.
    players: str | None = None
    agents: tuple[str, ...] = ()
    seat_names: tuple[str, ...] = ()
    allow_empty_hints: bool = False
    screen: bool = True

    def __post_init__(self) -> None:
        if self.players not in (None, HUMAN, AGENT):
            raise CgapError(f"players must be {HUMAN!r} or {AGENT!r}, not {self.players!r}")

    def apply(self, game: Game) -> None:
        if self.allow_empty_hints:
            game.rules |= EMPTY_HINTS
        game.is_screenable &= self.screen
        if game.kinds is not None and not isinstance(game, Exported):
            return
        if self.seat_names:
            if len(self.seat_names) != len(game.players):
                raise Unreadable(
                    f"--seats names {len(self.seat_names)} seats, but it has {len(game.players)}"
                )
            game.players = list(self.seat_names)
        game.players = list(map(_tidy, game.players))
        if game.kinds is not None and not self.players and not self.agents:
            return
        others = self.players or (HUMAN if self.agents else UNLABELLED)
        game.kinds = [others] * len(game.players)
        for agent in self.agents:
            for seat, name in enumerate(game.players):
                # A name matches in any letter case, and is stored as the user spelt it.
                if name and name_key(name) == name_key(agent):
                    game.players[seat], game.kinds[seat] = agent, AGENT


@lru_cache(maxsize=1 << 16)
def _tidy(name: str | None) -> str | None:
    """Names that differ only in spaces, or in how accents are stored, are one person's."""
    return unicodedata.normalize("NFC", " ".join((name or "").split())) or None


def name_key(name: str) -> str:
    """What two spellings of a name have in common."""
    return (_tidy(name) or "").casefold()


def check_dataset_name(name: str) -> None:
    if not name.strip() or len(name) > 100 or re.search(r"[\x00-\x1f]", name):
        raise CgapError(f"a dataset's name is 1 to 100 printable characters, which {name!r} is not")
