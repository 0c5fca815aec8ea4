"""The command that fits a model."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.measures import MEASURES, PLAY
from cgap.base.output import warn
from cgap.base.words import count
from cgap.cli import options
from cgap.cli.options import say, show_dicts

commands = click.Group()
_SHOWN = ("kind", "term", "estimate", "bound_low", "bound_high", "ci_low", "ci_high", "p_value")


@commands.command()
@click.argument("formula", required=False)
@options.where_option
@click.option(
    "--measure",
    type=click.Choice(list(MEASURES)),
    default=PLAY.name,
    show_default=True,
    help="What `gap` on the left side of the formula measures.",
)
@options.join_options
@options.person_option
@options.study_option
@options.datasets_option
@options.pool_option
@options.cluster_option
@options.chart_option(
    "Draw the estimates here, as .svg, .pdf or .png. With several models, the files are numbered."
)
@options.output_options
def model(chart: Path | None, form: str | None, out: Path | None, **arguments: Any) -> None:
    """Fit a linear model: its coefficients, overall tests and adjusted contrasts.

    The left side of FORMULA is gap, discard_gap, hint_signal, score or lenient_score. Without a
    formula, fit the models that the study file lists.

    \b
    cgap model "gap ~ arm * partner + game_number + trust" --join survey
    cgap model --study study.toml --chart models.pdf
    """
    result = cgap.model(**arguments)
    for note in result.notes:
        warn(note)
    if chart:
        for number, one in enumerate(result.by_model, 1):
            one.save_plot(chart if one is result else chart.with_stem(f"{chart.stem}-{number}"))
    if options.wants_data(form, out):
        show_dicts(result.to_pylist(), form, out)
        return
    for (formula, group), rows in groupby(result.to_pylist(), itemgetter("model", "fitted_in")):
        _show_fit(f"{formula}\nin {group}", list(rows))


def _show_fit(heading: str, rows: list[dict[str, Any]]) -> None:
    """What all rows have in common is said once."""
    notes = {row["note"] for row in rows}
    has_values = (name for name in _SHOWN if any(row.get(name) is not None for row in rows))
    columns = [*has_values, *["note"] * (len(notes) > 1)]
    counts = count(rows[0]["n"], "observation")
    if n_units := rows[0]["n_clusters"]:
        counts += f", {count(n_units, 'independent unit')}"
    say(f"{heading}: {counts}" + f"; {rows[0]['note']}" * (len(notes) == 1))
    show_dicts([{name: row[name] for name in columns} for row in rows], None, None)
    click.echo()
