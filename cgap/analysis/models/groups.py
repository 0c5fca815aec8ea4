"""The groups that a model is fitted to, each as sums over its independent units."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import pandas as pd

from cgap.analysis.estimates import LEFT_OUT_NOTE, Inference, estimates, move_roles
from cgap.analysis.models.variables import ModelColumn
from cgap.analysis.naming import group_label
from cgap.analysis.selection.options import Selection
from cgap.base.definitions import GAME_GRAIN, GRAIN, query_text
from cgap.base.errors import CgapError
from cgap.base.measures import Measure
from cgap.base.sql import Row, create_view, named, quote, rows_of, select, struct
from cgap.base.words import count, listing

_MOST_NAMED = 3


@dataclass(frozen=True)
class FitGroup:
    name: str
    # The columns of the grain. Those that vary within the group are None.
    grain: Row
    # The rows of the query `model_cells`, with the variables as v0, v1...
    cells: pd.DataFrame
    # What `cgap gap` would say of the whole group: its unit, its note, whether it has an interval.
    whole: Row
    n_missing: int
    # What was left out for lack of a value, if anything was.
    missing_note: str


def find_groups(
    connection: duckdb.DuckDBPyConnection,
    moves: str,
    selection: Selection,
    columns: Sequence[ModelColumn],
    inference: Inference,
) -> tuple[list[FitGroup], list[str]]:
    """The groups to fit separately, and notes. A grain column in the formula does not split."""
    measure, notes = selection.measure, []
    in_model = [column.name for column in columns]
    # A table's size settles that of its hands.
    in_model += ["hand_size"] * ("n_players" in in_model)
    apart = [name for name in selection.kept_apart if name not in in_model]
    _select_rows(connection, moves, measure, columns, inference, apart)
    if "dataset" in apart and (factor := _factor_between_datasets(connection, columns)):
        notes.append(f"datasets are fitted together, since {factor} differs only between them")
        apart.remove("dataset")
        _select_rows(connection, moves, measure, columns, inference, apart)
    if not (counts := rows_of(connection, query_text("model_missing"))):
        raise CgapError(f"no {measure.plural} match the filter. {LEFT_OUT_NOTE}")
    if empty := [row for row in counts if not row["spanned"]]:
        lacking = _either([name for row in empty for name in row["variables"]])
        n_rows = count(sum(row["n_rows"] for row in empty), measure.noun)
        if len(empty) == len(counts):
            raise CgapError(f"all {n_rows} lack a value of {lacking}")
        notes.append(
            f"not fitted, for lack of a value of {lacking}: {count(len(empty), 'other group')} "
            f"with {n_rows}"
        )
    wholes = [whole for whole in estimates(connection, measure, inference) if whole["n"]]
    cells = connection.execute(query_text("model_cells")).df().groupby("fit_number")
    filled = (row for row in counts if row["spanned"])
    groups = [
        _group(measure, row, whole, own)
        for row, whole, (_, own) in zip(filled, wholes, cells, strict=True)
    ]
    return groups, notes


def _select_rows(
    connection: duckdb.DuckDBPyConnection,
    moves: str,
    measure: Measure,
    columns: Sequence[ModelColumn],
    inference: Inference,
    apart: Sequence[str],
) -> None:
    """Make `model_rows`, and `selection`, which has those of them with every variable."""
    roles = move_roles(connection, moves, measure, inference)
    terms = {f"v{index}": column.sql for index, column in enumerate(columns)}
    terms["is_cut_short"] = "false"
    if measure.bounds:
        # A game that was cut short has no score, but is needed for the bounds on the estimates.
        terms["is_cut_short"] = "left_out_as is not distinct from 'truncated'"
        terms["lowest"], terms["highest"] = (
            f"if(left_out_as = 'truncated', {bound}, 0)::double" for bound in measure.bounds
        )
        roles["value"] = f"if(left_out_as = 'truncated', 0, {measure.value})"
        roles["left_out_as"] = "nullif(left_out_as, 'truncated')"
    missing = (f"if({c.sql} is null, [{quote(c.variable.name)}], [])" for c in columns)
    roles |= {
        "labels": struct(apart),
        "grain": struct(GAME_GRAIN if measure.is_per_game else GRAIN),
        "terms": f"struct_pack({', '.join(f'{name} := {sql}' for name, sql in terms.items())})",
        "missing": " || ".join(["[]::varchar[]", *missing]),
        "side": "1",
    }
    rows = select(moves, roles)
    if measure.is_per_game:
        # `score ~ partner` is about the partners of people, and `score ~ actor` about agents.
        is_of_agents = any(column.name == "actor" for column in columns)
        roles["is_preferred"] = f"actor_kind {'=' if is_of_agents else '!='} 'agent'"
        create_view(connection, "model_seats", select(moves, roles))
        rows = query_text("model_games")
    create_view(connection, "model_rows", rows)
    is_complete = "missing = [] or left_out_as is not null"
    create_view(connection, "selection", select("model_rows", where=[is_complete]))


def _factor_between_datasets(
    connection: duckdb.DuckDBPyConnection, columns: Sequence[ModelColumn]
) -> str | None:
    """A factor that has one level in each group, as when each arm is a dataset of its own."""
    for index, column in enumerate(columns):
        if not column.is_factor:
            continue
        listed = named(["labels"]) | {"level": f"terms.v{index}"}
        query = select("selection", listed, ["left_out_as is null"], is_distinct=True)
        rows = connection.execute(query).fetchall()
        if len({tuple(labels.values()) for labels, _ in rows}) == len(rows):
            levels = defaultdict(set)
            for labels, level in rows:
                levels[tuple((labels | {"dataset": None}).values())].add(level)
            if any(len(found) > 1 for found in levels.values()):
                return column.variable.name
    return None


def _group(measure: Measure, counts: Row, whole: Row, cells: pd.DataFrame) -> FitGroup:
    first, *others = spanned = counts["spanned"]
    grain = {c: first[c] if all(g[c] == first[c] for g in others) else None for c in first}
    name = "; ".join(map(group_label, spanned[:_MOST_NAMED]))
    name += f" and {len(spanned) - _MOST_NAMED:,} more" * (len(spanned) > _MOST_NAMED)
    note = ""
    if n_missing := counts["n_missing"]:
        games = "" if measure.is_per_game else f", in {count(counts['n_games_missing'], 'game')},"
        note = (
            f"{n_missing:,} of {count(counts['n_rows'], measure.noun)}{games} left out for lack "
            f"of a value of {_either(counts['variables'])} ({name})"
        )
    return FitGroup(name, grain, cells, whole, n_missing, note)


def _either(names: Sequence[str]) -> str:
    return listing(list(dict.fromkeys(names)), "or")
