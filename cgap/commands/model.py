"""A linear model of a gap or of the score."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.analysis.estimates import Inference
from cgap.analysis.models.fitting import Model, fit_model
from cgap.analysis.models.variables import measure_of
from cgap.analysis.naming import questions_in
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import selection_from
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.words import listed
from cgap.reports.contents.models import model_figure
from cgap.reports.results import Result
from cgap.stats.formula import parse_formula


class Models(Result):
    """The rows of one or more models. `by_model` has a result for each, with its own chart."""

    def __init__(self, models: Sequence[Model]) -> None:
        rows = [row for model in models for row in model.rows]
        # A model of the score has columns that the others lack, and lacks `actor_kind`.
        columns = [*max(rows, key=len), *(name for model in models for name in model.rows[0])]
        notes = [
            f"{model.formula.text}: {note}" if models[1:] else note
            for model in models
            for note in model.notes
        ] + questions_in(rows)
        super().__init__(
            [dict.fromkeys(columns) | row for row in rows], model_figure(models), notes
        )
        self.by_model = [Models([model]) for model in models] if models[1:] else [self]


def model(
    formula: str | Sequence[str] | None = None,
    *,
    where: str | Sequence[str] | None = None,
    measure: str = "play",
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    datasets: str | Sequence[str] = (),
    pool: bool = False,
    cluster: str | None = None,
    store: StrPath | None = None,
) -> Models:
    """Fit a linear model: its coefficients, overall tests and adjusted contrasts.

    formula: such as "gap ~ arm * partner + trust", or several. By default the study's `models`.
             The left side is gap, discard_gap, hint_signal or score.
    measure: what `gap` on the left side stands for.

    The other arguments are those of `gap`. Unless `pool`, the model is fitted separately for each
    dataset, table size, variant, setting and kind of actor.
    """
    selection = selection_from(
        where=where, join=join, on=on, person=person, study=study, pool=pool,
        datasets=listed(datasets), uses=[*listed(formula), cluster], store=store,
    )  # fmt: skip
    texts = listed(formula) or (selection.study.models if selection.study else ())
    if not texts:
        raise CgapError('give a formula, such as "gap ~ arm", or a study file that has `models`')
    formulas = list(map(parse_formula, texts))
    selections = [replace(selection, measure_name=measure_of(f, measure).name) for f in formulas]
    models, participants = [], None
    with open_for_analysis(store) as connection:
        for parsed, own in zip(formulas, selections, strict=True):
            moves, participants = select_moves(connection, own, participants)
            models.append(fit_model(connection, moves, own, parsed, Inference(cluster)))
    return Models(models)
