"""Fit a model in each group, and say what each of its terms is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import duckdb
import pandas as pd

from cgap.analysis.estimates import Inference
from cgap.analysis.models.groups import FitGroup, find_groups
from cgap.analysis.models.unfinished import Unfinished
from cgap.analysis.models.units import Units
from cgap.analysis.models.variables import ModelColumn, columns_for
from cgap.analysis.selection.options import Selection
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.measures import Measure
from cgap.base.sql import Row, fewest_clusters
from cgap.base.words import count
from cgap.hanabi.game import AGENT
from cgap.stats.design import COEFFICIENT, CONTRAST, OVERALL, Hypothesis, ModelDesign, Predictor
from cgap.stats.formula import ModelFormula
from cgap.stats.regression import Test

_MOST_NAMED = 3
_WHY_BOUNDS = (
    "games were cut short too unevenly or too often to judge by the finished ones. The estimates "
    "are of those. The bounds hold however the others would have ended, and the intervals are "
    "around the bounds"
)
# Takes a column's name and its labels, and returns the labels to show instead.
Relabel = Callable[[str, list[str]], Sequence[str | None]]


@dataclass(frozen=True)
class TermTest:
    """The row that tests one whole term of the formula."""

    variables: Sequence[str]
    is_slope: bool
    row: Row


@dataclass(frozen=True)
class Fit:
    """A model in one group."""

    rows: list[Row]
    term_tests: list[TermTest]
    # The rows that are worth a chart: estimates, without the intercept and what contrasts repeat.
    effects: list[Row]
    # The coefficients in words, by their `kind` and `term`.
    labels: dict[tuple[str, str], str]

    @property
    def has_bounds(self) -> bool:
        return any(row.get("bound_low") is not None for row in self.rows)


@dataclass(frozen=True)
class Model:
    formula: ModelFormula
    measure: Measure
    # People first, and then the largest.
    fits: list[Fit]
    notes: list[str]

    @property
    def rows(self) -> list[Row]:
        return [row for fit in self.fits for row in fit.rows]


def fit_model(
    connection: duckdb.DuckDBPyConnection,
    moves: str,
    selection: Selection,
    formula: ModelFormula,
    inference: Inference,
    relabel: Relabel = lambda _, labels: labels,
) -> Model:
    """`moves` is the view that `selection` chose. A group that cannot be fitted gets a note."""
    columns = columns_for(connection, moves, formula, selection.levels)
    groups, notes = find_groups(connection, moves, selection, columns, inference)
    teams = connection.execute(query_text("model_teams")).df()
    fewest = fewest_clusters(connection)
    fitter = _Fitter(formula, selection.measure, columns, teams, fewest, relabel)
    fits, failures = [], []
    for group in sorted(groups, key=_people_then_largest):
        try:
            fits.append(fitter.fit(group))
            notes += filter(None, [group.missing_note])
            notes += [f"no p-values for {group.name}: {_WHY_BOUNDS}"] * fits[-1].has_bounds
        except CgapError as error:
            failures.append(f"{error} ({group.name})")
    n_more = len(failures) - _MOST_NAMED
    failures = failures[:_MOST_NAMED] + [f"the same for {n_more:,} more groups"] * (n_more > 0)
    if not fits:
        advice = ". Groups are fitted apart; --where chooses some, and --pool combines them."
        raise CgapError(
            f"cannot fit {formula.text!r}: {'; '.join(failures)}" + advice * (len(groups) > 1)
        )
    notes += [f"not fitted: {failure}" for failure in failures]
    return Model(formula, selection.measure, fits, notes)


def _people_then_largest(group: FitGroup) -> tuple[bool, int]:
    has_people = group.grain.get("actor_kind") != AGENT and group.grain["setting"] != "ai-ai"
    return not has_people, -group.whole["n"]


@dataclass(frozen=True)
class _Fitter:
    formula: ModelFormula
    measure: Measure
    columns: Sequence[ModelColumn]
    teams: pd.DataFrame
    fewest: int
    relabel: Relabel

    def fit(self, group: FitGroup) -> Fit:
        cells = group.cells.assign(design_row=pd.factorize(group.cells["design_row"])[0])
        distinct = cells.drop_duplicates("design_row")
        predictors = [self._predictor(index, distinct) for index in range(len(self.columns))]
        sizes = cells.groupby("design_row")["size"].sum().to_numpy()
        design = ModelDesign(self.formula.terms, predictors, sizes)
        if (finished := cells[~cells["is_cut_short"]]).empty:
            raise CgapError("no game finished")
        hypotheses = design.hypotheses()
        n_units = design.fewest_units(
            hypotheses, finished["design_row"].to_numpy(), finished["unit_id"].to_numpy()
        )
        has_interval = group.whole["se"] is not None
        is_tested = [has_interval and n >= self.fewest for n in n_units]
        regression = Units(finished, self.teams).regression(
            design.matrix, finished["total"].to_numpy()
        )
        tested = [h.contrasts for h, wanted in zip(hypotheses, is_tested, strict=True) if wanted]
        tests = iter(regression.tests(tested))
        rows = [
            self._row(group, finished, hypothesis, test, n)
            for hypothesis, wanted, n in zip(hypotheses, is_tested, n_units, strict=True)
            for test in [next(tests) if wanted else regression.estimate(hypothesis.contrasts)]
        ]
        if len(finished) < len(cells):
            unfinished = Unfinished(cells, self.teams, design)
            is_bounded = unfinished.may_mislead(predictors)
            for row, hypothesis in zip(rows, hypotheses, strict=True):
                row |= _cut_short(row, hypothesis, unfinished if is_bounded else None)
        return self._summed_up(hypotheses, rows)

    def _predictor(self, index: int, rows: pd.DataFrame) -> Predictor:
        column, values = self.columns[index], rows[f"v{index}"]
        if column.is_factor:
            values = pd.Series(self.relabel(column.name, list(values)))
        return column.predictor(values)

    def _row(
        self,
        group: FitGroup,
        finished: pd.DataFrame,
        hypothesis: Hypothesis,
        test: Test,
        n_units: int,
    ) -> Row:
        whole, n = group.whole, int(finished["size"].sum())
        note, unit = whole["note"], whole["note"].partition(" over ")[2].partition(";")[0]
        if not test.is_estimable:
            note = "no estimate: a combination of levels is missing, or one term repeats others"
        elif whole["se"] is not None and n_units < self.fewest:
            note = f"no interval: too few {unit} at a level ({n_units}; it takes {self.fewest})"
        elif whole["se"] is not None and test.p_value is None:
            note = f"no interval: too few {unit}, or too little variation, for this term"
        return {
            "model": self.formula.text,
            **group.grain,
            "fitted_in": group.name,
            "kind": hypothesis.kind,
            "term": hypothesis.name,
            "estimate": test.estimate,
            **dict.fromkeys(("bound_low", "bound_high") if self.measure.bounds else ()),
            "ci_low": test.ci_low,
            "ci_high": test.ci_high,
            "p_value": test.p_value,
            "se": test.se,
            "f": test.statistic,
            "df_term": test.n_contrasts,
            "df": test.freedom,
            "n": n,
            "n_clusters": whole["n_clusters"],
            "n_missing": group.n_missing,
            "n_games_truncated": whole["n_truncated"],
            "n_games_screened": whole["n_screened"],
            "note": note,
        }

    def _summed_up(self, hypotheses: Sequence[Hypothesis], rows: list[Row]) -> Fit:
        pairs = [
            ((h.kind, frozenset(h.term)), row) for h, row in zip(hypotheses, rows, strict=True)
        ]
        by_term = dict(pairs)

        def row_that_tests(term: frozenset[int]) -> Row:
            kinds = (kind for kind in (OVERALL, CONTRAST, COEFFICIENT) if (kind, term) in by_term)
            return by_term[next(kinds), term]

        term_tests = [
            TermTest(
                [self.columns[index].variable.name for index in term],
                len(term) == 1 and not self.columns[term[0]].is_factor,
                row_that_tests(frozenset(term)),
            )
            for term in filter(None, self.formula.terms)
        ]
        effects = [
            row
            for (kind, term), row in pairs
            if term
            and row["estimate"] is not None
            # A contrast, or a slope averaged over a factor's levels, stands for the coefficients.
            and not (kind != CONTRAST and (CONTRAST, term) in by_term)
            and not (kind == COEFFICIENT and by_term.get((OVERALL, term), {}).get("estimate"))
        ]
        labels = {(one.kind, one.name): one.in_words for one in hypotheses if one.in_words}
        return Fit(rows, term_tests, effects or rows, labels)


def _cut_short(row: Row, hypothesis: Hypothesis, unfinished: Unfinished | None) -> Row:
    """What games cut short change in a row. With `unfinished`, bounds replace the tests."""
    cut = f"{count(row['n_games_truncated'], 'game')} cut short"
    if not unfinished:
        return {"note": f"{row['note']}; of finished games; {cut}"}
    changed: Row = dict.fromkeys(("ci_low", "ci_high", "p_value", "se", "f", "df_term", "df"))
    changed["note"] = f"{row['note']}; bounds only; {cut}"
    if len(hypothesis.contrasts) == 1:
        low, high = unfinished.bounds(hypothesis)
        changed |= {"bound_low": low.estimate, "bound_high": high.estimate}
        if row["ci_low"] is not None:
            changed |= {"ci_low": low.ci_low, "ci_high": high.ci_high}
    return changed
