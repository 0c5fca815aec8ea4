"""The gap, with its interval, for any grouping of moves or of a user's own decisions."""

from collections.abc import Sequence

from cgap.analysis.estimates import Inference, decision_gaps, move_gaps, result_columns
from cgap.analysis.naming import questions_in
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.decisions import Decisions, select_decisions
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import selection_from
from cgap.base.errors import CgapError
from cgap.base.measures import PLAY
from cgap.base.paths import StrPath
from cgap.base.words import listed
from cgap.reports.contents import studies
from cgap.reports.decisions import gap_of_decisions
from cgap.reports.results import Result


def gap(
    by: str | Sequence[str] = (),
    *,
    where: str | Sequence[str] | None = None,
    cluster: str | None = None,
    method: str = "jackknife",
    measure: str = "play",
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    datasets: str | Sequence[str] = (),
    pool: bool = False,
    decisions: Decisions | None = None,
    seed: int = 0,
    store: StrPath | None = None,
) -> Result:
    """The gap (predicted minus observed failure rate) with its interval, for each group.

    by:        columns of moves, games or joined tables to group by.
    where:     SQL conditions, all of which a move must meet.
    cluster:   what intervals treat as independent: a column, "play", "game" or "deck". By default
               people, else decks, else games.
    method:    "jackknife", or "bootstrap", which uses `seed`.
    measure:   "play", "discard" or "hint". The result's columns are named after it.
    join, on:  added tables whose columns the other arguments may use, and the columns to match on.
    person:    the column that identifies each person, if the names in the logs do not.
    study:     a study file, which supplies the dataset, tables, `person`, exclusions and `by`.
    datasets:  use only these. With `study`, it may be the study's rehearsal.
    pool:      combine datasets, table sizes, variants, settings and kinds of actor, which
               otherwise get separate rows.
    decisions: an added table to measure instead of Hanabi moves. Its intervals need `person` or
               `cluster`, which is "row" if all rows are independent.
    """
    selection = selection_from(
        measure=measure, where=where, join=join, on=on, person=person, study=study, pool=pool,
        datasets=listed(datasets), uses=[*listed(by), cluster], store=store,
    )  # fmt: skip
    inference = Inference(cluster or (person if decisions else None), method, seed)
    by = listed(by) or selection.by
    measured = selection.measure
    if not measured.predicted:
        raise CgapError(
            f"nothing predicts the {measured.title}, so it has no gap. To compare two groups, use "
            f"`cgap compare --measure {measure}`."
        )
    if decisions and (join or study or datasets or measured != PLAY):
        raise CgapError("--join, --on, --study, --dataset and --measure do not go with --table")
    with open_for_analysis(store) as connection:
        if decisions:
            relation = select_decisions(connection, decisions, inference.cluster, selection.where)
            rows = decision_gaps(connection, relation, by, inference)
        else:
            moves = select_moves(connection, selection).view
            groups = [*selection.kept_apart, *by]
            rows = move_gaps(connection, moves, measured, groups, inference, selection.levels)
    usual = (*(() if decisions else selection.kept_apart), *result_columns(measured))
    labels = [name for name in rows[0] if name not in usual]
    figure = gap_of_decisions(labels) if decisions else studies.grouped_gap(measured, labels)
    return Result(rows, figure, questions_in(rows))
