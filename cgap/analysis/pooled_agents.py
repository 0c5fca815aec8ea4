"""Say when a comparison's interval holds only for the agents that played."""

import re
from collections.abc import Sequence

import duckdb

from cgap.analysis.comparison import Comparison, Contrast
from cgap.analysis.evaluations import Evaluations
from cgap.analysis.naming import group_label
from cgap.base.sql import among, named, rows_of, select

# Intervals over these units allow for other cards, but not for other agents.
_OVER_GAMES = re.compile(r"\w+ over (decks|games|plays|values of (deck|game)_id)\b")


def notes_on_agents(
    connection: duckdb.DuckDBPyConnection, contrast: Contrast, comparisons: Sequence[Comparison]
) -> list[str]:
    """A warning if a side pools several agents, which reads as a claim about their method.

    None is needed for a side with one agent, or for an evaluation, whose panel is fixed.
    """
    compared = {
        label
        for summary in (comparison.summary for comparison in comparisons)
        if _OVER_GAMES.match(summary["note"])
        for label in summary["compared_in"].split("; ")
    }
    if not compared:
        return []
    grain = contrast.selection.kept_apart
    columns = named(grain) | {
        "actors": "count(distinct actor)",
        "datasets": "list(distinct dataset)",
    }
    pooled_in = [
        group["datasets"]
        for side in contrast.sides
        for group in rows_of(
            connection,
            select(contrast.moves, columns, [side.condition, among("setting", ["ai-ai"])])
            + " group by all",
        )
        if group["actors"] > 1 and group_label({name: group[name] for name in grain}) in compared
    ]
    if not pooled_in or Evaluations(connection).datasets.issuperset(set().union(*pooled_in)):
        return []
    return [
        "the interval and p-value hold only for these agents, on other decks, and not for other "
        "seeds of their method. `cgap crossplay` treats the agents as the sample."
    ]
