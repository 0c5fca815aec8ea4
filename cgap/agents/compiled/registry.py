"""Every compiled agent by name, with what it supports."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import partial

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
class CompiledAgent:
    name: str
    strategy: Strategy
    max_players: int = TABLE_SIZES[-1]
    # Whether every move that it makes is legal under the standard rules.
    is_standard: bool = True
    # The bits of Game.rules that its games need.
    rules: int = 0
    # For a ladder agent: how many times in four it trusts a hint.
    rung: int = 0

    @property
    def number(self) -> int:
        """Its index in the registry, by which kernels know it."""
        return list(COMPILED_AGENTS).index(self.name)

    def check_table_size(self, n_players: int) -> None:
        if not MIN_PLAYERS <= n_players <= self.max_players:
            sizes = "2" if self.max_players == MIN_PLAYERS else f"2 to {self.max_players}"
            able = [a.name for a in COMPILED_AGENTS.values() if a.max_players >= n_players > 1]
            advice = f". These can: {', '.join(able)}" if able else ""
            raise CgapError(f"{self.name} plays games of {sizes} players, not {n_players}{advice}")


# Eger's agents as they were in HanabiData, where they may discard at 8 tokens.
_as_recorded = partial(CompiledAgent, max_players=2, is_standard=False)
COMPILED_AGENTS = {
    agent.name: agent
    for agent in (
        CompiledAgent("simple", Strategy.SIMPLE),
        CompiledAgent("iggi", Strategy.IGGI),
        CompiledAgent("internal", Strategy.INTERNAL),
        CompiledAgent("outer", Strategy.OUTER),
        CompiledAgent("piers", Strategy.PIERS),
        CompiledAgent("bergh", Strategy.BERGH),
        CompiledAgent("flawed", Strategy.FLAWED),
        _as_recorded("eger-outer", Strategy.EGER_OUTER),
        _as_recorded("eger-intentional", Strategy.EGER_INTENTIONAL),
        _as_recorded("eger-full", Strategy.EGER_FULL),
        _as_recorded("eger-full-literal", Strategy.EGER_FULL_LITERAL),
        CompiledAgent("blind", Strategy.BLIND, is_standard=False, rules=EMPTY_HINTS),
        *(CompiledAgent(f"ladder-{rung}", Strategy.LADDER, rung=rung) for rung in range(5)),
        CompiledAgent("eger-outer-standard", Strategy.EGER_OUTER, max_players=2),
        CompiledAgent("eger-intentional-standard", Strategy.EGER_INTENTIONAL, max_players=2),
        CompiledAgent("eger-full-standard", Strategy.EGER_FULL, max_players=2),
    )
}
