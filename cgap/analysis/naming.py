"""Labels for kinds of actor, and for the groups that every analysis keeps apart."""

from collections.abc import Iterable

from cgap.base.sql import Row
from cgap.hanabi.game import AGENT, HUMAN, STANDARD_VARIANT, UNLABELLED, usual_hand_size

KINDS = {HUMAN: "people", AGENT: "agents", UNLABELLED: "unlabelled seats"}
# Part of the note of each row that has no interval because its independent unit is unknown.
UNKNOWN_PEOPLE = "cgap cannot tell who is who"


def who_played(setting: str, kind: str | None = None) -> str:
    """Whose moves a group has, and with whom. Without `kind`, all who sat at such tables."""
    if setting == UNLABELLED:
        return " with ".join(dict.fromkeys([KINDS[kind or UNLABELLED], KINDS[UNLABELLED]]))
    sides = [KINDS[HUMAN if side == "human" else AGENT] for side in setting.split("-")]
    return " with ".join(reversed(sides) if kind == AGENT else sides)


def unusual(row: Row) -> list[str]:
    """Whatever about a group's games is not the standard game for two."""
    parts = [f"{row['n_players']} players"] if row.get("n_players") not in (2, None) else []
    if row.get("variant") not in (STANDARD_VARIANT, None):
        parts.append(row["variant"])
    if row.get("hand_size") and row["hand_size"] != usual_hand_size(row["n_players"]):
        parts.append(f"hands of {row['hand_size']}")
    return parts


def group_label(group: Row) -> str:
    """Such as "pilot, 2 players: people with agents"."""
    if not group:
        return "pooled"
    games = [group["dataset"], *["2 players"] * (group["n_players"] == 2), *unusual(group)]
    return f"{', '.join(games)}: {who_played(group['setting'], group.get('actor_kind'))}"


def questions_in(rows: Iterable[Row]) -> list[str]:
    """What the rows' notes ask the user, each once."""
    notes = (str(row.get("note")).partition("; ")[0] for row in rows)
    return list(dict.fromkeys(f"{note}." for note in notes if UNKNOWN_PEOPLE in note))
