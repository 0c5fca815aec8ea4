"""Intervals that treat the agents as the sample."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from seed_populations import POPULATIONS

from cgap.stats.crossplay import self_against_cross


def by_code(codes):
    """Agents score 24 with those of their own code, and 4 with the others."""
    scores = np.where(np.equal.outer(codes, codes), 24.0, 4.0)
    return self_against_cross(scores, np.ones_like(scores))


def test_the_interval_is_that_of_leaving_out_each_agent():
    totals, sizes = POPULATIONS["one code"].draw(np.random.default_rng(1), 6)
    totals[0, 1:] = totals[1:, 0] = 0
    sizes[1, 2] = sizes[2, 1] = 450

    def difference(agents):
        own, cross = [(a, a) for a in agents], list(combinations(agents, 2))
        first, second = (
            sum(totals[cell] for cell in cells) / sum(sizes[cell] for cell in cells)
            for cells in (own, cross)
        )
        return first - second

    whole, left_out = difference(range(6)), list(map(difference, combinations(range(6), 5)))
    se = (5 / 6 * sum((value - np.mean(left_out)) ** 2 for value in left_out)) ** 0.5
    found = self_against_cross(totals, sizes)
    assert found.difference == pytest.approx((whole, *stats.t.interval(0.95, 5, whole, se)))
    assert found.p_value == pytest.approx(2 * stats.t.sf(whole / se, 5))


def test_two_equal_clusters_leave_doubt_though_no_agent_stands_out():
    found = by_code([0] * 5 + [1] * 5).difference
    assert found.low < 10 < found.value < 13 < found.high


def test_seeds_that_all_differ_may_have_missed_a_shared_code():
    found = by_code(range(5))
    assert found.difference.value == 20
    assert 0 < found.difference.low < 10
    assert found.cross_play.high == pytest.approx(24 - found.difference.low)
    assert found.p_value < 0.05
    assert by_code(range(40)).difference.low > 19


def test_two_agents_or_a_side_without_plays_give_no_interval():
    assert by_code([0, 1])[2:] == ((20, None, None), None)
    found = self_against_cross(np.eye(3), np.eye(3))
    assert [side.value for side in found[:3]] == [1, None, None]


@pytest.mark.parametrize("n_seeds", [5, 10])
@pytest.mark.parametrize("name", ["one code", "three codes", "50% share a code"])
def test_intervals_hold_the_truth_about_a_population(name, n_seeds):
    assert POPULATIONS[name].coverage(n_seeds, 300, seed=7)[2] >= 0.93
