"""The difference between two agents, datasets or SQL conditions."""

from collections.abc import Iterator, Sequence
from typing import Any

import duckdb

from cgap.agents.panel import PANEL_NAME
from cgap.analysis.comparison import Comparison, Contrast, Side, compare_sides
from cgap.analysis.estimates import Inference
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.moves import Selection, select_moves
from cgap.analysis.selection.relations import listed
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import Row, quote, rows_of, select
from cgap.commands.evaluate import play_panel
from cgap.reports.results import Result


class Comparisons(Result):
    """Its rows are the summaries. As a sequence, it has each `Comparison` with its strata."""

    def __init__(self, comparisons: Sequence[Comparison], notes: Sequence[str]) -> None:
        super().__init__([comparison.summary for comparison in comparisons], _chart, notes)
        self._comparisons = comparisons

    def __iter__(self) -> Iterator[Comparison]:
        return iter(self._comparisons)

    def __getitem__(self, key: Any) -> Any:
        return self.rows[key] if isinstance(key, str) else self._comparisons[key]


def compare(
    a: str,
    b: str,
    *,
    where: str | Sequence[str] | None = None,
    measure: str = "play",
    strata: str | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    pool: bool = False,
    cluster: str | None = None,
    method: str = "jackknife",
    seed: int = 0,
    store: StrPath | None = None,
) -> Comparisons:
    """A's gap or score minus B's. Each is a dataset, an actor, `file.py:object`, or a condition.

    Like is compared with like, in each group of the grain, unless `pool`. An agent given as code
    first plays the panel, and so does a built-in agent that it is compared with. The other
    arguments are those of `gap`; `measure` may also be "score".
    """
    selection = Selection(measure, listed(where), listed(join), listed(on), pool)
    inference = Inference(cluster, method, seed)
    given = a, b
    if any(map(_is_code, given)):
        a, b = (_own_plays_with_panel(agent, store) for agent in given)
    with open_for_analysis(store) as connection:
        moves = select_moves(connection, selection)
        first, second = map(Side, given, _conditions(connection, moves, a, b))
        contrast = Contrast(moves, selection, (first, second), strata)
        return Comparisons(*compare_sides(connection, contrast, inference))


def _chart(rows: list[Row]) -> Any:
    from cgap.reports.charts.plots import intervals

    title, unit = f"{rows[0]['a']} minus {rows[0]['b']}", "pp" if "gap_a" in rows[0] else ""
    return intervals(rows, ["compared_in"], "difference", title, unit)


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
                connection.execute(f"describe {select(moves, where=[side])}")
            except (duckdb.BinderException, duckdb.ParserException) as error:
                raise CgapError(
                    f"{side!r} is not a dataset or an actor in the store, nor a condition on its "
                    f"moves ({str(error).splitlines()[0]}). `cgap evaluate` adds an agent."
                ) from error
            conditions.append(side)
    return conditions
