"""Test what an agent's conventions depend on, by changing what it is shown."""

from collections.abc import Sequence

from cgap.agents.roster import started_players
from cgap.base.output import tabulated
from cgap.base.sql import Row
from cgap.reports.contents import probes as contents
from cgap.reports.figure import FilledFigure
from cgap.reports.results import Result
from cgap.runs.probing import BASELINE, probe_rows

_OF_BASELINE = ("gap", "score", "gap_change", "score_change")


class Probes(Result):
    """A row for each probe. `baseline` has the same rows for offbelief-1, with two players."""

    def __init__(self, rows: Sequence[Row], baseline: Sequence[Row]) -> None:
        beside = [
            row | {f"baseline_{name}": other.get(name) for name in _OF_BASELINE}
            for row, other in zip(rows, baseline or [{}] * len(rows), strict=True)
        ]
        super().__init__(beside, contents.FIGURE, list(contents.notes(rows, baseline)))
        self.baseline = list(baseline)
        others = (row for row in baseline if row["agent"] != rows[0]["agent"])
        self._shown_rows = [*rows, *(row | {"is_baseline": True} for row in others)]

    def _laid_out(self) -> FilledFigure:
        return FilledFigure(self._figure, "", self._shown_rows)

    def _shown(self, form: str) -> tuple[str, list[str]]:
        cells = list(map(contents.table_cells, self._shown_rows))
        is_numeric = list(map(bool, contents.HEADERS))
        return tabulated(contents.HEADERS, cells, form, is_numeric), self.notes


def probe(agent: object, *, games: int = 500, seed: int = 0, n_players: int = 2) -> Probes:
    """Play `agent` with itself on the same `games` decks: as usual, recoloured and mirrored.

    Under `recolour` the seats have different names for the colours. Under `mirror` each sees the
    other hands in reverse order. Every hint stays true, and no game is stored.
    """
    with started_players([agent, BASELINE]) as (player, literal):
        rows = list(probe_rows(player, games, seed, n_players))
        if n_players != 2:
            return Probes(rows, [])
        is_baseline = player.name == BASELINE
        return Probes(rows, rows if is_baseline else list(probe_rows(literal, games, seed, 2)))
