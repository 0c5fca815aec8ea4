"""An estimate, its interval and its unit, for each group of chosen rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.naming import UNKNOWN_PEOPLE
from cgap.analysis.ordering import Levels, in_label_order
from cgap.analysis.selection.relations import find_column
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.measures import PLAY, Measure
from cgap.base.sql import (
    Row,
    create_view,
    fewest_clusters,
    identifier,
    named,
    rows_of,
    select,
    struct,
)
from cgap.base.words import count

METHODS = ("jackknife", "bootstrap")
# Units with equal sums count once towards this. Past it, resampling only repeats the jackknife.
MOST_RESAMPLED = 10_000
_NO_INTERVAL = dict.fromkeys(("se", "ci_low", "ci_high", "n_clusters"))
_UNKNOWN_DECIDERS = (
    f"{UNKNOWN_PEOPLE} in this table. Which column says who made each decision? Give it as "
    "--person COLUMN. If all rows are independent, give --cluster row"
)
_DOMINANT_SHARE = 0.25
_UNITS = {"play": "(game_id, turn)", "game": "game_id", "deck": "deck_id", "player": "player"}
LEFT_OUT_NOTE = "Seats that the bot screen removed are left out."
_LEFT_OUT = ("n_truncated", "n_screened")


@dataclass(frozen=True)
class Inference:
    # A column, or play, game or deck. Without one, the unit is chosen from who played what.
    cluster: str | None = None
    method: str = "jackknife"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise CgapError(f"--method is {' or '.join(METHODS)}, not {self.method!r}")

    @property
    def unit(self) -> str:
        is_usual = self.cluster and self.cluster.lower() in (*_UNITS, "row")
        return f"{self.cluster}s".lower() if is_usual else f"values of {self.cluster}"


def result_columns(measure: Measure) -> list[str]:
    """What a row of `gaps` has after its labels. A label of such a name gets the prefix `by_`."""
    means = [quantity.column for quantity in (measure.predicted, measure.observed) if quantity]
    interval = ["ci_low", "ci_high", "n_clusters", "note"]
    return [measure.count_column, *means, "gap", *interval, *_LEFT_OUT]


def move_roles(
    connection: duckdb.DuckDBPyConnection, moves: str, measure: Measure, inference: Inference
) -> dict[str, str]:
    """The columns that the queries in sql/queries/estimates/ read, from a view of moves."""
    cluster = inference.cluster and (
        _UNITS.get(inference.cluster.lower())
        or identifier(find_column(connection, moves, inference.cluster))
    )
    return named(("game_id", "left_out_as")) | {
        "value": measure.value,
        "observed": measure.observed.sql,
        "cluster_key": cluster or "null",
        "person": "null" if measure.is_per_game else "if(actor_kind = 'human', player, null)",
    }


def _decision_roles(inference: Inference) -> dict[str, str]:
    """The same from a view of decisions. A negative id is no game of the store's."""
    return {
        "game_id": "-cgap_row",
        "left_out_as": "null::varchar",
        "value": PLAY.value,
        "observed": PLAY.observed.sql,
        "cluster_key": "cgap_cluster" if inference.cluster else "-cgap_row",
        "person": "null",
    }


def move_gaps(
    connection: duckdb.DuckDBPyConnection,
    moves: str,
    measure: Measure,
    by: Sequence[str],
    inference: Inference,
    levels: Levels | None = None,
) -> list[Row]:
    select_groups(connection, moves, move_roles(connection, moves, measure, inference), by)
    rows = gaps(connection, measure, inference, levels=levels)
    if not any(row[measure.count_column] for row in rows):
        raise CgapError(f"no {measure.plural} match the filter. {LEFT_OUT_NOTE}")
    return rows


def decision_gaps(
    connection: duckdb.DuckDBPyConnection, decisions: str, by: Sequence[str], inference: Inference
) -> list[Row]:
    """Decisions have the columns of plays, and none is left out."""
    select_groups(connection, decisions, _decision_roles(inference), by)
    if not (rows := gaps(connection, PLAY, inference, has_games=False)):
        raise CgapError("no rows of the table match the filter")
    return [{name: row[name] for name in row if name not in _LEFT_OUT} for row in rows]


def select_groups(
    connection: duckdb.DuckDBPyConnection,
    relation: str,
    roles: Mapping[str, str],
    by: Sequence[str],
) -> None:
    """Make the view `selection`, which `gaps` reads, with a group for each value of `by`."""
    columns = dict.fromkeys(find_column(connection, relation, name) for name in by)
    chosen = select(relation, {**roles, "labels": struct(columns), "side": "1"})
    create_view(connection, "selection", chosen)


