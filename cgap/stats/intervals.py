"""The gap with a percentile bootstrap interval, resampled from sums that SQL made."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import duckdb
import numpy as np
from scipy import special

from cgap.base.definitions import GRAIN, query_text
from cgap.base.sql import Row, fewest_clusters, identifier, rows_of

RESAMPLES = 10_000
LEVELS = {"plays": None, "games": "game_id", "players": "player"}
# Clusters with equal sums count once towards this. Past it, the sandwich interval is as good.
MOST_RESAMPLED = 10_000
_DRAWS_AT_ONCE = 1 << 16
# A multinomial count costs about as much as drawing this many clusters one by one.
_COST_OF_COUNT = 15
_DOMINANT_SHARE = 0.25
# A grouping column that has one of these names gets the prefix `by_`.
_RESULTS = ("n_plays", "mean_p", "loss_rate", "gap", "ci_low", "ci_high", "n_clusters", "note")


def gap_intervals(
    connection: duckdb.DuckDBPyConnection,
    relation: str,
    by: Sequence[str],
    cluster: str | None,
    unit: str,
    *,
    person: str = "null",
    seed: int = 0,
) -> list[Row]:
    """One row for each group of `relation`, which has the columns p_loss and is_loss.

    cluster: SQL for the unit that is resampled; None for single rows.
    unit:    what to call such units.
    person:  SQL for who made a row's move, if it was a person.
    """
    key = ", ".join(f"{identifier(column)} := {identifier(column)}" for column in by)
    connection.execute(
        f"create or replace temp view selection as select "
        f"{f'struct_pack({key})' if by else 0} as group_key, {cluster or 'null'} as cluster, "
        f"{person} as person, p_loss, is_loss from {relation}"
    )
    groups = rows_of(connection, query_text("cluster_sums" if cluster else "play_sums"))
    fewest = fewest_clusters(connection)
    busiest = rows_of(connection, query_text("busiest_players"))
    # Each group has its own generator, so neither threads nor other groups change its interval.
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        intervals = list(threads.map(lambda group: _interval(group, unit, fewest, seed), groups))
    rows = []
    for group, (low, high, method), top in zip(groups, intervals, busiest, strict=True):
        if (top["top_share"] or 0) > _DOMINANT_SHARE:
            method += f"; one person made {top['top_share']:.0%} of these moves"
        rows.append(
            {
                f"by_{name}" if name in _RESULTS else name: label
                for name, label in (group["group_key"] or {}).items()
            }
            | {name: group[name] for name in ("n_plays", "mean_p", "loss_rate", "gap")}
            | {"ci_low": low, "ci_high": high, "n_clusters": group["n_clusters"], "note": method}
        )
    return rows


def _interval(group: Row, unit: str, fewest: int, seed: int) -> tuple[Any, Any, str]:
    if group["has_unknown"]:
        return None, None, f"no interval: the source does not identify the {unit}"
    if group["n_clusters"] < fewest:
        return None, None, f"no interval: too few {unit} ({group['n_clusters']}; it takes {fewest})"
    if len(group["copies"]) > MOST_RESAMPLED:
        gap, margin = group["gap"], group["sandwich_margin"]
        return gap - margin, gap + margin, f"sandwich interval: over {MOST_RESAMPLED:,} {unit}"
    sums = (np.array(group[name]) for name in ("totals", "sizes", "copies"))
    return *bootstrap(*sums, seed=seed), f"bootstrap over {unit}"


def bootstrap(
    totals: np.ndarray, sizes: np.ndarray, copies: np.ndarray, *, seed: int
) -> tuple[float, float]:
    """The 95% interval of sum(totals) / sum(sizes), where cluster i occurs `copies[i]` times."""
    generator, n_clusters = np.random.default_rng(seed), int(copies.sum())
    # One complex number holds both sums, which halves the memory traffic.
    clusters = totals + 1j * sizes
    is_counted = n_clusters > _COST_OF_COUNT * len(copies)
    spelt_out = clusters if is_counted else np.repeat(clusters, copies)
    per_round = max(1, _DRAWS_AT_ONCE // len(spelt_out))
    resampled = []
    for done in range(0, RESAMPLES, per_round):
        n = min(per_round, RESAMPLES - done)
        if is_counted:
            resampled.append(
                (generator.multinomial(n_clusters, copies / n_clusters, n) * clusters).sum(axis=1)
            )
        else:
            resampled.append(
                spelt_out.take(generator.integers(n_clusters, size=(n, n_clusters))).sum(axis=1)
            )
    sums = np.concatenate(resampled)
    # Plain percentiles are too narrow with few clusters. Hesterberg (2015) widens them as
    # Student's t widens the normal; with hundreds of clusters they are 2.5 and 97.5 again.
    widening = np.sqrt(n_clusters / (n_clusters - 1))
    tail = special.ndtr(widening * special.stdtrit(n_clusters - 1, 0.025))
    low, high = np.quantile(sums.real / sums.imag, [tail, 1 - tail])
    return float(low), float(high)


def intervals_at_three_levels(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """People's gap, with intervals over plays, over games and over players (Table 2)."""
    human_plays = "(from counted_plays where actor_kind = 'human')"
    return [
        row
        for unit, cluster in LEVELS.items()
        for row in gap_intervals(connection, human_plays, GRAIN, cluster, unit)
    ]
