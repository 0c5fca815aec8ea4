"""Simulated studies whose true model is known, and how often `cgap model`'s intervals hold it."""

import numpy as np
from designs import BETWEEN_PEOPLE, OF_A_PLAY, TRUE_GAP

from cgap.stats.design import Design, Predictor
from cgap.stats.formula import parse_formula
from cgap.stats.regression import Cells, Regression

FORMULA = parse_formula("gap ~ arm * partner + game_number + trust")
THREE_ARMS = parse_formula("gap ~ arm")
TRUTH = {
    "arm[T.b]": 0.04,
    "partner[T.y]": -0.03,
    "arm[T.b]:partner[T.y]": 0.02,
    "game_number": 0.005,
    "trust": 0.01,
}


def games_of(n_people, rng):
    """Some people stop early. Each has a gap, a liking for one partner and a pace of learning."""
    n_games = rng.choice([4, 6, 8, 8], n_people)
    person = np.arange(n_people).repeat(n_games)
    number = np.concatenate([np.arange(1, n + 1) for n in n_games])
    partner = (number + rng.integers(2, size=n_people)[person]) % 2
    own, liking, pace = rng.normal(0, BETWEEN_PEOPLE, (3, n_people))[:, person]
    size = rng.integers(3, 14, len(person))
    gap = TRUE_GAP + own + liking * (partner - 0.5) + pace * number / 10
    total = size * gap + np.sqrt(size) * rng.normal(0, OF_A_PLAY, len(person))
    return person, number, partner, size.astype(float), total


def fitted(formula, predictors, person, size, total):
    design = Design(formula.terms, predictors, size)
    hypotheses = design.hypotheses()
    regression = Regression(design.matrix, Cells(person, np.arange(len(person)), size, total))
    tests = regression.tests([hypothesis.contrasts for hypothesis in hypotheses])
    return {hypothesis.name: test for hypothesis, test in zip(hypotheses, tests, strict=True)}


def coverage(n_studies, n_people, rng):
    """The share of studies in which each term's interval holds its true value."""
    held = dict.fromkeys(TRUTH, 0)
    for _ in range(n_studies):
        person, number, partner, size, total = games_of(n_people, rng)
        arm, trust = person % 2, rng.integers(1, 8, n_people)[person]
        columns = np.column_stack([arm, partner, arm * partner, number, trust])
        total = total + size * (columns @ list(TRUTH.values()))
        predictors = [
            Predictor("arm", arm, "ab"),
            Predictor("partner", partner, "xy"),
            Predictor("game_number", number),
            Predictor("trust", trust),
        ]
        tests = fitted(FORMULA, predictors, person, size, total)
        for name, truth in TRUTH.items():
            held[name] += tests[name].ci_low <= truth <= tests[name].ci_high
    return {name: n / n_studies for name, n in held.items()}


def false_positives(n_studies, n_people, rng):
    """The share of studies in which the overall test finds that three equal arms differ."""
    found = 0
    for _ in range(n_studies):
        person, _, _, size, total = games_of(n_people, rng)
        tests = fitted(THREE_ARMS, [Predictor("arm", person % 3, "abc")], person, size, total)
        found += tests["arm"].p_value < 0.05
    return found / n_studies
