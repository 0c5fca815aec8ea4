"""A formula's design matrix, and the hypotheses that a reader asks of it."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula
from numpy.typing import NDArray

from cgap.base.errors import CgapError
from cgap.stats.regression import Floats, Indices

MOST_COEFFICIENTS = 80
# A factor with more levels has its overall test, and no contrast for each pair.
MOST_PAIRED = 8
COEFFICIENT, OVERALL, CONTRAST = "coefficient", "overall test", "contrast"
INTERCEPT = "Intercept"


@dataclass(frozen=True)
class Predictor:
    name: str
    # For each row of the design matrix: a number, or the index of a factor's level.
    values: NDArray[Any]
    # A factor's levels, of which the first is the reference. A number has none.
    levels: Sequence[str] = ()


@dataclass(frozen=True)
class Hypothesis:
    kind: str
    name: str
    # The predictors that it is about, by index.
    term: tuple[int, ...]
    # A row of weights on the coefficients, for each contrast that it holds to be zero.
    contrasts: Floats
    # The levels that it compares, for each factor by index.
    levels: Mapping[int, Sequence[int]] = field(default_factory=dict)
    # For a coefficient: what it is a difference from, and where it holds.
    in_words: str = ""


class ModelDesign:
    def __init__(
        self, terms: Sequence[tuple[int, ...]], predictors: Sequence[Predictor], sizes: Floats
    ) -> None:
        """`sizes` are the numbers of observations in each row."""
        self._terms, self._predictors = terms, predictors
        self._check_size()
        frame = pd.DataFrame(
            {
                f"v{index}": pd.Categorical(p.values, range(len(p.levels)))
                if p.levels
                else p.values
                for index, p in enumerate(predictors)
            },
            index=range(len(sizes)),
        )
        parts = (":".join(f"v{index}" for index in term) or "1" for term in terms)
        matrix = Formula(" + ".join(["0", *parts])).get_model_matrix(frame, context={})
        self.matrix: Floats = matrix.to_numpy(float)
        # Each column is a product. Its parts are an index, "T." if against the reference, a level.
        self._columns = [re.findall(r"v(\d+)(?:\[(T\.)?(\d+)\])?", c) for c in matrix.columns]
        self._averages = [
            1 / len(p.levels) if p.levels else float(np.average(p.values, weights=sizes))
            for p in predictors
        ]

    def hypotheses(self) -> list[Hypothesis]:
        """The coefficients, then each overall test and contrast that repeats no other row."""
        found = list(self._coefficients())
        # The overall test of a factor with two levels is its one contrast.
        two_level_factors = [(i,) for i, p in enumerate(self._predictors) if len(p.levels) == 2]
        overall = (test for test in self.overall_tests() if test.term not in two_level_factors)
        for hypothesis in (*overall, *self._contrasts()):
            is_one_coefficient = np.count_nonzero(hypothesis.contrasts) == 1
            has_many_levels = any(len(self._predictors[p].levels) > 2 for p in hypothesis.term)
            if has_many_levels or not is_one_coefficient:
                found.append(hypothesis)
        return found

    def overall_tests(self) -> list[Hypothesis]:
        return [self._overall(term) for term in self._terms if term]

    def fewest_units(
        self, hypotheses: Sequence[Hypothesis], rows: Indices, units: NDArray[Any]
    ) -> list[int]:
        """For each hypothesis, the fewest units at any level, or cell of levels, that it compares.

        `rows` and `units` pair rows of the matrix with the units that have observations there.
        """

        @cache
        def counts(factors: tuple[int, ...]) -> dict[tuple[int, ...], int]:
            levels = [np.zeros(len(rows)), *(self._predictors[p].values[rows] for p in factors)]
            found = pd.Series(units).groupby(levels).nunique()
            return {key[1:] if factors else (): n for key, n in found.items()}

        return [
            min(
                counts(factors).get(cell, 0)
                for term in self._terms
                for factors in [tuple(index for index in term if index in hypothesis.levels)]
                for cell in product(*(hypothesis.levels[index] for index in factors))
            )
            for hypothesis in hypotheses
        ]

    def _check_size(self) -> None:
        widths = [max(1, len(p.levels) - 1) for p in self._predictors]
        n_columns = sum(
            math.prod(
                widths[p] + (bool(self._predictors[p].levels) and rest not in map(set, self._terms))
                for p in term
                for rest in [set(term) - {p}]
            )
            for term in self._terms[: MOST_COEFFICIENTS + 1]
        )
        if n_columns > MOST_COEFFICIENTS:
            widest = max(self._predictors, key=lambda p: len(p.levels))
            cause = f": {widest.name} is a factor with {len(widest.levels):,} levels"
            raise CgapError(
                f"the model has more than {MOST_COEFFICIENTS} coefficients"
                + cause * bool(widest.levels)
            )

    def _coefficients(self) -> Iterator[Hypothesis]:
        for parts, weights in zip(self._columns, np.eye(len(self._columns)), strict=True):
            names, levels = [], {}
            for index, against, level in parts:
                predictor = self._predictors[int(index)]
                names.append(predictor.name)
                if level:
                    names[-1] += f"[{against}{predictor.levels[int(level)]}]"
                    levels[int(index)] = [0] * bool(against) + [int(level)]
            term = tuple(int(part[0]) for part in parts)
            # A coefficient holds the factors that it interacts with at their references.
            for wider in (other for other in self._terms if set(term) < set(other)):
                levels = {p: [0] for p in wider if self._predictors[p].levels} | levels
            name, words = ":".join(names) or INTERCEPT, self._in_words(parts) if parts else ""
            yield Hypothesis(COEFFICIENT, name, term, weights[None], levels, words)

    def _in_words(self, parts: Sequence[tuple[str, str, str]]) -> str:
        """Such as "arm: b minus a, at trust 0", for `arm[T.b]` in `arm * trust`."""
        words, term = [], {int(index) for index, _, _ in parts}
        for index, against, level in parts:
            name, levels = self._predictors[int(index)].name, self._predictors[int(index)].levels
            if against:
                difference = f"{name}: {levels[int(level)]} minus {levels[0]}"
                words.append(f"({difference})" if parts[1:] else difference)
            else:
                words.append(f"{name} {levels[int(level)]}" if level else name)
        wider = {index for other in self._terms if term < set(other) for index in other}
        held = (self._predictors[index] for index in sorted(wider - term))
        at = " and ".join(f"{one.name} {one.levels[0] if one.levels else 0}" for one in held)
        return " × ".join(words) + f", at {at}" * bool(at)

    def _overall(self, term: tuple[int, ...]) -> Hypothesis:
        levels = {p: range(n) for p in term if (n := len(self._predictors[p].levels))}
        steps = product(*([(k, 0) for k in levels[p][1:]] if p in levels else [None] for p in term))
        contrasts = [self._difference(dict(zip(term, step, strict=True))) for step in steps]
        name = ":".join(self._predictors[index].name for index in term)
        return Hypothesis(OVERALL, name, term, np.array(contrasts), levels)

    def _contrasts(self) -> Iterator[Hypothesis]:
        for index, predictor in enumerate(self._predictors):
            if len(names := predictor.levels) > MOST_PAIRED:
                continue
            for first, second in combinations(range(len(names)), 2):
                yield Hypothesis(
                    CONTRAST,
                    f"{predictor.name}: {names[second]} minus {names[first]}",
                    (index,),
                    self._difference({index: (second, first)})[None],
                    {index: (first, second)},
                )

    def _difference(self, steps: Mapping[int, tuple[int, int] | None]) -> Floats:
        """The weights that give the change from one level to another, or from adding 1 to a number.

        With several steps it is a difference of differences. Other factors are averaged over with
        equal weights, and other numbers are at their means.
        """
        weights = np.zeros(len(self._columns))
        for column, parts in enumerate(self._columns):
            levels = {int(index): int(level or 0) for index, _, level in parts}
            if steps.keys() <= levels.keys():
                others = (self._averages[index] for index in levels.keys() - steps.keys())
                weights[column] = math.prod(others) * math.prod(
                    (levels[index] == step[0]) - (levels[index] == step[1])
                    for index, step in steps.items()
                    if step
                )
        return weights
