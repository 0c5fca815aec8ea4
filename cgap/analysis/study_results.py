"""The estimates that a report on a user's own groups leads with."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import duckdb

from cgap.analysis.estimates import Inference, decision_gaps, move_gaps, result_columns
from cgap.analysis.naming import group_label
from cgap.analysis.ordering import in_label_order
from cgap.analysis.page_labels import PageLabels
from cgap.analysis.selection.decisions import Decisions, calibration_query, select_decisions
from cgap.analysis.selection.identity import names_among_decisions
from cgap.analysis.selection.moves import Chosen
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.relations import find_column
from cgap.base.definitions import GRAIN, query_text
from cgap.base.sql import Row, create_view, equal_to, named, rows_of, select, struct
from cgap.hanabi.game import HUMAN


@dataclass(frozen=True)
class Grouping:
    """What the user asked a report to lead with."""

    by: Sequence[str]
    cluster: str | None
    labels: PageLabels


@dataclass(frozen=True)
class GroupResults:
    selection: Selection
    grouping: Grouping
    # As `cgap gap` gives them, with the leading group first.
    rows: list[Row]
    # The columns of `rows` that label a row, and those of the grain that differ within a group.
    labels: list[str]
    across: list[str]
    # Those of `labels` whose values are aliases.
    aliased: list[str]
    # The leading group's rows that have every label, and how many of its moves lack one.
    arms: list[Row]
    n_unlabelled: int
    # Rows of the query `group_examples`, whose `labels` are as in `rows`.
    examples: list[Row]
    # If the arms are two: their conditions, and the rows of `cgap compare`.
    sides: Sequence[str] = ()
    differences: Sequence[Row] = ()


@dataclass(frozen=True)
class DecisionResults:
    decisions: Decisions
    grouping: Grouping
    # As the page may show them.
    where: Sequence[str]
    overall: list[Row]
    # For each column of the grouping.
    groups: dict[str, list[Row]]
    calibration_query: str
    calibration: list[Row]
    # What the intervals are over.
    unit: str


def group_results(
    connection: duckdb.DuckDBPyConnection, selection: Selection, moves: Chosen, grouping: Grouping
) -> GroupResults:
    """The gap in each group, and the difference if the leading ones are two."""
    # Imported here, so that the usual report does not wait for scipy.
    from cgap.analysis.comparison import Contrast, Side, compare_sides

    inference, measure = Inference(grouping.cluster), selection.measure
    by = list(dict.fromkeys(find_column(connection, moves.view, name) for name in grouping.by))
    labels = [f"by_{name}" if name in result_columns(measure) else name for name in by]
    rows = move_gaps(connection, moves.view, measure, [*GRAIN, *by], inference, selection.levels)
    across = [name for name in GRAIN if name in by] or _datasets_as_arms(rows, labels)
    # A table's size settles that of its hands.
    apart = [n for n in GRAIN if n not in (*across, *["hand_size"] * ("n_players" in across))]

    private = moves.identifying(connection, by)
    aliased = [label for name, label in zip(by, labels, strict=True) if name in private]
    shown = grouping.labels.of_rows(connection, rows, aliased)
    aliased = [name for name in aliased if [r[name] for r in shown] != [r[name] for r in rows]]
    # The order of the real names would give them away.
    shown = in_label_order(shown, [*apart, *labels], selection.levels)
    shown = _largest_first(shown, apart, labels, measure.count_column)

    first = _group(shown[0], apart)
    leading = [row for row in shown if _group(row, apart) == first and row[measure.count_column]]
    arms = [row for row in leading if None not in map(row.get, labels)]
    n_unlabelled = sum(row[measure.count_column] for row in leading if row not in arms)
    examples = _examples(connection, moves, dict(zip(labels, by, strict=True)))
    public = grouping.labels.of_rows(connection, [play["labels"] for play in examples], aliased)
    examples = [play | {"labels": own} for play, own in zip(examples, public, strict=True)]
    found = GroupResults(
        selection, grouping, shown, labels, across, aliased, arms, n_unlabelled, examples
    )
    if len(arms) != 2 or aliased:
        return found
    a, b = (equal_to({n: arm[label] for n, label in zip(by, labels, strict=True)}) for arm in arms)
    contrast = Contrast(moves.view, selection, (Side(a, a), Side(b, b)))
    differences = [one.summary for one in compare_sides(connection, contrast, inference)[0]]
    of_arms = "; ".join(dict.fromkeys(map(group_label, arms)))
    differences.sort(key=lambda row: row["compared_in"] != of_arms)
    return replace(found, sides=(a, b), differences=differences)


def decision_results(
    connection: duckdb.DuckDBPyConnection,
    decisions: Decisions,
    where: Sequence[str],
    grouping: Grouping,
) -> DecisionResults:
    cluster, labels = grouping.cluster, grouping.labels
    view = select_decisions(connection, decisions, cluster, where)
    private = names_among_decisions(connection, view, [*grouping.by, *where], cluster)

    def gaps(*by: str) -> list[Row]:
        rows = decision_gaps(connection, view, by, Inference(cluster))
        columns = list(rows[0])[: len(by)]
        aliased = [name for name in columns if {name, name.removeprefix("by_")} & private]
        return in_label_order(labels.of_rows(connection, rows, aliased), columns, {})

    groups = {column: gaps(column) for column in grouping.by}
    shown, unit = labels.of_conditions(where, private), Inference(cluster).unit
    query, public_query = (
        calibration_query(connection, decisions, cluster, own, unit) for own in (where, shown)
    )
    calibration = rows_of(connection, query)
    return DecisionResults(
        decisions, grouping, shown, gaps(), groups, public_query, calibration, unit
    )


def _examples(
    connection: duckdb.DuckDBPyConnection, moves: Chosen, columns: Mapping[str, str]
) -> list[Row]:
    """`columns` has the column of `moves` for each label."""
    chosen = select(moves.view, named(("game_id", "turn")) | {"labels": struct(columns.values())})
    create_view(connection, "labelled_plays", chosen)
    return [
        play | {"labels": {label: play["labels"][name] for label, name in columns.items()}}
        for play in rows_of(connection, query_text("group_examples"))
    ]


def _datasets_as_arms(rows: Sequence[Row], labels: Sequence[str]) -> list[str]:
    """["dataset"] if each arm was loaded as a dataset of its own."""
    arms = defaultdict(set)
    for row in (row for row in rows if None not in _group(row, labels)):
        arms[row["dataset"]].add(str(_group(row, labels)))
    is_one_each = all(len(own) == 1 for own in arms.values())
    return ["dataset"] * (is_one_each and 1 < len(arms) == len(set().union(*arms.values())))


def _largest_first(
    rows: list[Row], apart: Sequence[str], labels: Sequence[str], size: str
) -> list[Row]:
    """People lead, and of their groups those in which there is something to compare."""
    sizes, n_arms = Counter[object](), Counter[object]()
    for row in (row for row in rows if any(row[name] is not None for name in labels)):
        sizes[_group(row, apart)] += row[size]
        n_arms[_group(row, apart)] += bool(row[size])

    def place(row: Row) -> tuple[bool, bool, int]:
        group = _group(row, apart)
        return row["actor_kind"] != HUMAN or not sizes[group], n_arms[group] < 2, -sizes[group]

    return sorted(rows, key=place)


def _group(row: Row, columns: Sequence[str]) -> tuple[object, ...]:
    return tuple(row[name] for name in columns)
