"""Every built-in agent by name, with what it supports."""

from dataclasses import dataclass
from enum import IntEnum, auto

from cgap.base.errors import CgapError
from cgap.hanabi.game import EMPTY_HINTS, MIN_PLAYERS
from cgap.hanabi.numbering import TABLE_SIZES


class Strategy(IntEnum):
    SIMPLE = auto()
    IGGI = auto()
    INTERNAL = auto()
    OUTER = auto()
    PIERS = auto()
    BERGH = auto()
    FLAWED = auto()
    EGER_OUTER = auto()
    EGER_INTENTIONAL = auto()
    EGER_FULL = auto()
    EGER_FULL_LITERAL = auto()
    BLIND = auto()
    LADDER = auto()


@dataclass(frozen=True)
class BuiltIn:
    name: str
    strategy: Strategy
    max_players: int = TABLE_SIZES[-1]
    # Whether every move that it makes is legal under the standard rules.
    is_standard: bool = True
    # The bits of Game.rules that its games need.
    rules: int = 0
    rung: int = 0

    @property
    def number(self) -> int:
        """What kernels know it by."""
        return list(BUILT_IN).index(self.name)

    def check_table_size(self, n_players: int) -> None:
        if not MIN_PLAYERS <= n_players <= self.max_players:
            sizes = "2" if self.max_players == MIN_PLAYERS else f"2 to {self.max_players}"
            able = [name for name, agent in BUILT_IN.items() if agent.max_players >= n_players > 1]
            advice = f". These can: {', '.join(able)}" if able else ""
            raise CgapError(f"{self.name} plays games of {sizes} players, not {n_players}{advice}")


BUILT_IN = {
    agent.name: agent
    for agent in (
        BuiltIn("simple", Strategy.SIMPLE),
        BuiltIn("iggi", Strategy.IGGI),
        BuiltIn("internal", Strategy.INTERNAL),
        BuiltIn("outer", Strategy.OUTER),
        BuiltIn("piers", Strategy.PIERS),
        BuiltIn("bergh", Strategy.BERGH),
        BuiltIn("flawed", Strategy.FLAWED),
        BuiltIn("eger-outer", Strategy.EGER_OUTER, max_players=2, is_standard=False),
        BuiltIn("eger-intentional", Strategy.EGER_INTENTIONAL, max_players=2, is_standard=False),
        BuiltIn("eger-full", Strategy.EGER_FULL, max_players=2, is_standard=False),
        BuiltIn("eger-full-literal", Strategy.EGER_FULL_LITERAL, max_players=2, is_standard=False),
        BuiltIn("blind", Strategy.BLIND, is_standard=False, rules=EMPTY_HINTS),
        *(BuiltIn(f"ladder-{rung}", Strategy.LADDER, rung=rung) for rung in range(5)),
        BuiltIn("eger-outer-standard", Strategy.EGER_OUTER, max_players=2),
        BuiltIn("eger-intentional-standard", Strategy.EGER_INTENTIONAL, max_players=2),
        BuiltIn("eger-full-standard", Strategy.EGER_FULL, max_players=2),
    )
}
