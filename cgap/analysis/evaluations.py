"""Which evaluations ran to the end, and which is an agent's latest."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import rows_of

# Suffixes of an evaluation's two extra datasets, whose games are not part of its panel results.
SIDE_DATASETS = WITH_TRAINED, WITH_PROXY = "-with-trained", "-with-proxy"


@dataclass(frozen=True)
class PanelRun:
    """One agent's games with a panel."""

    dataset: str
    actor: str
    panel: str
    n_players: int
    # The agent's failure, if it did not play to the end.
    stopped_by: str | None

    @property
    def is_reference(self) -> bool:
        """Whether this is a reference agent's run, with which cards compare other agents."""
        # Agents are imported where they are needed, since numba is slow to import.
        from cgap.agents.panel import reference_dataset

        return self.dataset == reference_dataset(self.panel, self.actor, self.n_players)

    @property
    def terms(self) -> tuple[str, int]:
        return self.panel, self.n_players


class Evaluations:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        # Oldest first.
        self.runs = [PanelRun(**row) for row in rows_of(connection, query_text("panel_runs"))]
        self._is_stopped = dict(connection.execute(query_text("proxy_runs")).fetchall())
        self._with_trained = [
            row["dataset"] for row in rows_of(connection, query_text("trained_runs"))
        ]

    @property
    def datasets(self) -> set[str]:
        return {*(run.dataset for run in self.runs), *self._with_trained, *self._is_stopped}

    @property
    def with_proxy(self) -> set[str]:
        """The whole datasets of games with human-proxy that were played for a prediction."""
        return {dataset for dataset, is_stopped in self._is_stopped.items() if not is_stopped}

    def whole(self, dataset: str) -> PanelRun | None:
        """The evaluation in a dataset, if it holds one. One that was stopped is refused."""
        run = next((run for run in self.runs if run.dataset == dataset), None)
        if run and run.stopped_by:
            raise CgapError(
                f"the evaluation {dataset} is not whole, and lacks some partners or decks: "
                f"{run.stopped_by}. Evaluate {run.actor} again."
            )
        return run

    def of(self, actor: str) -> list[PanelRun]:
        """Its own evaluations, oldest first."""
        return [run for run in self.runs if run.actor == actor and not run.is_reference]

    def latest(self, actors: Sequence[str], n_players: int | None = None) -> list[PanelRun]:
        """Each actor's latest whole evaluation, all with one panel at one table size.

        For a member of that panel its reference run is used, unless it was evaluated itself.
        """
        own = [self._whole_runs(actor, n_players) for actor in actors]
        # An agent may have been edited since an earlier evaluation, so only its last will do.
        evaluated = [runs[-1] for runs in own if not runs[-1].is_reference] or [own[0][-1]]
        for terms in (run.terms for run in sorted(evaluated, key=self.runs.index, reverse=True)):
            fitting = [
                [run for run in runs if run.terms == terms] for runs in map(_still_valid, own)
            ]
            if all(fitting):
                return [runs[-1] for runs in fitting]
        played = (f"{r[-1].actor} played {r[-1].panel} with {r[-1].n_players} players" for r in own)
        raise CgapError(
            f"{', and '.join(played)}, so they are not on equal terms. Evaluate them alike."
        )

    def passed_over(self, used: PanelRun) -> list[str]:
        """Notes on the later evaluations of the same agent that were stopped."""
        return [
            f"{run.dataset} was stopped by an error, so {used.actor} stands for {used.dataset}."
            for run in self.runs[self.runs.index(used) :]
            if run.actor == used.actor and run.stopped_by
        ]

    def _whole_runs(self, actor: str, n_players: int | None) -> list[PanelRun]:
        """Reference games first, and then evaluations by age."""
        runs = [r for r in self.runs if r.actor == actor and n_players in (None, r.n_players)]
        if not runs:
            size = f" with {n_players} players" if n_players else ""
            raise CgapError(f"{actor} has no evaluation{size}. `cgap evaluate` makes one.")
        whole = [run for run in runs if not run.stopped_by]
        if not whole:
            self.whole(runs[-1].dataset)
        return sorted(whole, key=lambda run: not run.is_reference)


def _still_valid(runs: list[PanelRun]) -> list[PanelRun]:
    """The latest run, or all of them for a built-in agent, which never changes."""
    from cgap.agents.names import UNCHANGING_AGENTS

    return runs if runs[-1].actor in UNCHANGING_AGENTS else runs[-1:]
