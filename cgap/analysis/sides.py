"""What each side of a comparison stands for: a dataset, an actor, or a condition."""

from collections.abc import Sequence

import duckdb

from cgap.analysis.comparison import Side
from cgap.analysis.evaluations import Evaluations, PanelRun
from cgap.base.errors import CgapError
from cgap.base.sql import among, equal_to, named, quote, select


class Sides:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection, self._evaluations = connection, Evaluations(connection)
        listing = select("seats", named(("dataset", "actor")), is_distinct=True)
        self._dataset_actors: list[tuple[str, str]] = connection.execute(listing).fetchall()
        self.notes: list[str] = []

    def knows(self, name: str) -> bool:
        return any(name in pair for pair in self._dataset_actors)

    def find(self, names: Sequence[str], moves: str, n_players: int | None) -> list[Side]:
        """An evaluated agent stands for its latest evaluation, and meets the panel in theirs."""
        evaluations = self._evaluations
        on_panel = {run.actor for run in evaluations.runs}
        if any(map(evaluations.of, names)) and on_panel.issuperset(names):
            return list(map(self._of_run, evaluations.latest(names, n_players)))
        runs = [run for run in map(evaluations.whole, names) if run]
        if len({run.terms for run in runs}) > 1:
            raise CgapError(
                f"{' and '.join(names)} were played with different panels or table sizes, so they "
                "are not on equal terms. Evaluate the agents alike."
            )
        sides = []
        for name in names:
            datasets = [
                d
                for d, actor in self._dataset_actors
                if actor == name and d not in evaluations.datasets
            ]
            if any(dataset == name for dataset, _ in self._dataset_actors):
                sides.append(Side(name, equal_to({"dataset": name})))
            elif datasets:
                sides.append(Side(name, f"actor = {quote(name)} and {among('dataset', datasets)}"))
            elif name in on_panel:
                sides += map(self._of_run, evaluations.latest([name], n_players))
            else:
                sides.append(self._of_condition(name, moves))
        return sides

    def _of_run(self, run: PanelRun) -> Side:
        self.notes += self._evaluations.passed_over(run)
        return Side(run.actor, equal_to({"dataset": run.dataset, "actor": run.actor}))

    def _of_condition(self, condition: str, moves: str) -> Side:
        try:
            self._connection.execute(f"describe {select(moves, where=[condition])}")
        except (duckdb.BinderException, duckdb.ParserException) as error:
            raise CgapError(
                f"{condition!r} is not a dataset or an actor in the store, nor a condition on its "
                f"moves ({str(error).splitlines()[0]}). `cgap evaluate` adds an agent."
            ) from error
        return Side(condition, condition)
