"""A report's figures for models, each with the command that gives its rows."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.analysis.models.fitting import Model
from cgap.analysis.models.reporting import ReportModels
from cgap.analysis.selection.options import Selection
from cgap.base.shell import command
from cgap.base.words import count, listed
from cgap.reports.contents.models import model_figure
from cgap.reports.figure import FilledFigure
from cgap.reports.study import selection_options


def with_models(
    figures: Sequence[FilledFigure], found: ReportModels, selection: Selection, cluster: str | None
) -> list[FilledFigure]:
    """`figures` are those of the user's groups, if there are any."""
    options = selection_options(selection) | {"cluster": listed(cluster)}

    def filled(model: Model, name: str, lead: str = "") -> FilledFigure:
        figure = model_figure([model], name)
        figure = replace(figure, title=f"{lead}{figure.title}")
        item = FilledFigure(figure, command("model", model.formula.text, **options), model.rows)
        item.note = " ".join(f"{note[0].upper()}{note[1:]}." for note in _notes(model))
        return item

    tests = [filled(m, f"tests-{n}".removesuffix("-1")) for n, m in enumerate(found.of_groups, 1)]
    planned = [
        filled(model, f"planned-model-{place}", "Planned model: ")
        for place, model in enumerate(found.planned, 1)
    ]
    if not found.leads:
        return [*figures, *tests, *planned]
    title = f"The {selection.measure.title} in each group, without adjustment"
    groups = replace(figures[0], figure=replace(figures[0].figure, title=title))
    return [*tests, groups, *figures[1:], *planned]


def _notes(model: Model) -> list[str]:
    notes = list(model.notes)
    if (n_cut := model.rows[0]["n_games_truncated"]) and not model.fits[0].has_bounds:
        verb = "leaves out" if model.measure.is_per_game else "covers"
        whose = "the first group's" if model.fits[1:] else "the"
        notes.append(f"{whose} model {verb} {count(n_cut, 'game')} cut short")
    return notes
