"""What a formula's names stand for: a measure, and columns that are numbers or factors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd

from cgap.analysis.ordering import levels_of
from cgap.analysis.selection.relations import find_column
from cgap.base.errors import CgapError
from cgap.base.measures import MEASURES, PLAY, Measure, measure_named
from cgap.base.scales import in_order
from cgap.base.sql import identifier, select
from cgap.stats.design import Predictor
from cgap.stats.formula import ModelFormula, Variable

_MOST_NAMED = 8


@dataclass(frozen=True)
class ModelColumn:
    variable: Variable
    # As the chosen rows spell it.
    name: str
    is_factor: bool
    # Its labels in order, if the study file gives them.
    levels: Sequence[str] = ()

    @property
    def sql(self) -> str:
        column = identifier(self.name)
        if self.is_factor:
            return f"{column}::varchar"
        number = f"if(isfinite({column}::double), {column}::double, null)"
        return f"ln({number})" if self.variable.function == "log" else number

    def predictor(self, values: pd.Series) -> Predictor:
        name, reference = self.variable.name, self.variable.reference
        if values.nunique() < 2:
            raise CgapError(f"{name} has only one value")
        if not self.is_factor:
            return Predictor(name, values.to_numpy(float))
        levels = in_order(values.unique(), self.levels)
        if reference is not None:
            if not (found := [level for level in levels if level in (reference, f"{reference}.0")]):
                listed = ", ".join(levels[:_MOST_NAMED]) + "..." * (len(levels) > _MOST_NAMED)
                raise CgapError(f"{name} has no level {reference!r}, only {listed}")
            levels = [found[0], *(level for level in levels if level != found[0])]
        return Predictor(name, np.asarray(pd.Categorical(values, levels).codes), levels)


def measure_of(formula: ModelFormula, chosen: str = PLAY.name) -> Measure:
    """`gap` is the gap of the chosen measure, as in the rows of `cgap gap`."""
    outcome, measure = formula.outcome.lower().replace("_", " "), measure_named(chosen)
    if outcome == "gap" and measure.predicted:
        return measure
    named = [other for other in MEASURES.values() if outcome in (other.name, other.title)]
    if not named:
        names = (other.title if other.predicted else other.name for other in MEASURES.values())
        raise CgapError(
            f"a formula starts with one of {', '.join(name.replace(' ', '_') for name in names)}, "
            f"not with {formula.outcome!r}"
        )
    if measure not in (PLAY, named[0]):
        raise CgapError(f"the formula is about {formula.outcome}, but --measure is {chosen}")
    return named[0]


def columns_for(
    connection: duckdb.DuckDBPyConnection,
    moves: str,
    formula: ModelFormula,
    levels: Mapping[str, Sequence[str]],
) -> list[ModelColumn]:
    """`levels` has the labels of some columns in order."""
    columns = []
    for variable in formula.variables:
        name = find_column(connection, moves, variable.column)
        is_number = holds_numbers(connection, moves, name)
        if variable.function == "log":
            is_positive = is_number and not _any(connection, moves, f"{identifier(name)} <= 0")
            if not is_positive:
                raise CgapError(f"{variable.name} needs numbers above zero, and {name} has others")
        is_factor = variable.function == "C" or not is_number
        columns.append(ModelColumn(variable, name, is_factor, levels_of(name, levels)))
    return columns


def holds_numbers(connection: duckdb.DuckDBPyConnection, relation: str, column: str) -> bool:
    (kind,) = connection.sql(select(relation, {"value": identifier(column)})).types
    return kind.id.endswith(("int", "integer")) or kind.id in ("float", "double", "decimal")


def _any(connection: duckdb.DuckDBPyConnection, relation: str, condition: str) -> bool:
    query = select(relation, {"found": "true"}, [condition, "left_out_as is null"])
    return bool(connection.execute(f"{query} limit 1").fetchall())
