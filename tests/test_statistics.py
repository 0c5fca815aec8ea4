"""Intervals cover, and tests agree with the libraries run on single rows."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import load, rows
from naive import random_game
from scipy import stats

import cgap
from cgap.stats import intervals, significance
from cgap.stats.logistic import logistic_models
from cgap.store import catalog

TRUE_GAP = 0.1


@pytest.fixture(scope="module")
def connection():
    catalog.install(connection := duckdb.connect())
    return connection


def clustered_plays(n_samples, n_games, seed=0):
    """Games differ in size and in their own gap, so that plays are far from independent."""
    rng = np.random.default_rng(seed)
    game = np.repeat(np.arange(n_samples * n_games), rng.integers(5, 25, n_samples * n_games))
    own_gap = TRUE_GAP + rng.uniform(-0.25, 0.25, n_samples * n_games)
    p_loss = rng.choice([0.4, 0.5, 0.75], len(game))
    is_loss = rng.random(len(game)) < p_loss - own_gap[game]
    return pd.DataFrame(
        {"sample": game // n_games, "game_id": game, "p_loss": p_loss, "is_loss": is_loss}
    )


def coverage(found, truth=TRUE_GAP):
    return np.mean([row["ci_low"] <= truth <= row["ci_high"] for row in found])


@pytest.mark.parametrize("n_games", [10, 60])
def test_intervals_over_games_cover_and_those_over_plays_would_not(connection, n_games):
    connection.register("simulated", clustered_plays(500, n_games))
    by_game = intervals.gap_intervals(connection, "simulated", ["sample"], "game_id", "games")
    by_play = intervals.gap_intervals(connection, "simulated", ["sample"], None, "plays")
    sandwich = connection.sql("from gap_by('simulated', ['sample'])").to_arrow_table().to_pylist()
    assert 0.92 < coverage(by_game) < 0.975
    assert 0.92 < coverage(sandwich) < 0.975
    assert coverage(by_play) < 0.87


def test_intervals_of_rates_cover_and_never_collapse(connection):
    plays = clustered_plays(500, 20).assign(numerator=lambda p: p["is_loss"], denominator=1)
    connection.register("simulated", plays)
    assert (
        0.92
        < coverage(
            connection.sql("from rate_by('simulated', ['sample'])").to_arrow_table().to_pylist(),
            0.45,
        )
        < 0.98
    )
    connection.register("simulated", plays.assign(numerator=0))
    assert connection.sql(
        "select max(ci_low), min(ci_high) > 0 from rate_by('simulated', ['sample'])"
    ).fetchall() == [(0, True)]


def test_gap_by_equals_a_cluster_robust_regression(connection):
    connection.register("simulated", plays := clustered_plays(1, 40))
    gaps = plays["p_loss"] - plays["is_loss"]
    fit = sm.OLS(gaps, np.ones(len(plays))).fit(
        cov_type="cluster", cov_kwds={"groups": plays["game_id"]}, use_t=True
    )
    found = connection.sql(
        "select gap, gap_se, ci_low, ci_high from gap_by('simulated', [])"
    ).fetchone()
    assert found == pytest.approx((gaps.mean(), fit.bse.iloc[0], *fit.conf_int().iloc[0]), abs=1e-6)


def test_the_t_quantile_is_students(connection):
    for n in (10, 15, 100, 10_000):
        assert connection.sql(f"select t_quantile({n})::double").fetchone()[0] == pytest.approx(
            stats.t.ppf(0.975, n - 1), abs=5e-4
        )


def test_both_ways_of_resampling_equal_scipys_bootstrap(monkeypatch):
    totals, sizes, copies = (
        np.array([0.0, 2.5, -1.0]),
        np.array([4, 6, 2]),
        np.array([200, 150, 50]),
    )
    spelt_out = np.repeat(totals, copies), np.repeat(sizes, copies)
    expected = stats.bootstrap(
        spelt_out,
        lambda t, n, axis: t.sum(axis) / n.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    )
    for cost in (0, 1000):
        monkeypatch.setattr(intervals, "_COST_OF_COUNT", cost)
        assert intervals.bootstrap(totals, sizes, copies, seed=1) == pytest.approx(
            tuple(expected.confidence_interval), abs=2e-3
        )


def test_past_the_limit_the_interval_is_the_sandwich_and_says_so(connection, monkeypatch):
    connection.register("simulated", clustered_plays(1, 300))
    for cluster in ("game_id", None):
        monkeypatch.setattr(intervals, "MOST_RESAMPLED", 10_000)
        (resampled,) = intervals.gap_intervals(connection, "simulated", [], cluster, "units")
        monkeypatch.setattr(intervals, "MOST_RESAMPLED", 3)
        (sandwich,) = intervals.gap_intervals(connection, "simulated", [], cluster, "units")
        assert sandwich["note"].startswith("sandwich")
        assert sandwich["ci_low"] == pytest.approx(resampled["ci_low"], abs=2e-3)


def test_no_interval_comes_with_its_reason_and_one_seed_gives_one_interval():
    load([random_game(seed) for seed in range(12)], players="human")
    (by_player,) = cgap.gap(cluster="player").to_pylist()
    assert by_player["ci_low"] is None
    assert "too few players (2" in by_player["note"]
    assert cgap.gap(seed=1)["ci_low"] == cgap.gap(seed=1)["ci_low"] != cgap.gap(seed=2)["ci_low"]
    load([random_game(seed, ("", "")) for seed in range(12)], "nameless")
    (nameless,) = cgap.gap(cluster="player", where="dataset = 'nameless'").to_pylist()
    assert (nameless["ci_low"], "does not identify" in nameless["note"]) == (None, True)


@pytest.fixture
def study():
    """Twelve people, each with three agents that make them slip more and more."""
    slips = {"calm": 0.02, "mild": 0.1, "wild": 0.2}
    games = [
        random_game(100 * person + 10 * n + repeat, (f"p{person}", agent), slips=slips[agent])
        for person in range(12)
        for n, agent in enumerate(slips)
        for repeat in range(2)
    ]
    load(games, agents=list(slips))
    with cgap.connect() as connection:
        yield connection, connection.sql("from counted_plays where actor = 'human'").df()


def test_tests_on_moments_equal_tests_on_rows(study):
    connection, plays = study
    arms = [arm["is_loss"].to_numpy(float) for _, arm in plays.groupby("partner")]
    (omnibus,) = (
        r for r in significance.omnibus_tests(connection) if r["outcome"] == "loss, by partner"
    )
    assert omnibus["f"] == pytest.approx(stats.f_oneway(*arms).statistic)
    assert omnibus["f_welch"] == pytest.approx(stats.f_oneway(*arms, equal_var=False).statistic)
    assert omnibus["chi_squared"] == pytest.approx(
        stats.chi2_contingency(pd.crosstab(plays["partner"], plays["is_loss"])).statistic
    )
    first = next(
        r for r in significance.pairwise_tests(connection) if r["outcome"] == "loss, by partner"
    )
    assert first["t_welch"] == pytest.approx(stats.ttest_ind(*arms[:2], equal_var=False).statistic)
    assert first["p_tukey"] == pytest.approx(stats.tukey_hsd(*arms).pvalue[0, 1], abs=1e-3)

    two = plays[plays["partner"] != "wild"]
    design = sm.add_constant((two["partner"] == "calm").to_numpy(float))
    clusters = {"groups": pd.factorize(two["player"])[0], "use_correction": False}
    fit = sm.OLS(two["is_loss"].to_numpy(float), design).fit(cov_type="cluster", cov_kwds=clusters)
    assert significance.partner_tests(connection)[0]["z_player"] == pytest.approx(fit.tvalues[1])

    gaps = plays.assign(gap=plays["p_loss"] - plays["is_loss"]).pivot_table(
        "gap", "player", "partner"
    )
    contrast = significance.participant_tests(connection)[0]
    differences = gaps["calm"] - gaps["mild"]
    assert contrast["p_wilcoxon"] == pytest.approx(stats.wilcoxon(differences).pvalue)
    assert contrast["ci_low"] == pytest.approx(
        stats.ttest_1samp(differences, 0).confidence_interval().low, abs=1e-4
    )


def test_a_logistic_model_on_cells_equals_one_on_rows(study):
    connection, plays = study
    fit = sm.Logit(plays["is_loss"], sm.add_constant(plays["p_loss"])).fit(disp=False)
    losses, successes = (plays["p_loss"][plays["is_loss"] == outcome] for outcome in (True, False))
    auc = stats.mannwhitneyu(losses, successes).statistic / len(losses) / len(successes)
    m1, _, m3 = logistic_models(connection)[0]
    assert (m1["beta_posterior"], m1["pseudo_r2"], m1["auc"]) == pytest.approx(
        (fit.params["p_loss"], fit.prsquared, auc)
    )
    assert m3["pseudo_r2"] > m1["pseudo_r2"]


def test_a_comparison_respects_shared_decks_and_its_parts_add_up():
    games = [random_game(seed, ("a", "a"), slips=0.1) for seed in range(30)]
    load(games, "one", players="agent")
    load(games, "same", players="agent")
    load(
        [random_game(seed, ("a", "a"), slips=0.3) for seed in range(30, 60)],
        "other",
        players="agent",
    )
    (twins,) = cgap.compare("one", "same")
    assert [twins.summary[end] for end in ("ci_low", "ci_high")] == pytest.approx([0, 0], abs=1e-7)
    summary = cgap.compare("one", "other")[0].summary
    one, other = rows("from gap_by_setting where dataset != 'same' order by dataset")
    assert (
        summary["mix"] + summary["within"]
        == pytest.approx(one["gap"] - other["gap"])
        == summary["difference"]
    )
    margin = stats.t.ppf(0.975, 29) * np.hypot(one["gap_se"], other["gap_se"])
    assert summary["ci_high"] - summary["difference"] == pytest.approx(margin)
    with pytest.raises(cgap.CgapError, match="spans several groups"):
        cgap.compare("one", "dataset != 'one'")
    with pytest.raises(cgap.CgapError, match="not a dataset or an actor"):
        cgap.compare("one", "nobody")


def test_a_comparison_respects_shared_people(study):
    _, plays = study
    summary = cgap.compare("partner = 'calm'", "partner = 'wild'")[0].summary
    gaps = (plays["p_loss"] - plays["is_loss"]).groupby(plays["partner"]).mean()
    assert summary["difference"] == pytest.approx(gaps["calm"] - gaps["wild"])
    assert summary["note"] == "clustered by decks and people"
    for measure in ("discard", "hint"):
        by_actor = {
            row["actor"]: row["gap"] for row in cgap.gap(["actor"], measure=measure).to_pylist()
        }
        found = cgap.compare("calm", "wild", measure=measure)[0].summary
        assert found["difference"] == pytest.approx(by_actor["calm"] - by_actor["wild"])
