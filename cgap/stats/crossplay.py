"""Self-play against cross-play, with the agents as the sample.

The standard error is a jackknife that leaves out one agent, and every pair that it is in. Alone it
covers too seldom when seeds fall into clusters that share a code, so two things are added:

- It is never taken to be smaller than if the pairs were independent. With two clusters of equal
  size, every agent has the same influence, and the jackknife is zero.
- A cluster shows only if two of its seeds are drawn. The interval of the difference reaches further
  towards zero, by the share of all pairs that such a missed cluster could hold.
"""

from typing import NamedTuple

import numpy as np

from cgap.base.margins import FEWEST_AGENTS
from cgap.stats.intervals import p_value

_LEVEL = 0.975


class Estimate(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None


class SelfAndCrossPlay(NamedTuple):
    self_play: Estimate
    cross_play: Estimate
    difference: Estimate
    p_value: float | None = None


def self_against_cross(
    totals: np.ndarray, sizes: np.ndarray, least_se: float = 0
) -> SelfAndCrossPlay:
    """Each side is a sum of totals over a sum of sizes.

    Both matrices are symmetric, with a row for each agent and self-play on the diagonal. Every
    cell must have decks of its own, so that the luck of the deal shows as noise between cells.
    """
    from scipy import special

    n_agents, is_self = len(totals), np.eye(len(totals), dtype=bool)
    own, own_left_out = _ratios(totals * is_self, sizes * is_self, 1)
    cross, cross_left_out = _ratios(totals * ~is_self, sizes * ~is_self, 2)
    values = (own, cross, own - cross)
    left_out = np.array([own_left_out, cross_left_out, own_left_out - cross_left_out])
    if n_agents < FEWEST_AGENTS or np.isnan(left_out).any():
        own_alone, cross_alone, difference = (Estimate(None if np.isnan(v) else v) for v in values)
        return SelfAndCrossPlay(own_alone, cross_alone, difference)
    between_pairs = _se_between_pairs(totals, sizes)
    jackknife = np.sqrt((n_agents - 1) * left_out.var(axis=1))
    se = np.maximum(jackknife, [0, between_pairs, between_pairs]).clip(least_se)
    half_width = special.stdtrit(n_agents - 1, _LEVEL) * se
    low, high = values - half_width, values + half_width
    # Pairs within a missed cluster would play as in self-play.
    missed = special.betaincinv(2, n_agents - 1, _LEVEL) ** 2
    down, up = missed * max(low[2], 0), missed * max(-high[2], 0)
    low, high = low - (0, up, down), high + np.array([0, down, up])
    first, second, third = map(Estimate, values, low.tolist(), high.tolist())
    return SelfAndCrossPlay(first, second, third, p_value(values[2], se[2], n_agents - 1))


def _ratios(totals: np.ndarray, sizes: np.ndarray, n_rows_of_cell: int) -> tuple[float, np.ndarray]:
    """The ratio with all agents, and without each in turn. NaN where nothing is left."""
    total, size = (part.sum() / n_rows_of_cell for part in (totals, sizes))
    without = _divided(total - totals.sum(axis=1), size - sizes.sum(axis=1))
    return float(_divided(total, size)), without


def _se_between_pairs(totals: np.ndarray, sizes: np.ndarray) -> float:
    """The standard error of the mean drop from two agents' self-play to their cross-play."""
    cells = _divided(totals, sizes)
    losses = (cells.diagonal() + cells.diagonal()[:, None]) / 2 - cells
    losses = losses[np.triu_indices(len(cells), 1)]
    losses = losses[~np.isnan(losses)]
    return float(losses.std(ddof=1) / np.sqrt(len(losses))) if len(losses) > 1 else 0.0


def _divided(totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.asarray(totals / np.where(sizes > 0, sizes, np.nan))
