"""A model of scores, when some games were cut short: the rule and the bounds of `compare`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cgap.analysis.models.units import Units
from cgap.base.attrition import needs_bounds
from cgap.stats.design import Hypothesis, ModelDesign, Predictor
from cgap.stats.regression import Floats, Test


class Unfinished:
    def __init__(self, cells: pd.DataFrame, teams: pd.DataFrame, design: ModelDesign) -> None:
        """`cells` are those of all games. The games of a cell all finished, or none did."""
        self._cells, self._design, self._units = cells, design, Units(cells, teams)
        self._sizes = cells["size"].to_numpy()
        self._n_cut = self._sizes * cells["is_cut_short"].to_numpy()
        self._rates = self._units.regression(design.matrix, self._n_cut)

    def may_mislead(self, predictors: Sequence[Predictor]) -> bool:
        """Whether the share of games cut short is large, or goes with any of the model's terms."""
        share, rows = self._n_cut.sum() / self._sizes.sum(), self._cells["design_row"].to_numpy()
        terms = self._design.overall_tests()
        for term, test in zip(terms, self._rates.tests([t.contrasts for t in terms]), strict=True):
            values = [predictors[index].values[rows] for index in term.term]
            if len(term.levels) == len(term.term):
                sums = pd.DataFrame({"cut": self._n_cut, "all": self._sizes}).groupby(values).sum()
                shares = list(sums["cut"] / sums["all"])
            elif len(term.term) == 1 and test.estimate is not None:
                # A number's two sides are a standard deviation below and above its mean.
                spread = np.sqrt(np.cov(values[0], aweights=self._sizes, ddof=0))
                shares = [share - test.estimate * spread, share + test.estimate * spread]
            else:
                shares = [share]
            if needs_bounds(shares, test.p_value):
                return True
        return needs_bounds([share])

    def bounds(self, hypothesis: Hypothesis) -> tuple[Test, Test]:
        """The contrast if those games end so as to make it least, and so as to make it most."""
        cells, (contrast,) = self._cells, hypothesis.contrasts
        raises_it = self._rates.weights(contrast)[cells["design_row"].to_numpy()] > 0

        def ending(is_highest: Floats) -> Test:
            added = self._n_cut * np.where(is_highest, cells["highest"], cells["lowest"])
            regression = self._units.regression(
                self._design.matrix, cells["total"].to_numpy() + added
            )
            return regression.tests([hypothesis.contrasts])[0]

        return ending(~raises_it), ending(raises_it)
