"""The models that a report shows: those of the user's groups, and those that a study planned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod

import duckdb

from cgap.analysis.estimates import Inference
from cgap.analysis.models.fitting import Model, fit_model
from cgap.analysis.models.variables import holds_numbers, measure_of
from cgap.analysis.selection.identity import OF_GAMES
from cgap.analysis.selection.moves import Chosen, select_moves
from cgap.analysis.selection.options import Selection
from cgap.analysis.study_results import Grouping, GroupResults
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.stats.formula import ModelFormula, parse_formula, quoted

# A title has room for the values of so many groups.
MOST_IN_A_TITLE = 4
_MOST_CROSSED = 3


@dataclass
class ReportModels:
    of_groups: list[Model] = field(default_factory=list)
    # Whether the model comes first: of many groups, the highest and lowest are mostly noise.
    leads: bool = False
    planned: list[Model] = field(default_factory=list)
    # Why each of the other planned models could not be fitted.
    failures: list[str] = field(default_factory=list)


def report_models(
    connection: duckdb.DuckDBPyConnection,
    selection: Selection,
    moves: Chosen,
    grouping: Grouping,
    groups: GroupResults | None,
) -> ReportModels:
    def aliased(column: str, labels: list[str]) -> Sequence[str | None]:
        rows = [{column: label} for label in labels]
        private = moves.identifying(connection, [column])
        return [row[column] for row in grouping.labels.of_rows(connection, rows, private)]

    def fit(formula: ModelFormula) -> Model:
        own = replace(selection, measure_name=measure_of(formula).name)
        view = select_moves(connection, own, moves.participants).view
        return fit_model(connection, view, own, formula, Inference(grouping.cluster), aliased)

    found = ReportModels()
    planned = list(map(parse_formula, selection.study.models if selection.study else ()))
    for text in _formulas(connection, moves, groups) if groups else ():
        try:
            found.of_groups.append(fit(parse_formula(text)))
        except CgapError as error:
            warn(f"the report has no test of its groups: {error}")
    found.leads = bool(groups and found.of_groups and len(groups.arms) > MOST_IN_A_TITLE)
    for formula in planned:
        try:
            found.planned.append(fit(formula))
        except (CgapError, duckdb.BinderException) as error:
            # A study that is still running may lack a level, and its report is wanted all the same.
            reason = str(error).splitlines()[0].partition(" Columns: ")[0].rstrip(".")
            found.failures.append(f"The planned model {formula.text} is missing: {reason}.")
            warn(found.failures[-1])
    return found


def _formulas(
    connection: duckdb.DuckDBPyConnection, moves: Chosen, groups: GroupResults
) -> list[str]:
    """Models of the groups. None for two groups, which are compared already, or for people."""
    columns = {label: label.removeprefix("by_") for label in groups.labels}
    ids = {*moves.participants.name_columns, *OF_GAMES}
    if len(groups.arms) < 3 or not ids.isdisjoint(columns.values()):
        return []
    factors, numbers = {}, {}
    for label, column in columns.items():
        n_values = len({arm[label] for arm in groups.arms})
        if not holds_numbers(connection, moves.view, column):
            if label in groups.aliased:
                return []
            factors[quoted(column)] = n_values
        elif n_values > MOST_IN_A_TITLE:
            numbers[quoted(column)] = n_values
        else:
            factors[f"C({quoted(column)})"] = n_values
    factors = {name: n_values for name, n_values in factors.items() if n_values > 1}
    terms = [*factors, *numbers]
    # An interaction needs every combination of its factors' levels.
    is_full = len(terms) == 2 if numbers else prod(factors.values()) == len(groups.arms)
    formulas = [(" * " if is_full and len(terms) <= _MOST_CROSSED else " + ").join(terms)]
    if len(terms) == 1 and terms[0].startswith("C("):
        # So few numbers may be doses or the codes of arms, so they get both tests.
        formulas.append(terms[0][2:-1])
    return [f"gap ~ {formula}" for formula in formulas]
