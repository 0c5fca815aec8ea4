"""Self-play against cross-play, for several agents of one method."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cgap.agents.roster import one_or_many
from cgap.analysis.card import fallback_warnings
from cgap.analysis.crossplay import CrossplayTables, crossplay_tables
from cgap.analysis.opening import open_for_analysis
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import tabulated
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import rows_of
from cgap.derive.labels import check_dataset_name
from cgap.reports.charts.base import Spec, save, to_altair, to_svg
from cgap.reports.charts.squares import heat_map
from cgap.reports.contents import crossplay as contents
from cgap.reports.contents.studies import MEASURED
from cgap.reports.results import Result
from cgap.runs.agent_names import named_apart
from cgap.runs.crossplay import crossplay_schedule
from cgap.runs.new_datasets import play_into_new

if TYPE_CHECKING:
    import altair as alt


class Crossplay(Result):
    """A row for each measure. `pairs` has the cells of the matrix, and `dataset` the games."""

    def __init__(self, tables: CrossplayTables, dataset: str, warnings: Sequence[str]) -> None:
        super().__init__(tables.measures, MEASURED, [*warnings, *contents.notes(*tables)])
        self.pairs, self.dataset = tables.pairs, dataset

    def plot(self, measure: str = "score") -> alt.TopLevelMixin:
        """The matrix of one measure, as an altair chart."""
        chart: alt.TopLevelMixin = to_altair(self._matrix(measure))
        return chart

    def save_plot(self, path: StrPath, measure: str = "score") -> None:
        """Write the matrix of one measure as .svg, .pdf or .png."""
        save(to_svg(self._matrix(measure)), Path(path))

    def _matrix(self, measure: str) -> Spec:
        if measure not in contents.COLUMNS:
            raise CgapError(f"the measure is one of {', '.join(contents.COLUMNS)}, not {measure!r}")
        return heat_map(contents.matrix(self.pairs, measure))

    def _shown(self, form: str) -> tuple[str, list[str]]:
        cells = list(map(contents.table_cells, self.rows.to_pylist()))
        is_numeric = list(map(bool, contents.HEADERS))
        return tabulated(contents.HEADERS, cells, form, is_numeric), self.notes


def crossplay(
    agents: object,
    *,
    games: int = 200,
    seed: int = 0,
    n_players: int = 2,
    dataset: str | None = None,
    store: StrPath | None = None,
    workers: int | None = None,
) -> Crossplay:
    """Self-play minus cross-play, with intervals that treat `agents` as a sample of their method.

    Each arrangement of the agents in the seats plays `games` games. They are stored in a new
    dataset, named `dataset` or else crossplay, crossplay-2 and so on. Agents that have the same
    name get a suffix each, such as net@seed1.
    """
    store, stem = store_path(store), dataset or "crossplay"
    check_dataset_name(stem)
    with named_apart(one_or_many(agents)) as players:
        schedule = crossplay_schedule(players, games, seed, n_players)
        dataset = play_into_new(store, stem, {"": schedule}, workers, is_exact=bool(dataset))
    with open_for_analysis(store) as connection:
        tables = crossplay_tables(connection, dataset, [player.name for player in players])
        fallbacks = rows_of(connection, query_text("fallback_shares"), dataset)
    return Crossplay(tables, dataset, fallback_warnings(fallbacks))