def gaps(
    connection: duckdb.DuckDBPyConnection,
    measure: Measure,
    inference: Inference,
    *,
    has_games: bool = True,
    levels: Levels | None = None,
) -> list[Row]:
    """The gap of each group of `selection`, under the measure's own column names."""
    rows, results = [], result_columns(measure)
    for group in estimates(connection, measure, inference, has_games=has_games, is_test=False):
        labels = (group["labels"] or {}).items()
        gap, observed = group["estimate"], group["beside_estimate"]
        group |= {measure.count_column: group["n"] or 0, "gap": gap}
        group[measure.observed.column] = observed
        if measure.predicted:
            group[measure.predicted.column] = None if gap is None else gap + observed
        rows.append(
            {f"by_{name}" if name in results else name: label for name, label in labels}
            | {name: group[name] for name in results}
        )
    columns = [name for row in rows[:1] for name in row if name not in results]
    return in_label_order(rows, columns, levels or {})


def estimates(
    connection: duckdb.DuckDBPyConnection,
    measure: Measure,
    inference: Inference,
    *,
    has_games: bool = True,
    is_test: bool = True,
) -> list[Row]:
    """The rows of the query `group_estimates`, each with a `note` that says how it was made.

    Games that may be one person's have an interval over them, unless it is to be a test.
    """
    groups = rows_of(connection, query_text("group_estimates"))
    fewest = fewest_clusters(connection)
    names = {"clusters": inference.unit if inference.cluster else "rows"}
    names |= {} if has_games else {"games": "rows"}
    unidentified = {} if inference.cluster or not has_games else _unidentified_groups(connection)
    is_resampled = inference.method == "bootstrap"
    units = iter(rows_of(connection, query_text("resampled_units")) if is_resampled else ())
    for group in groups:
        if not group["n"]:
            group["note"] = "the bot screen removed every game of this group"
            continue
        unit, resampled = str(names.get(group["unit"], group["unit"])), next(units, None)
        unnamed = unidentified.get(repr(group["labels"]), {})
        if not (has_games or inference.cluster):
            group |= _NO_INTERVAL
            note = f"no interval: {_UNKNOWN_DECIDERS}"
        elif unnamed and (is_test or unnamed["has_several_people"]):
            group |= _NO_INTERVAL
            note = f"no interval{' or p-value' * is_test}: {unnamed['question']}"
        elif inference.cluster and group["has_unknown"]:
            group |= _NO_INTERVAL
            note = f"no interval: the source does not identify the {inference.unit}"
        elif group["se"] is None:
            note = f"no interval: too few {unit} ({group['fewest']}; it takes {fewest})"
        elif resampled and len(resampled["copies"]) <= MOST_RESAMPLED:
            note = f"bootstrap over {_resampled_unit(unit, group, resampled)}"
            group |= _bootstrapped(resampled, inference.seed)
        else:
            note = f"jackknife over {unit}" + (", too many to resample" if resampled else "")
        if unnamed.get("caveat") and group["se"] is not None:
            note += f"; {unnamed['caveat']}"
        if _DOMINANT_SHARE < (group["top_share"] or 0) < 1:
            note += f"; one person made {group['top_share']:.0%} of these {measure.plural}"
        if group["n_truncated"] and not measure.is_per_game:
            note += f"; covers {count(group['n_truncated'], 'game')} cut short"
        group["note"] = note
    return groups


def _unidentified_groups(connection: duckdb.DuckDBPyConnection) -> dict[str, Row]:
    """By their labels. `select_moves` has listed the datasets whose people are unknown."""
    if not connection.execute("from cgap_unidentified where dataset != ''").fetchall():
        return {}
    rows = rows_of(connection, query_text("unidentified_groups"))
    return {repr(row["labels"]): row for row in rows}


def _bootstrapped(units: Row, seed: int) -> Row:
    import numpy as np

    from cgap.stats.bootstrap import bootstrap

    found = bootstrap(np.array(units["sums"]), np.array(units["copies"]), seed=seed)
    return found._asdict() | {"n_clusters": sum(units["copies"])}


def _resampled_unit(unit: str, group: Row, resampled: Row) -> str:
    """The bootstrap draws whole teams, and knows nothing of the people or decks that they share."""
    is_mixed = unit.startswith("people") and group["n_clusters"] != sum(resampled["copies"])
    return "teams" if is_mixed else unit.removesuffix(" and decks")
