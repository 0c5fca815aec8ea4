"""The conventions that the report and the card show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from cgap.analysis.conventions.agreement import check_readings, peoples_readings
from cgap.analysis.conventions.discovery import Conventions, Finding, discover
from cgap.analysis.conventions.evidence import SAYS
from cgap.analysis.conventions.sample import QUICK_GAMES, GameSampler
from cgap.base.definitions import query_text
from cgap.base.sql import rows_of
from cgap.store.scope import scoped

_MOST_GROUPS, LEADING_RULES = 6, 2


def leading_conventions(
    source: GameSampler, datasets: Sequence[str], stand_ins: Mapping[str, str] | None = None
) -> list[Conventions]:
    """What one actor's hints say in each of the largest groups of games, from a small sample."""
    source = replace(source, most_games=QUICK_GAMES)
    connection = source.connection
    with scoped(connection, datasets, stand_ins):
        if not (actors := source.actors(None)):
            return []
        connection.register("cgap_actors", pa.Table.from_pylist(actors))
        leaders = rows_of(connection, query_text("convention_leaders"), _MOST_GROUPS)
        samples = map(source.sample, leaders)
        return [discover(connection, sample, [SAYS], LEADING_RULES) for sample in samples]


@dataclass(frozen=True)
class CardConventions:
    conventions: Conventions
    # Each way in which people read hints, tried on this actor's.
    for_people: list[Finding]


def conventions_for_card(source: GameSampler, dataset: str, actor: str) -> CardConventions | None:
    """Of the group in which the actor played most. None if no game of it has hints on record."""
    if not (groups := source.actors(dataset, actor)):
        return None
    sample = source.sample(max(groups, key=lambda group: group["n_games"]))
    readings = [] if sample.key["actor_kind"] == "human" else peoples_readings(sample.key)
    return CardConventions(
        discover(source.connection, sample), check_readings(source.connection, readings, sample)
    )
