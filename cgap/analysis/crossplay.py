"""Self-play against cross-play, in a dataset where each agent has played each other one."""

from collections.abc import Sequence
from typing import NamedTuple

import duckdb
import numpy as np

from cgap.base.definitions import query_text
from cgap.base.sql import Row, rows_of
from cgap.stats.crossplay import Estimate, self_against_cross


class _Scale(NamedTuple):
    # The column of `pair_sums` that the measure's sum is divided by.
    size: str
    least: float
    most: float


_MEASURES = {
    "score": _Scale("n_games", 0, 25),
    "lenient_score": _Scale("n_games", 0, 25),
    "strikeout_rate": _Scale("n_games", 0, 1),
    "gap": _Scale("n_plays", -1, 1),
}


class CrossplayTables(NamedTuple):
    # A row for each measure.
    measures: list[Row]
    # A row for each cell of the matrix, which is symmetric.
    pairs: list[Row]


def crossplay_tables(
    connection: duckdb.DuckDBPyConnection, dataset: str, agents: Sequence[str]
) -> CrossplayTables:
    sums = {
        frozenset((row["actor"], row["partner"])): row
        for row in rows_of(connection, query_text("pair_sums"), dataset)
    }
    cells = [
        sums[frozenset((actor, partner))] | {"actor": actor, "partner": partner}
        for actor in agents
        for partner in agents
    ]
    return CrossplayTables(
        [_measure_row(name, cells, len(agents)) for name in _MEASURES], list(map(_means, cells))
    )


def _measure_row(measure: str, cells: Sequence[Row], n_agents: int) -> Row:
    scale = _MEASURES[measure]
    totals, sizes = (
        np.array([cell[name] for cell in cells], float).reshape(n_agents, n_agents)
        for name in (measure, scale.size)
    )
    # That no game struck out does not show that none can.
    least_se = 1 / sizes.trace() if measure == "strikeout_rate" else 0
    found = self_against_cross(totals, sizes, least_se)
    span = scale.most - scale.least
    return {
        "measure": measure,
        "self_play": found.self_play.value,
        "cross_play": found.cross_play.value,
        "difference": found.difference.value,
        **_interval("", found.difference, -span, span),
        "p_value": found.p_value,
        **_interval("self_play_", found.self_play, scale.least, scale.most),
        **_interval("cross_play_", found.cross_play, scale.least, scale.most),
        "n_agents": n_agents,
    }


def _interval(prefix: str, estimate: Estimate, least: float, most: float) -> Row:
    return {
        prefix + name: None if end is None else float(np.clip(end, least, most))
        for name, end in (("ci_low", estimate.low), ("ci_high", estimate.high))
    }


def _means(cell: Row) -> Row:
    return cell | {
        name: cell[name] / cell[scale.size] if cell[scale.size] else None
        for name, scale in _MEASURES.items()
    }
