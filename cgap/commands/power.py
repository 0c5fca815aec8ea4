"""Plan a study."""

from collections.abc import Sequence

from cgap.analysis.opening import open_for_analysis
from cgap.analysis.planning import WANTED_POWER, PlannedStudy, plan_study
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import selection_from
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.words import count, listed, listing
from cgap.reports.contents import studies
from cgap.reports.results import Result


def power(
    like: str | None,
    effect: float,
    games: int,
    *,
    within: bool = False,
    where: str | Sequence[str] | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    seed: int = 0,
    store: StrPath | None = None,
) -> Result:
    """The chance that studies of several sizes detect a difference in people's gap.

    like:   the dataset whose people are resampled. With `study` it may be None.
    effect: the true difference, in percentage points.
    games:  the number of games for each person, in each condition that they play.
    within: everyone plays both conditions. Otherwise half play each.
    The other arguments choose plays and identify people, as for `gap`.
    """
    planned = PlannedStudy(effect, games, within, seed)
    selection = selection_from(
        where=where, join=join, on=on, person=person, study=study, datasets=listed(like),
        store=store,
    )  # fmt: skip
    if not selection.datasets:
        raise CgapError("say whose people to resample, with --like DATASET or --study FILE")
    with open_for_analysis(store) as connection:
        moves = select_moves(connection, selection)
        if unknown := moves.participants.unidentified:
            raise CgapError(f"{unknown[0].who}.")
        rows, notes = plan_study(connection, planned, moves.view, selection.by)
    like = listing(selection.datasets)
    design = "within" if within else "between"
    title = f"{effect:g} points {design} people like those of {like}, {count(games, 'game')} each"
    title += " in each condition" * within
    return Result(rows, studies.power(WANTED_POWER, title), notes)
