"""The difference in gap between two agents, datasets or SQL conditions."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import pandas as pd
from scipy import stats

from cgap.agents.panel import PANEL_NAME
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.relations import filtered, find_column
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import Row, fewest_clusters, identifier, quote, rows_of
from cgap.commands.evaluate import play_panel
from cgap.commands.gap import KEPT_APART
from cgap.stats.significance import arm_difference, clustered_variance


@dataclass(frozen=True)
class Comparison:
    """`summary` has one row; `strata` has the terms that its `mix` and `within` add up."""

    summary: Row
    strata: list[Row]


def compare(
    a: str,
    b: str,
    *,
    where: str | None = None,
    measure: str = "play",
    strata: str | None = None,
    join: str | None = None,
    on: Sequence[str] = (),
    pool: bool = False,
    store: StrPath | None = None,
) -> list[Comparison]:
    """A's gap minus B's. Each is a dataset, an actor, `file.py:object`, or a SQL condition.

    Sides that share datasets are compared within each of them, unless `pool`. An agent given as
    code first plays the panel, and so does a built-in agent that it is compared with.
    """
    if any(map(_is_code, (a, b))):
        a, b = (_own_plays_with_panel(agent, store) for agent in (a, b))
    with open_for_analysis(store) as connection:
        moves = select_moves(connection, measure, where, join, on)
        stratum = find_column(connection, moves, strata or _USUAL_STRATA[measure])
        conditions = _conditions(connection, moves, a, b)
        groups = []
        for side, given, condition in zip("ab", (a, b), conditions, strict=True):
            filtered(connection, moves, condition, f"side_{side}")
            listing = f"select distinct {', '.join(KEPT_APART)} from side_{side}"
            groups.append(set(connection.execute(listing).fetchall()))
            if not groups[-1]:
                raise CgapError(f"no counted move fits {given}")
        comparisons = []
        for label, restriction in _pairings(groups[0], groups[1], pool):
            connection.execute(
                "create or replace temp view sides as "
                + " union all ".join(
                    f"select '{side}' as side, {identifier(stratum)} as stratum, game_id, player, "
                    f"actor_kind, p_loss, is_loss from side_{side} where {restriction}"
                    for side in "ab"
                )
            )
            comparisons.append(_compare_sides(connection, {"a": a, "b": b, "compared_in": label}))
        return comparisons


_USUAL_STRATA = {"play": "hint_count", "discard": "n_hints", "hint": "n_touched"}


def _is_code(side: str) -> bool:
    place, _, name = side.rpartition(":")
    return place.endswith(".py") and name.isidentifier()


def _own_plays_with_panel(agent: str, store: StrPath | None) -> str:
    dataset, actor = play_panel(agent, store=store)
    return f"dataset = {quote(dataset)} and actor = {quote(actor)}"


def _conditions(connection: duckdb.DuckDBPyConnection, moves: str, *sides: str) -> list[str]:
    known = rows_of(connection, query_text("actors_in_datasets"), PANEL_NAME)
    # An evaluated agent stands for its latest evaluation, and meets built-in ones in theirs.
    evaluations = {row["actor"]: row["dataset"] for row in known if row["is_evaluation"]}
    is_on_panel = any(side in evaluations for side in sides) and all(
        any(row["actor"] == side and row["is_panel"] for row in known) for side in sides
    )
    conditions = []
    for side in sides:
        homes = [row["dataset"] for row in known if row["actor"] == side and not row["is_panel"]]
        if is_on_panel or (not homes and side in evaluations):
            homes = [evaluations.get(side, PANEL_NAME)]
        if any(row["dataset"] == side for row in known):
            conditions.append(f"dataset = {quote(side)}")
        elif homes:
            conditions.append(
                f"actor = {quote(side)} and dataset in ({', '.join(map(quote, homes))})"
            )
        else:
            try:
                filtered(connection, moves, side, "trial")
            except (duckdb.BinderException, duckdb.ParserException) as error:
                raise CgapError(
                    f"{side!r} is not a dataset or an actor in the store, nor a condition on its "
                    f"moves ({str(error).splitlines()[0]}). `cgap evaluate` adds an agent."
                ) from error
            conditions.append(side)
    return conditions


def _pairings(
    a: set[tuple[str, int, str]], b: set[tuple[str, int, str]], pool: bool
) -> list[tuple[str, str]]:
    """A label and a SQL restriction for each comparison that pools nothing."""

    def label(*groups: tuple[str, int, str]) -> str:
        return "; ".join(f"{dataset}, {n} players, {variant}" for dataset, n, variant in groups)

    if pool:
        return [("pooled", "true")]
    columns = f"({', '.join(KEPT_APART)})"
    if shared := sorted(a & b):
        return [
            (
                label(group),
                f"{columns} = ({quote(group[0])}, {group[1]}, {quote(group[2])})",
            )
            for group in shared
        ]
    if len(a) == len(b) == 1:
        return [(label(*a, *b), "true")]
    raise CgapError(
        f"a side spans several groups ({label(*sorted(a if len(a) > 1 else b))}). "
        "Choose with --where, or give --pool."
    )


def _compare_sides(connection: duckdb.DuckDBPyConnection, labels: Row) -> Comparison:
    cells = connection.execute(query_text("comparison_cells")).df()
    strata = rows_of(connection, query_text("kitagawa"))
    is_a = cells["side"] == "a"
    difference = arm_difference(cells, is_a)
    margin, note = _margin(cells, is_a, fewest_clusters(connection))
    summary = labels | {
        "n_a": sum(row["n_a"] for row in strata),
        "n_b": sum(row["n_b"] for row in strata),
        "gap_a": sum(row["share_a"] * (row["gap_a"] or 0) for row in strata),
        "gap_b": sum(row["share_b"] * (row["gap_b"] or 0) for row in strata),
        "difference": difference,
        "ci_low": None if margin is None else difference - margin,
        "ci_high": None if margin is None else difference + margin,
        "mix": sum(row["mix"] for row in strata),
        "within": sum(row["within"] for row in strata),
        "note": note,
    }
    return Comparison(summary, strata)


def _margin(cells: pd.DataFrame, is_a: pd.Series, fewest: int) -> tuple[float | None, str]:
    """Half the interval, clustered two ways (Cameron, Gelbach and Miller, 2011)."""
    decks = cells["deck"].astype(str)
    clusterings = {"decks": decks}
    if cells["person"].notna().any():
        clusterings["people"] = cells["person"].fillna("\x1f" + decks)
    counts = {name: ids.groupby(is_a).nunique().min() for name, ids in clusterings.items()}
    unit, n_clusters = min(counts.items(), key=lambda item: item[1])
    if n_clusters < fewest:
        return None, f"no interval: a side has too few {unit} ({n_clusters}; it takes {fewest})"
    variances = [clustered_variance(cells, is_a, ids) for ids in clusterings.values()]
    if len(variances) == 2:
        overlap = clustered_variance(cells, is_a, decks + "\x1f" + clusterings["people"])
        variances.append(sum(variances) - overlap)
    # The two-way sum can come out below either of its parts, by chance alone.
    variance = max(0.0, *variances) * n_clusters / (n_clusters - 1)
    margin = stats.t.ppf(0.975, n_clusters - 1) * variance**0.5
    return float(margin), f"clustered by {' and '.join(clusterings)}"
