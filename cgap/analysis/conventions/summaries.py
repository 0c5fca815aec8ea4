"""The conventions shown in the report and on an agent's evaluation card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from cgap.analysis.conventions.agreement import MISREAD, check_readings, peoples_readings
from cgap.analysis.conventions.discovery import Conventions, Finding, discover
from cgap.analysis.conventions.evidence import SAYS
from cgap.analysis.conventions.gap_share import GapShare, explained_share
from cgap.analysis.conventions.sample import QUICK_GAMES, GameSampler
from cgap.base.definitions import query_text
from cgap.base.sql import Row, named, rows_of, select
from cgap.store.scope import scoped

_MOST_GROUPS, LEADING_RULES = 6, 2
_OF_MISREADING = (
    "rule", "claim", "condition", "n", "literal", "actual", "ci_low", "ci_high", "people_rate"
)  # fmt: skip


def leading_conventions(
    sampler: GameSampler, datasets: Sequence[str], stand_ins: Mapping[str, str] | None = None
) -> list[tuple[Conventions, GapShare]]:
    """What one actor's hints say in each of the largest groups of games, from a small sample."""
    sampler = replace(sampler, most_games=QUICK_GAMES)
    connection = sampler.connection
    # The rules are about whole games, so the gap that they explain is of all their plays.
    whole = dict(stand_ins or {})
    plays = whole.pop("counted_plays", None)
    # A report on one actor's plays is not about its partners' conventions.
    listing = select(f"({plays})", named(["actor"]), is_distinct=True)
    chosen = {row["actor"] for row in rows_of(connection, listing)} if plays else set()
    with scoped(connection, datasets, whole):
        actors = [one for one in sampler.actors(None) if not chosen or one["actor"] in chosen]
        if not actors:
            return []
        connection.register("cgap_actors", pa.Table.from_pylist(actors))
        leaders = rows_of(connection, query_text("convention_leaders"), _MOST_GROUPS)
        found = [discover(connection, sampler.sample(leader), [SAYS]) for leader in leaders]
        return [(one, explained_share(connection, one.sample, one.shifts)) for one in found]


@dataclass(frozen=True)
class CardConventions:
    conventions: Conventions
    gap_share: GapShare
    # Each way in which people read hints, tried on this actor's.
    for_people: list[Finding]


def misreadings(found: CardConventions | None) -> list[Row]:
    """People's readings that are right clearly less often after its hints than after theirs."""
    rows = [finding.row for finding in found.for_people] if found else []
    return [
        {"readers": row["actor"]} | {name: row[name] for name in _OF_MISREADING}
        for row in rows
        if row["verdict"] == MISREAD
    ]


def conventions_for_card(sampler: GameSampler, dataset: str, actor: str) -> CardConventions | None:
    """For the group in which the actor played most. None if none of its games records hints."""
    if not (groups := sampler.actors(dataset, actor)):
        return None
    sample = sampler.sample(max(groups, key=lambda group: group["n_games"]))
    readings = [] if sample.key["actor_kind"] == "human" else peoples_readings(sample.key)
    found = discover(sampler.connection, sample)
    return CardConventions(
        found,
        explained_share(sampler.connection, sample, found.shifts),
        check_readings(sampler.connection, readings, sample),
    )
