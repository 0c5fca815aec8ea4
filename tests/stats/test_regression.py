"""Formulas, design matrices and the jackknife of a regression, without a store."""

from pathlib import Path

import model_designs
import naive_models
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from cgap import CgapError
from cgap.stats import regression
from cgap.stats.design import ModelDesign, Predictor
from cgap.stats.formula import parse_formula
from cgap.stats.regression import CellSums, Regression


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    person = np.arange(15).repeat(rng.integers(4, 11, 15))
    rows = pd.DataFrame({"person": person, "arm": person % 3, "age": 20 + person * 7 % 11})
    rows["partner"], rows["turn"] = np.arange(len(rows)) % 2, rng.integers(3, size=len(rows))
    return rows.assign(y=rng.normal(size=15)[person] + rng.normal(size=len(rows)) + rows["arm"])


def fit(text, frame):
    """From sums, as a store gives them."""
    formula = parse_formula(text)
    cells = frame.groupby([*frame.columns.drop("y")], as_index=False)["y"].agg(["size", "sum"])
    levels = {"arm": "abc", "partner": "xy"}
    predictors = [
        Predictor(v.name, cells[v.column].to_numpy(), levels.get(v.column, ()))
        for v in formula.variables
    ]
    sizes, totals = cells["size"].to_numpy(float), cells["sum"].to_numpy()
    design = ModelDesign(formula.terms, predictors, sizes)
    sums = CellSums(cells["person"].to_numpy(), np.arange(len(cells)), sizes, totals)
    hypotheses = design.hypotheses()
    tests = Regression(design.matrix, sums).tests([h.contrasts for h in hypotheses])
    found = {
        h.name + "?" * (h.kind == "overall test"): (h, t)
        for h, t in zip(hypotheses, tests, strict=True)
    }
    return found, design.matrix.repeat(cells["size"], 0)


def labelled(frame):
    return frame.assign(
        arm=frame["arm"].map(dict(enumerate("abc"))),
        partner=frame["partner"].map(dict(enumerate("xy"))),
    )


@pytest.mark.parametrize(
    "terms", ["arm * partner + turn + age", "arm + arm:turn", "0 + arm", "arm:partner", "1"]
)
def test_coefficients_are_those_of_statsmodels(frame, terms):
    found, _ = fit(f"gap ~ {terms}", frame)
    ours = {name: test.estimate for name, (h, test) in found.items() if h.kind == "coefficient"}
    assert ours == pytest.approx(smf.ols(f"y ~ {terms}", labelled(frame)).fit().params.to_dict())


@pytest.mark.parametrize("batch", [2_000_000, 300])
def test_every_test_agrees_with_the_naive_twin(frame, monkeypatch, batch):
    monkeypatch.setattr(regression, "_BATCH", batch)
    frame = frame.sort_values([*frame.columns.drop("y")])
    found, x = fit("gap ~ arm * partner + turn + age", frame)
    y, units = frame["y"].to_numpy(), frame["person"].to_numpy()
    assert {"arm?", "arm:partner?", "partner: y minus x", "arm: c minus b"} < found.keys()
    for hypothesis, test in found.values():
        expected = naive_models.wald_test(x, y, units, hypothesis.contrasts)
        assert (test.statistic, test.freedom, test.p_value) == pytest.approx(expected)
        if test.se:
            margin = stats.t.ppf(0.975, test.freedom) * test.se
            assert (test.ci_low, test.ci_high) == pytest.approx(
                test.estimate + margin * np.array([-1, 1])
            )


def test_with_one_row_a_unit_the_errors_are_statsmodels_hc3(frame):
    frame = frame.assign(person=range(len(frame)))
    found, _ = fit("gap ~ arm + age", frame)
    theirs = smf.ols("y ~ arm + age", labelled(frame)).fit(cov_type="HC3").bse
    assert {name: found[name][1].se for name in theirs.index} == pytest.approx(theirs.to_dict())


def test_a_contrast_averages_over_other_factors_with_numbers_at_their_means(frame):
    found, _ = fit("gap ~ arm * partner + arm * age", frame)
    theirs = smf.ols("y ~ arm * partner + arm * age", labelled(frame)).fit()
    b, c = (
        theirs.predict(pd.DataFrame({"arm": arm, "partner": [*"xy"], "age": frame["age"].mean()}))
        for arm in "bc"
    )
    assert found["arm: c minus b"][1].estimate == pytest.approx(c.mean() - b.mean())


def test_the_unit_of_a_number_changes_no_p_value(frame):
    years, ticks = (fit("gap ~ age", frame.assign(age=frame["age"] * k))[0] for k in (1, 1e15))
    assert ticks["age"][1].p_value == pytest.approx(years["age"][1].p_value)


def test_a_missing_cell_costs_only_the_terms_that_need_it(frame):
    found, _ = fit("gap ~ arm * partner", frame[(frame["arm"] < 2) | (frame["partner"] == 0)])
    lost = {name for name, (_, test) in found.items() if not test.is_estimable}
    assert lost == {
        "arm[T.c]:partner[T.y]", "arm?", "arm:partner?",
        "arm: c minus a", "arm: c minus b", "partner: y minus x",
    }  # fmt: skip
    assert found["arm: b minus a"][1].p_value is not None


def test_a_level_with_one_person_has_no_interval(frame):
    found, _ = fit("gap ~ arm", frame[(frame["arm"] < 2) | (frame["person"] == 2)])
    assert [found[name][1].p_value is None for name in ("arm[T.b]", "arm[T.c]", "arm?")] == [
        False,
        True,
        True,
    ]


@pytest.mark.slow
def test_intervals_hold_the_truth_with_24_people():
    rng = np.random.default_rng(11)
    assert all(0.92 < share < 0.99 for share in model_designs.coverage(300, 24, rng).values())
    assert 0.01 < model_designs.false_positives(300, 24, rng) < 0.08


@pytest.mark.parametrize(
    "text",
    [
        "gap ~ open('ran', 'w')",
        "gap ~ {open('ran', 'w')}",
        "gap ~ C(open('ran', 'w'))",
        "gap ~ C(arm, open('ran', 'w'))",
        "open('ran', 'w') ~ arm",
        "gap ~ arm + (1 | player)",
        "gap ~ (a + b) ** 99",
        "gap ~ a / b",
        "gap ~ a ~ b",
        "gap ~ arm *",
        "gap ~ (arm",
        "gap ~ `arm",
        "gap ~ my trust",
        "gap ~ 2",
        "gap ~ 0",
        "gap ~ arm + C(arm)",
        "gap ~ " + " * ".join(f"x{n}" for n in range(99)),
        "gap ~",
        "arm",
        "",
    ],
    ids=lambda text: text[:30],
)
def test_what_is_not_a_formula_is_refused_and_never_run(text):
    with pytest.raises(CgapError, match="cannot read the formula"):
        parse_formula(text)
    assert not Path("ran").exists()


def test_names_stay_text():
    formula = parse_formula("gap~-1+`open('x') + y`*C(`my arm`, 'no: 2')+log(survey.âge)")
    assert [(v.column, v.function, v.reference) for v in formula.variables] == [
        ("open('x') + y", "", None), ("my arm", "C", "no: 2"), ("survey.âge", "log", None),
    ]  # fmt: skip
    assert formula.terms == ((0,), (1,), (2,), (0, 1))
