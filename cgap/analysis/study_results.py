"""The estimates that a report on a user's own groups leads with."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.estimates import Inference, decision_gaps, move_gaps, result_columns
from cgap.analysis.selection.decisions import Decisions, calibration_query, select_decisions
from cgap.analysis.selection.joins import is_called_player
from cgap.analysis.selection.moves import Chosen
from cgap.analysis.selection.options import Selection
from cgap.base.definitions import GRAIN
from cgap.base.sql import Row, equal_to, rows_of
from cgap.hanabi.game import HUMAN


@dataclass(frozen=True)
class Grouping:
    """What the user asked a report to lead with."""

    by: Sequence[str]
    cluster: str | None
    # The store's key, under which people get their aliases.
    key: str


@dataclass(frozen=True)
class GroupResults:
    selection: Selection
    grouping: Grouping
    # As `cgap gap` gives them, with the leading group first.
    rows: list[Row]
    # The columns of `rows` that label a group, beyond the grain.
    labels: list[str]
    # The leading group's rows that have every label, and how many of its moves lack one.
    arms: list[Row]
    n_unlabelled: int
    # If the arms are two: their conditions, and the rows of `cgap compare`.
    sides: Sequence[str] = ()
    differences: Sequence[Row] = ()


@dataclass(frozen=True)
class DecisionResults:
    decisions: Decisions
    grouping: Grouping
    overall: list[Row]
    # For each column of the grouping.
    groups: dict[str, list[Row]]
    calibration_query: str
    calibration: list[Row]


def group_results(
    connection: duckdb.DuckDBPyConnection, selection: Selection, moves: Chosen, grouping: Grouping
) -> GroupResults:
    """The gap in each group, and the difference if the leading ones are two."""
    # Imported here, so that the usual report does not wait for scipy.
    from cgap.analysis.comparison import Contrast, Side, compare_sides

    inference, measure = Inference(grouping.cluster), selection.measure
    size = measure.count_column
    rows = move_gaps(connection, moves.view, measure, [*GRAIN, *grouping.by], inference)
    labels = [name for name in rows[0] if name not in (*GRAIN, *result_columns(measure))]
    rows = _largest_first(rows, labels, size)
    shown = _under_aliases(connection, rows, moves.participants.name_columns, grouping.key)
    leading = [row for row in shown if _group(row) == _group(rows[0]) and row[size]]
    arms = [row for row in leading if None not in map(row.get, labels)]
    n_unlabelled = sum(row[size] for row in leading if row not in arms)
    if len(arms) != 2 or shown != rows or any(name.startswith("by_") for name in labels):
        return GroupResults(selection, grouping, shown, labels, arms, n_unlabelled)
    a, b = (equal_to({name: arm[name] for name in labels}) for arm in arms)
    contrast = Contrast(moves.view, selection, (Side(a, a), Side(b, b)))
    found = [one.summary for one in compare_sides(connection, contrast, inference)[0]]
    return GroupResults(selection, grouping, shown, labels, arms, n_unlabelled, (a, b), found)


def decision_results(
    connection: duckdb.DuckDBPyConnection, decisions: Decisions, grouping: Grouping
) -> DecisionResults:
    view = select_decisions(connection, decisions, grouping.cluster, ())

    def gaps(by: Sequence[str]) -> list[Row]:
        rows = decision_gaps(connection, view, by, Inference(grouping.cluster))
        names = list(filter(is_called_player, rows[0]))
        return _under_aliases(connection, rows, names, grouping.key)

    query = calibration_query(connection, decisions, grouping.cluster)
    groups = {column: gaps([column]) for column in grouping.by}
    return DecisionResults(decisions, grouping, gaps([]), groups, query, rows_of(connection, query))


def _under_aliases(
    connection: duckdb.DuckDBPyConnection, rows: list[Row], columns: Collection[str], key: str
) -> list[Row]:
    from cgap.store.privacy import public_names

    for column in [c for c in rows[0] if {c, c.removeprefix("by_")} & set(columns)]:
        names = public_names(connection, [row[column] for row in rows], key)
        rows = [row | {column: name} for row, name in zip(rows, names, strict=True)]
    return rows


def _largest_first(rows: list[Row], columns: Sequence[str], size: str) -> list[Row]:
    """People lead. A joined table says nothing of the groups that none of its rows match."""
    sizes: Counter[object] = Counter()
    for row in rows:
        sizes[_group(row)] += row[size] * any(row[name] is not None for name in columns)

    def place(row: Row) -> tuple[bool, int]:
        return row["actor_kind"] != HUMAN or not sizes[_group(row)], -sizes[_group(row)]

    return sorted(rows, key=place)


def _group(row: Row) -> tuple[object, ...]:
    return tuple(row[name] for name in GRAIN)
