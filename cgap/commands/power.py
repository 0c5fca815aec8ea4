"""Plan a study."""

from collections.abc import Sequence

from cgap.analysis.opening import open_for_analysis
from cgap.analysis.planning import WANTED_POWER, PlannedStudy, plan_study
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import selection_from
from cgap.base.paths import StrPath
from cgap.reports.contents import studies
from cgap.reports.results import Result


def power(
    like: str,
    effect: float,
    games: int,
    *,
    within: bool = False,
    where: str | Sequence[str] | None = None,
    seed: int = 0,
    store: StrPath | None = None,
) -> Result:
    """The chance that studies of several sizes detect a difference in people's gap.

    like:   the dataset whose people are resampled. `where` chooses among its plays.
    effect: the true difference, in percentage points.
    games:  for each person, in each condition that they play.
    within: everyone plays both conditions. Otherwise half play each.
    """
    study = PlannedStudy(effect, games, within, seed)
    with open_for_analysis(store) as connection:
        select_moves(connection, selection_from(where=where, datasets=[like]))
        rows, notes = plan_study(connection, study)
    design = "within" if within else "between"
    title = f"{effect:g} points {design} people like those of {like}, {games} games each"
    return Result(rows, studies.power(WANTED_POWER, title), notes)
