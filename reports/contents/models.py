"""A fitted model as a figure, under a title that says what its tests show."""

from collections.abc import Sequence

from cgap.analysis.models.fitting import Model, TermTest
from cgap.analysis.naming import questions_in, unusual
from cgap.base.sql import Row
from cgap.base.words import listing
from cgap.reports.charts.base import Spec
from cgap.reports.charts.rows import dots
from cgap.reports.figure import Figure
from cgap.reports.lines import Column, Line
from cgap.reports.names import Names, mark_of
from cgap.reports.numbers import P_VALUE, POINTS, SCORE, TEXT, number

_MOST_DRAWN = 30


def model_figure(models: Sequence[Model], name: str = "model") -> Figure:
    """Its rows are all those of `cgap model`. Its title and chart are of the first model."""
    model = models[0]
    kind = model.fits[0].rows[0].get("actor_kind")
    drawn = [
        _key(row) for fit in model.fits for row in fit.effects if row.get("actor_kind") == kind
    ][:_MOST_DRAWN]

    def chart(lines: Sequence[Line], columns: Sequence[Column], width: int) -> Spec:
        return dots([line for line in lines if _key(line.row) in drawn], columns, width)

    def heading(names: Names, row: Row) -> str:
        is_one = ";" not in row["fitted_in"]
        group = f"{names.dataset(row)}: {mark_of(row).meaning}" if is_one else row["fitted_in"]
        return f"{row['model']} in {group}" if models[1:] else str(group)

    labels = {
        (*_key(fit.rows[0])[:2], *term): words
        for other in models
        for fit in other.fits
        for term, words in fit.labels.items()
    }
    has_bounds = any(fit.has_bounds for fit in model.fits)
    bounds = Column("bound_low", "At least", SCORE), Column("bound_high", "At most", SCORE)
    n_rows = sum(len(other.rows) for other in models)
    return Figure(
        name,
        finding(model),
        _how_to_read(model),
        "",
        lambda row: labels.get(_key(row), str(row["term"])),
        (
            _estimate(model),
            Column("p_value", "p", P_VALUE),
            *bounds * has_bounds,
            Column("kind", "Row", TEXT),
        ),
        chart,
        heading=heading,
        most_drawn=n_rows,
        topic="test of your groups" * name.startswith("tests"),
    )


def finding(model: Model) -> str:
    """Of the first group."""
    fit, column = model.fits[0], _estimate(model)
    row, tests = fit.rows[0], fit.term_tests
    subject = f"The {model.measure.title}"
    if None not in (row[name] for name in ("setting", "n_players")) and row.get("actor_kind", 1):
        table = unusual(row)
        subject += f" of {mark_of(row).meaning}" + f" ({', '.join(table)})" * bool(table)
    if fit.has_bounds:
        return (
            f"{subject} has bounds and no tests, since the games that were cut short could bias it"
        )
    if not tests:
        return f"{subject} is {_amount(column, row)}"
    if len(tests) == 1 and tests[0].is_slope and (slope := tests[0].row)["p_value"] is not None:
        chance = "more than chance explains" if slope["p_value"] < 0.05 else "within chance"
        change = f"{_amount(column, slope)} for each unit of {_name(tests[0])}"
        return f"{subject} changes by {change}, {chance}"
    tested = [test for test in tests if test.row["p_value"] is not None]
    clauses = []
    if clear := [test for test in tested if test.row["p_value"] < 0.05]:
        clauses.append(listing([f"{_claim(test)} {_p(test)}" for test in clear]))
    if unclear := [f"{_name(test)} {_p(test)}" for test in tested if test not in clear]:
        clauses.append(f"has no clear relation to {listing(unclear, 'or')}")
    if untested := [_name(test) for test in tests if test not in tested]:
        until = " until cgap is told who is who" * bool(questions_in(fit.rows))
        clauses.append(f"cannot be tested for {listing(untested, 'or')}{until}")
    return f"{subject} {'. It '.join(clauses)}"


def _how_to_read(model: Model) -> str:
    tests = model.fits[0].term_tests
    return (
        f"From the model {model.formula.text}."
        + " A number's row is the change for each unit of it." * any(t.is_slope for t in tests)
        + " Each row is adjusted for the model's other terms." * (len(tests) > 1)
    )


def _estimate(model: Model) -> Column:
    return Column("estimate", "Estimate", POINTS if model.measure.predicted else SCORE, "")


def _amount(column: Column, row: Row) -> str:
    return column.told(row, " points" * (column.unit == POINTS))


def _claim(test: TermTest) -> str:
    if test.is_slope:
        return f"{'rises' if test.row['estimate'] > 0 else 'falls'} with {_name(test)}"
    if len(test.variables) == 1:
        return f"differs by {_name(test)}"
    return f"shows an interaction of {listing(test.variables)}"


def _name(test: TermTest) -> str:
    return " × ".join(test.variables)


def _p(test: TermTest) -> str:
    text = number(test.row["p_value"], P_VALUE)
    return f"(p {text})" if text.startswith("<") else f"(p = {text})"


def _key(row: Row) -> tuple[str, ...]:
    return tuple(row[name] for name in ("model", "fitted_in", "kind", "term"))
