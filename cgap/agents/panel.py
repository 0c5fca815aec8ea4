"""The fixed partners that an agent is evaluated with."""

from collections.abc import Collection

from cgap.agents.compiled.registry import BUILT_IN
from cgap.hanabi.game import hash64

# Evaluations can be compared only within one panel. Any change to its agents needs a new name.
PANEL_NAME = "panel-v2"
PANEL = (
    *("simple", "iggi", "internal", "outer", "piers", "bergh", "flawed"),
    *("eger-outer-standard", "eger-intentional-standard", "eger-full-standard"),
)
PANEL_DECKS = 100


def members(n_players: int) -> list[str]:
    return [name for name in PANEL if BUILT_IN[name].max_players >= n_players]


def name_of_panel(partners: Collection[str], n_players: int) -> str:
    if set(partners) == set(members(n_players)):
        return PANEL_NAME
    return f"panel-{hash64(repr(sorted(partners)).encode()) >> 32:08x}"


def reference_dataset(panel: str, member: str, n_players: int) -> str:
    """Where a member's own evaluation is.

    Two players' games serve both. At a larger table, being the guest is not like being a host.
    """
    return panel if n_players == 2 else f"{panel}-{n_players}p-{member}"
