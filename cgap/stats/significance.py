"""The paper's tests (Appendix H), from scipy and statsmodels, on moments that SQL made."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from operator import itemgetter
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.oneway import anova_generic
from statsmodels.stats.proportion import test_proportions_2indep
from statsmodels.stats.sandwich_covariance import cov_cluster

from cgap.base.definitions import GAME_GRAIN, GRAIN, query_text
from cgap.base.sql import Row, rows_of

# Pairs grow with the square of this, and Tukey's p-values are slow.
MOST_SUBJECTS = 12
# The paper's z test assumes many clusters.
_FEWEST_FOR_Z = 10


def _comparisons(connection: duckdb.DuckDBPyConnection) -> Iterator[tuple[Row, list[Row]]]:
    moments = rows_of(connection, "from group_moments where n > 1 order by all")
    names = (*GAME_GRAIN, "outcome")
    for key, members in groupby(moments, itemgetter(*names)):
        subjects = list(members)
        if 1 < len(subjects) <= MOST_SUBJECTS and any(row["variance"] for row in subjects):
            yield dict(zip(names, key, strict=True)), subjects


def omnibus_tests(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """Whether an outcome differs at all between subjects. Observations count as independent."""
    return [key | omnibus(subjects) for key, subjects in _comparisons(connection)]


def omnibus(subjects: Sequence[Row]) -> Row:
    n, mean, variance = (
        np.array([row[c] for row in subjects], float) for c in ("n", "mean", "variance")
    )
    anova = anova_generic(mean, variance, n, use_var="equal")
    between, within = anova.df
    result = {
        "n_subjects": len(subjects),
        "n": int(n.sum()),
        "f": float(anova.statistic),
        "p_anova": float(anova.pvalue),
        "eta_squared": float(anova.statistic * between / (anova.statistic * between + within)),
        "f_welch": float(anova_generic(mean, variance, n).statistic) if variance.all() else None,
        "chi_squared": None,
        "p_chi_squared": None,
    }
    if subjects[0]["is_binary"]:
        test = stats.chi2_contingency(np.rint([n * mean, n * (1 - mean)]), correction=False)
        result |= {"chi_squared": float(test.statistic), "p_chi_squared": float(test.pvalue)}
    return result


def pairwise_tests(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """Which two subjects differ. Observations count as independent."""
    rows = []
    for key, subjects in _comparisons(connection):
        freedom = sum(row["n"] - 1 for row in subjects)
        pooled = sum((row["n"] - 1) * row["variance"] for row in subjects) / freedom
        for one, other in combinations(subjects, 2):
            spread = np.sqrt(pooled / 2 * (1 / one["n"] + 1 / other["n"]))
            studentised = abs(one["mean"] - other["mean"]) / spread
            # scipy's double integral is slow, and past 1,000 degrees its limit agrees to 0.001.
            p_tukey = stats.studentized_range.sf(
                studentised, len(subjects), freedom if freedom < 1000 else np.inf
            )
            rows.append(key | two_sample(one, other) | {"p_tukey": float(p_tukey)})
    return rows


def two_sample(one: Row, other: Row) -> Row:
    result = {
        "subject": one["subject"],
        "other_subject": other["subject"],
        "difference": one["mean"] - other["mean"],
    } | dict.fromkeys(("t_welch", "p_welch", "z_proportions", "z_pooled"))
    if one["variance"] or other["variance"]:
        sides = [(row["mean"], np.sqrt(row["variance"]), row["n"]) for row in (one, other)]
        welch = stats.ttest_ind_from_stats(*sides[0], *sides[1], equal_var=False)
        result |= {"t_welch": float(welch.statistic), "p_welch": float(welch.pvalue)}
        if one["is_binary"]:
            counts = [x for row in (one, other) for x in (round(row["mean"] * row["n"]), row["n"])]
            with warnings.catch_warnings(action="ignore"):  # About odds, which are not used.
                for name, method in (("z_proportions", "wald"), ("z_pooled", "score")):
                    test = test_proportions_2indep(*counts, method=method, correction=False)
                    result[name] = float(test.statistic)
    return result


def _clustered_variance(cells: pd.DataFrame, is_first: Any, clusters: Any) -> float:
    """The CR0 variance of the difference between two arms' means, from one regression.

    Cells with a `mean` and a `size`, weighted by size, give the same sandwich as single plays.
    """
    arms = np.column_stack([np.ones(len(cells)), is_first])
    fit = WLS(cells["mean"].to_numpy(), arms, weights=cells["size"].to_numpy()).fit()
    return float(cov_cluster(fit, pd.factorize(clusters)[0], use_correction=False)[1, 1])


def _arm_difference(cells: pd.DataFrame, is_first: Any) -> float:
    first, second = (
        np.average(arm["mean"], weights=arm["size"]) for arm in (cells[is_first], cells[~is_first])
    )
    return float(first - second)


def partner_tests(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """Whether people fail more with one agent than another, with games or people as clusters."""
    rows = []
    for key, group in connection.execute(query_text("partner_cells")).df().groupby(list(GRAIN)):
        partners = sorted(group["partner"].unique())
        for one, other in combinations(partners if len(partners) <= MOST_SUBJECTS else (), 2):
            cells = group[group["partner"].isin([one, other])]
            is_first = cells["partner"] == one
            difference = _arm_difference(cells, is_first)
            row = dict(zip(GRAIN, key, strict=True))
            row |= {"partner": one, "other_partner": other, "loss_difference": difference}
            for name, clusters in {
                "z_game": cells["game_id"],
                "z_player": cells["player"],
                "z_separate_arms": cells["player"] + "\x1f" + cells["partner"],
            }.items():
                is_enough = (
                    clusters.notna().all()
                    and clusters.groupby(is_first).nunique().min() >= _FEWEST_FOR_Z
                )
                variance = _clustered_variance(cells, is_first, clusters) if is_enough else 0
                row[name] = difference / variance**0.5 if variance > 1e-20 else None
            row["p_player"] = row["z_player"] and float(2 * stats.norm.sf(abs(row["z_player"])))
            rows.append(row)
    return rows


def participant_tests(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """`participant_contrasts`, with the sign and Wilcoxon tests on the same differences."""
    differences = rows_of(connection, "from participant_differences")
    same = itemgetter(*GRAIN, "partner", "other_partner")
    contrasts = rows_of(connection, "from participant_contrasts")
    for contrast in contrasts:
        values = [
            round(row["gap_difference"], 12)
            for row in differences
            if same(row) == same(contrast) and row["n_games"] >= contrast["min_games"]
        ]
        n_signed = contrast["n_positive"] + contrast["n_negative"]
        contrast["p_sign"] = contrast["p_wilcoxon"] = None
        if n_signed and any(values):
            contrast["p_sign"] = float(stats.binomtest(contrast["n_positive"], n_signed).pvalue)
            contrast["p_wilcoxon"] = float(stats.wilcoxon(values).pvalue)
    return contrasts
