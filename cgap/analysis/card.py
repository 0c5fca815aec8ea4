"""The numbers on an actor's card."""

from collections.abc import Iterator

from cgap.agents.panel import PANEL_NAME, PANELS, members, reference_dataset
from cgap.analysis.evaluations import Evaluations
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import Row, rows_of
from cgap.hanabi.numbering import TABLE_SIZES
from cgap.store.scope import scoped


class Subject:
    """An actor in a dataset, and what it is measured against."""

    def __init__(self, dataset: str, actor: str, store: StrPath | None) -> None:
        self.dataset, self.actor = dataset, actor
        with open_for_analysis(store) as connection:
            existing_datasets(connection, [dataset])
            with scoped(connection, [dataset]):
                run = Evaluations(connection).whole(dataset)
                query = "select actor, list(distinct n_players) from counted_seats group by all"
                sizes = dict(connection.execute(query).fetchall())
        if actor not in sizes:
            actors = ", ".join(sorted(sizes)) or "none"
            raise CgapError(f"{actor!r} has no counted game in {dataset}. Its actors: {actors}")
        self.table_sizes: list[int] = sorted(sizes[actor])
        # The partners in an evaluation have played one agent, and not the panel.
        self.panel = run.panel if run and (run.actor == actor or run.is_reference) else None
        self.reference_panel = self.panel if self.panel in PANELS else PANEL_NAME

    def references(self) -> Iterator[tuple[str, str, int]]:
        """The dataset, name and table size of each reference agent."""
        for size in (size for size in self.table_sizes if size in TABLE_SIZES):
            for member in members(self.reference_panel, size):
                yield reference_dataset(self.reference_panel, member, size), member, size


def card_numbers(subject: Subject, store: StrPath | None) -> Row:
    dataset, actor = own = subject.dataset, subject.actor
    marks = {(home, member) for home, member, _ in subject.references()}
    with open_for_analysis(store) as connection:
        with_people = "select distinct dataset from seats where actor_kind = 'human'"
        marks |= {(name, "human") for (name,) in connection.execute(with_people).fetchall()}
        with scoped(connection, sorted({dataset, *(home for home, _ in marks)})):
            summaries = rows_of(connection, "from actor_summary")
        with scoped(connection, [dataset]):
            parts = {
                part: rows_of(connection, query_text(f"card_{part}"), actor)
                for part in ("partners", "calibration", "cues")
            }
            fallbacks = rows_of(connection, query_text("fallback_shares"), dataset)
        paper = rows_of(connection, query_text("published_gaps"))
    return {
        "actor": actor,
        "dataset": dataset,
        "warnings": fallback_warnings(fallbacks),
        "panel": subject.panel,
        "reference_panel": subject.reference_panel,
        "n_fallbacks": sum(row["n_fallbacks"] for row in fallbacks if row["actor"] == actor),
        "measures": [row for row in summaries if (row["dataset"], row["actor"]) == own],
        **parts,
        "references": [
            row
            for row in summaries
            if (row["dataset"], row["actor"]) in marks - {own}
            and row["n_players"] in subject.table_sizes
        ],
        "published": paper,
    }


def fallback_warnings(shares: list[Row]) -> list[str]:
    return [
        f"{row['share']:.0%} of the moves of {row['actor']} are fallbacks for unusable replies, "
        "so these games say little about it."
        for row in shares
        if row["share"] > 0.5
    ]
