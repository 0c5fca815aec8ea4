"""The paper's tests and models agree with the libraries run on single rows."""

import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import load
from naive import random_game
from scipy import stats

import cgap
from cgap.stats import significance
from cgap.stats.logistic import logistic_models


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
