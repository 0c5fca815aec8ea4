"""The figures for a user's own groups, each with the command that gives its rows."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.analysis.selection.options import Selection
from cgap.analysis.study_results import DecisionResults, GroupResults
from cgap.base.measures import PLAY
from cgap.base.shell import command
from cgap.base.sql import Row
from cgap.base.words import count, listed, listing
from cgap.reports.contents import studies
from cgap.reports.decisions import decision_figures
from cgap.reports.figure import FilledFigure


def group_figures(found: GroupResults) -> list[FilledFigure]:
    """The gap in each group, and the difference if the leading ones are two."""
    measure = found.selection.measure
    options = selection_options(found.selection) | {"cluster": listed(found.grouping.cluster)}
    figure = studies.grouped_gap(measure, found.labels, found.across)
    gaps = FilledFigure(figure, command("gap", by=found.grouping.by, **options), found.rows)
    gaps.candidates = [move | {"label": figure.label(move["labels"])} for move in found.examples]
    if found.n_unlabelled:
        gaps.note = (
            f"{count(found.n_unlabelled, measure.noun)} of the first group have no value to be "
            "grouped by. The command under this figure names any keys that found no row."
        )
    if found.aliased:
        gaps.note += (
            f" The values of {listing(found.aliased)} tell people apart, so they appear under "
            "aliases. The command under this figure prints the real ones."
        )
    if not found.differences:
        return [gaps]
    heading = " minus ".join(map(figure.label, found.arms))
    difference = replace(studies.difference(measure), heading=lambda *_: heading)
    code = command("compare", *found.sides, **options)
    return [gaps, FilledFigure(difference, code, found.differences)]


def flow_figure(rows: Sequence[Row], selection: Selection, by: Sequence[str]) -> FilledFigure:
    options = selection_options(selection)
    code = command("participants", by=by, **options)
    return FilledFigure(studies.flow(rows), code, rows, number="Table 1")


def table_figures(found: DecisionResults) -> list[FilledFigure]:
    options = {name: [value] for name, value in vars(found.decisions).items()}
    options |= {"cluster": listed(found.grouping.cluster), "where": list(found.where)}
    return decision_figures(
        (command("gap", **options), found.overall),
        [(command("gap", **options, by=[by]), rows) for by, rows in found.groups.items()],
        (found.calibration_query, found.calibration),
        found.unit,
    )


def selection_options(selection: Selection) -> dict[str, Sequence[str]]:
    """The options with which a command chooses the same rows."""
    measure, study = selection.measure, selection.study
    is_own_person = selection.person != (study.person if study else None)
    return {
        "study": [str(study.path)] if study else [],
        "dataset": selection.datasets,
        "join": selection.join,
        "on": selection.on,
        "person": listed(selection.person) * is_own_person,
        "where": selection.shown_where or selection.where,
        "measure": [measure.name] * (measure != PLAY),
    }
