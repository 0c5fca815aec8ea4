"""Labels for kinds of actor, and for the groups that every analysis keeps apart."""

from collections.abc import Iterable

from cgap.base.sql import Row
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED, usual_hand_size

KINDS = {HUMAN: "people", AGENT: "agents", UNLABELLED: "unlabelled seats"}
# Part of the note of each row that has no interval because its independent unit is unknown.
UNKNOWN_PEOPLE = "cgap cannot tell who is who"


def group_label(group: Row) -> str:
    if not group:
        return "pooled"
    parts = [group["dataset"], f"{group['n_players']} players", group["variant"]]
    if group["hand_size"] != usual_hand_size(group["n_players"]):
        parts.append(f"hands of {group['hand_size']}")
    kind = [KINDS[group["actor_kind"]]] if "actor_kind" in group else []
    return ", ".join([*parts, group["setting"], *kind])


def questions_in(rows: Iterable[Row]) -> list[str]:
    """What the rows' notes ask the user, each once."""
    notes = (str(row.get("note")).partition("; ")[0] for row in rows)
    return list(dict.fromkeys(f"{note}." for note in notes if UNKNOWN_PEOPLE in note))
