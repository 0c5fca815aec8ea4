"""The default interval holds the truth in each design, and equals a jackknife done by hand."""

import designs
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cgap.stats import bootstrap
from cgap.stats.intervals import intervals_over_units, p_value
from cgap.stats.power import Planner, Population

N_STUDIES = 1500


def interval_over_units(totals, sizes):
    rows = intervals_over_units(0, totals, sizes).to_pylist()
    return (rows[0]["ci_low"], rows[0]["ci_high"]) if rows else (None, None)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize(
    "design", [designs.people, designs.people_on_the_same_decks, designs.training_seeds]
)
def test_intervals_cover(design, rng):
    assert 0.93 <= design(N_STUDIES, rng) <= 0.975


def test_many_games_on_each_deck(rng):
    assert 0.93 <= designs.shared_decks(600, rng) <= 0.975


@pytest.mark.parametrize("design", [designs.fixed_pairs, designs.people_who_mix])
def test_false_positives_are_rare(design, rng):
    assert 0.02 <= design(N_STUDIES, rng) <= 0.07


def test_the_same_people_in_both_conditions_give_the_power_of_a_paired_test(rng):
    ours, paired = designs.both_conditions(N_STUDIES, rng)
    assert ours == pytest.approx(paired, abs=0.05)
    assert 0.5 < paired < 0.8


def test_games_as_units_would_not_cover(rng):
    games = designs.play(500, rng, np.arange(24).repeat(8))
    assert designs.share_holding(designs.intervals(games, "game_id"), designs.TRUE_GAP) < 0.93


def estimate(games):
    sums = games.groupby("side")[["total", "size"]].sum()
    return (sums.index * sums["total"] / sums["size"]).sum()


def left_out(games, masks):
    return sum((estimate(games[~mask]) - estimate(games)) ** 2 for mask in masks)


def each(games, *columns):
    labels = games.groupby(list(columns)).ngroup()
    return [labels == label for label in labels.unique()]


@pytest.mark.parametrize("seed", range(4))
def test_the_macro_equals_leaving_units_out_one_by_one(seed):
    rng = np.random.default_rng(seed)
    first = rng.integers(8, size=60)
    second = (first + rng.integers(1, 8, 60)) % 8
    sides = rng.choice([1, -1], 60) if seed % 2 else 1
    games = designs.play(1, rng, *np.sort([first, second], 0), rng.integers(6, size=60), sides)
    teams = left_out(games, each(games, "person", "other"))
    people = left_out(games, [(games[["person", "other"]] == p).any(axis=1) for p in range(8)])
    decks = left_out(games, each(games, "deck"))
    cells = left_out(games, each(games, "person", "other", "deck"))
    found = designs.intervals(games).iloc[0]
    assert found["estimate"] == pytest.approx(estimate(games))
    assert found["se"] ** 2 == pytest.approx(
        teams + max(0, people - 2 * teams) + max(0, decks - cells)
    )
    assert (found["unit"], found["n_clusters"]) == ("people and decks", 8)


def test_uneven_units_have_few_degrees_of_freedom(rng):
    games = designs.play(1, rng, np.repeat(np.arange(20), [100, *[3] * 19]))
    sizes = games.groupby("person")["size"].sum()
    freedom = sizes.sum() ** 2 / (sizes**2).sum() - 1
    margin = stats.t.ppf(0.975, freedom) * left_out(games, each(games, "person")) ** 0.5
    found = designs.intervals(games).iloc[0]
    assert found["ci_high"] - found["estimate"] == pytest.approx(margin, rel=1e-4)
    assert p_value(margin, found["se"], found["freedom"]) == pytest.approx(0.05)


