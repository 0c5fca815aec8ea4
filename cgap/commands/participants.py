"""The flow of a study's participants."""

from collections.abc import Sequence

from cgap.analysis.flow import participant_flow
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.narrowing import narrow
from cgap.analysis.selection.options import selection_from
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.words import listed
from cgap.reports.contents import studies
from cgap.reports.results import Result


def participants(
    by: str | Sequence[str] = (),
    *,
    datasets: str | Sequence[str] = (),
    where: str | Sequence[str] | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    store: StrPath | None = None,
) -> Result:
    """How many people enrolled, were excluded and why, were analysed, and finished every game.

    by: columns such as a study arm, which divide people into a few groups. Each gets a column.
    The other arguments are those of `report`.
    """
    selection = selection_from(
        where=where, join=join, on=on, person=person, study=study, datasets=listed(datasets),
        uses=listed(by), store=store,
    )  # fmt: skip
    with open_for_analysis(store) as connection:
        plays = select_moves(connection, selection)
        narrowed, known = narrow(connection, selection, plays), plays.participants
        if unknown := known.unidentified_among(narrowed.datasets):
            raise CgapError(f"{unknown[0].who}.")
        rows = participant_flow(connection, selection, known, narrowed, listed(by) or selection.by)
    if not rows:
        raise CgapError(f"no named person played in {', '.join(narrowed.datasets)}")
    return Result(rows, studies.flow(rows))
