"""The fixed partners that an agent is evaluated with."""

from collections.abc import Collection

from cgap.agents.compiled.registry import COMPILED_AGENTS
from cgap.hanabi.game import hash64

# Evaluations can be compared only within one panel. Any change to its agents needs a new name.
PANEL_NAME = "panel-v2"
PANEL = (
    *("simple", "iggi", "internal", "outer", "piers", "bergh", "flawed"),
    *("eger-outer-standard", "eger-intentional-standard", "eger-full-standard"),
)
PANEL_DECKS = 100
# Strong partners and references, for two players. An agent's games with them have a dataset of
# their own. The first reads hints literally, the second has grounded conventions, and the third
# has a private code from self-play.
TRAINED_PARTNERS = ("offbelief-1", "offbelief-5", "selfplay-a")
# The source of an agent's games with them.
WITH_TRAINED_SOURCE = "trained-v1"


def members(n_players: int) -> list[str]:
    return [name for name in PANEL if COMPILED_AGENTS[name].max_players >= n_players]


def reference_agents(n_players: int) -> list[str]:
    """The agents whose own evaluations a card shows for comparison."""
    return [*members(n_players), *(TRAINED_PARTNERS if n_players == 2 else ())]


def name_of_panel(partners: Collection[str], n_players: int) -> str:
    if set(partners) == set(members(n_players)):
        return PANEL_NAME
    return f"panel-{hash64(repr(sorted(partners)).encode()) >> 32:08x}"


def reference_dataset(panel: str, member: str, n_players: int) -> str:
    """Where a reference agent's own evaluation is.

    With two players, one game counts for both members, so they share a dataset. At a larger table
    the evaluated agent has one seat and its partner all the others, so each needs its own.
    """
    if n_players > 2:
        return f"{panel}-{n_players}p-{member}"
    return f"{panel}-trained" if member in TRAINED_PARTNERS else panel
