"""Labels for kinds of actor, and for the groups that every analysis keeps apart."""

from cgap.base.sql import Row
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED, usual_hand_size

KINDS = {HUMAN: "people", AGENT: "agents", UNLABELLED: "unlabelled seats"}


def group_label(group: Row) -> str:
    if not group:
        return "pooled"
    parts = [group["dataset"], f"{group['n_players']} players", group["variant"]]
    if group["hand_size"] != usual_hand_size(group["n_players"]):
        parts.append(f"hands of {group['hand_size']}")
    kind = [KINDS[group["actor_kind"]]] if "actor_kind" in group else []
    return ", ".join([*parts, group["setting"], *kind])