def test_what_is_constant_in_a_group_is_no_unit(rng):
    alone = designs.play(1, rng, np.zeros(30, int))
    with_guests = designs.play(1, rng, np.zeros(30, int), 1 + np.arange(30) % 6)
    one_deck = designs.play(1, rng, deck=np.zeros(30, int))
    for games, unit, column in (
        (alone, "games", "deck"),
        (with_guests, "people", "other"),
        (one_deck, "games", "total"),
    ):
        found = designs.intervals(games).iloc[0]
        assert found["unit"] == unit
        assert found["se"] ** 2 == pytest.approx(left_out(games, each(games, column)))


@pytest.mark.parametrize(
    "sides", [1, designs.arms(np.arange(60)), designs.arms(np.arange(60) // 6)]
)
def test_sums_outside_a_store_get_the_same_interval(sides, rng):
    games = designs.play(1, rng, np.arange(10).repeat(6), side=sides)
    sums = games.pivot_table(["total", "size"], "person", "side", "sum", fill_value=0)
    columns = [sums.get((name, side), 0) for side in (1, -1) for name in ("total", "size")]
    expected = designs.intervals(games).iloc[0]
    (found,) = intervals_over_units(0, *columns).to_pylist()
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(
        (expected["ci_low"], expected["ci_high"])
    )
    assert interval_over_units([1, 2], [3, 4]) == (None, None)


@pytest.mark.parametrize("cost", [0, 1000])
def test_both_ways_of_resampling_equal_scipys_bootstrap(cost, monkeypatch):
    sums, copies = np.array([[0, 4, 1, 3], [2.5, 6, 0, 0], [-1, 2, 2, 5]]), np.array([200, 150, 50])
    expected = stats.bootstrap(
        list(np.repeat(sums, copies, axis=0).T),
        lambda t, n, u, m, axis: t.sum(axis) / n.sum(axis) - u.sum(axis) / m.sum(axis),
        n_resamples=4000,
        paired=True,
        method="percentile",
        rng=0,
    )
    monkeypatch.setattr(bootstrap, "_COST_OF_COUNT", cost)
    assert bootstrap.bootstrap(sums, copies, seed=1)[:2] == pytest.approx(
        tuple(expected.confidence_interval), abs=3e-3
    )


@pytest.mark.parametrize(("is_within", "n_people"), [(False, 80), (True, 24)])
def test_planned_power_is_that_of_simulated_studies(is_within, n_people, rng):
    """The pilot's people have three games each, so most of how they seem to differ is luck."""
    pilot = designs.play(1, rng, np.arange(3000).repeat(3))
    population = Population(pilot.assign(team_id=pilot["person"], partner="agent"))
    assert population.variance**0.5 == pytest.approx(designs.BETWEEN_PEOPLE, abs=0.012)
    planned, _ = Planner(population.participants(4, rng), 0.06, is_within).simulate(n_people, rng)
    person = np.arange(n_people).repeat(8 if is_within else 4)
    sides = designs.arms(np.arange(len(person)) if is_within else person)
    studies = designs.intervals(designs.play(1000, rng, person, side=sides, effect=0.06))
    assert planned == pytest.approx(1 - designs.share_holding(studies, 0), abs=0.06)


def test_a_pilots_arms_are_no_difference_between_its_people(rng):
    pilot = designs.play(1, rng, np.arange(3000).repeat(3))
    pilot = pilot.assign(team_id=pilot["person"], partner="agent", arm=pilot["person"] % 2)
    pilot["total"] += 0.3 * pilot["arm"] * pilot["size"]
    assert Population(pilot).variance ** 0.5 == pytest.approx(designs.BETWEEN_PEOPLE, abs=0.012)
    assert Population(pilot.drop(columns="arm")).variance ** 0.5 > 0.15


def test_the_quantile_is_students_from_one_degree_of_freedom_on():
    for n_units in (3, 5, 30, 2000):
        totals = pd.Series(np.arange(n_units) % 3)
        low, high = interval_over_units(totals, 1)
        se = totals.std() / (n_units - 1) ** 0.5
        assert (high - low) / 2 / se == pytest.approx(stats.t.ppf(0.975, n_units - 1), rel=1e-5)
