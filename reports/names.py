"""What groups and actors are called, and how they are marked."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cgap.analysis.naming import KINDS, unusual, who_played
from cgap.base.sql import Row
from cgap.hanabi.game import AGENT, UNLABELLED


class Mark(NamedTuple):
    meaning: str
    colour: str
    shape: str


# The same in every chart. The colours are from Okabe and Ito's colour-blind-safe set.
PEOPLE = Mark(who_played("human-human"), "#D55E00", "circle")
PEOPLE_WITH_AGENTS = Mark(who_played("human-ai"), "#CC79A7", "square")
AGENTS_WITH_PEOPLE = Mark(who_played("human-ai", AGENT), "#56B4E9", "triangle-down")
AGENTS = Mark(who_played("ai-ai"), "#0072B2", "triangle-up")
UNKNOWN = Mark(who_played(UNLABELLED), "#767676", "circle")
PUBLISHED = Mark("the paper's value", "#8c959f", "diamond")
PREDICTED = Mark("predicted for people", "#009E73", "cross")
ESTIMATE = Mark("estimate", "#0072B2", "circle")
MARKS = (
    PEOPLE, PEOPLE_WITH_AGENTS, AGENTS_WITH_PEOPLE, AGENTS, UNKNOWN, PREDICTED, PUBLISHED, ESTIMATE,
)  # fmt: skip
SETTINGS = {
    "human-human": PEOPLE, "human-ai": PEOPLE_WITH_AGENTS, "ai-ai": AGENTS, UNLABELLED: UNKNOWN,
}  # fmt: skip

MISSING = "(missing)"


def mark_of(row: Row, kind: str = "actor_kind") -> Mark:
    """`kind` is the column that says who made the moves."""
    if row.get("published") is not None and not row.get("n_plays"):
        return PUBLISHED
    if row.get("is_predicted"):
        return PREDICTED
    if row.get("setting") == "human-ai" and row.get(kind) == AGENT:
        return AGENTS_WITH_PEOPLE
    return SETTINGS.get(row.get("setting", ""), ESTIMATE) if "dataset" in row else ESTIMATE


def in_words(actor: str) -> str:
    """An actor, a kind of actor, a partner or a subject."""
    lead = "humans with " if actor.startswith("humans with ") else ""
    parts = (KINDS.get(part, part) for part in actor.removeprefix(lead).split(" + "))
    return lead.replace("humans", "people") + " + ".join(parts)


def value_in_words(value: object) -> str:
    """A user's own label. NULL must not look like the text `None`."""
    return MISSING if value is None else str(value) or "(empty)"


def group_name(row: Row) -> str:
    return Names().group(row)


@dataclass
class Names:
    # Datasets that have a name in words.
    titles: dict[str, str] = field(default_factory=dict)
    # Datasets whose groups only the setting tells apart.
    mixed: set[str] = field(default_factory=set)

    def learn(self, game_counts: Iterable[Row]) -> None:
        for row in game_counts:
            if row["is_simulated"]:
                self.titles.setdefault(row["dataset"], f"{row['dataset']} (simulated)")
            if row["is_mixed"]:
                self.mixed.add(row["dataset"])

    def dataset(self, row: Row) -> str:
        name = row.get("dataset") or ""
        return ", ".join([self.titles.get(name, name), *unusual(row)])

    def group(self, row: Row) -> str:
        is_mixed = row.get("dataset") in self.mixed and "setting" in row
        return self.dataset(row) + (f": {SETTINGS[row['setting']].meaning}" if is_mixed else "")
