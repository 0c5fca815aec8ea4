"""Commands that measure."""

from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.definitions import GRAIN
from cgap.base.measures import MEASURES
from cgap.base.output import warn
from cgap.cli import options
from cgap.cli.options import comma_list, say, show, show_dicts

commands = click.Group()
by_option = click.option(
    "--by", metavar="COL,...", multiple=True, callback=comma_list, help="Columns to group by."
)
_USUAL_STRATA = ", ".join(f"{measure.strata} for {name}" for name, measure in MEASURES.items())


@commands.command()
@by_option
@options.estimate_options(*(measure for measure in MEASURES.values() if measure.predicted))
@options.decision_options
@options.output_options
def gap(
    table: str | None,
    predicted: str | None,
    outcome: str | None,
    form: str | None,
    out: Path | None,
    **arguments: Any,
) -> None:
    """Show the gap (predicted minus observed failure rate) with its interval.

    \b
    cgap gap --by partner --where "actor = 'human'"
    cgap gap --table handovers --predicted p_drop --outcome dropped --person operator
    """
    decisions = options.decisions_from(table, predicted, outcome)
    result = cgap.gap(decisions=decisions, **arguments)
    for note in result.notes:
        warn(note)
    if form or out:
        show_dicts(result.to_pylist(), form, out)
    else:
        _show_briefly(result.to_pylist())


def _show_briefly(rows: list[dict[str, Any]]) -> None:
    """What describes all rows alike is said once, so that the table fits a terminal."""
    described = (name for name in (*GRAIN, "n_truncated", "n_screened", "note") if name in rows[0])
    shared = [name for name in described if all(row[name] == rows[0][name] for row in rows)]
    differing = [name for name in rows[0] if name not in shared]
    show(differing, ([row[name] for name in differing] for row in rows), None, None)
    if shared:
        say("\nIn every row: " + ", ".join(f"{name} = {rows[0][name]}" for name in shared))


@commands.command()
@options.datasets_option
@by_option
@options.selection_options
@options.output_options
def participants(form: str | None, out: Path | None, **arguments: Any) -> None:
    """Count the people who enrolled in a study, were excluded and why, and finished.

    \b
    cgap participants --study study.toml
    """
    show_dicts(cgap.participants(**arguments).to_pylist(), form, out)


@commands.command()
@click.argument("a")
@click.argument("b")
@options.estimate_options(*MEASURES.values())
@options.column_option(
    "--strata", f"The column whose values are the strata.  [default: {_USUAL_STRATA}]"
)
@click.option(
    "--games",
    type=click.IntRange(1),
    help="First let both agents play the panel of `cgap evaluate`, on this many decks.",
)
@click.option("--n-players", type=click.IntRange(2, 6), help="Only games with this many players.")
@click.option(
    "--with-people",
    is_flag=True,
    help="Rank two agents by their predicted results with people, from games with human-proxy.",
)
@options.output_options
def compare(a: str, b: str, form: str | None, out: Path | None, **arguments: Any) -> None:
    """Show A's gap or score minus B's, with its interval and p-value.

    Each side is a dataset, an actor, an agent (file.py:object) or a SQL condition. The difference
    is also split in two. `mix` is the part that comes from the sides having different shares of
    their moves in each stratum, and `within` is the part from differences inside the strata.

    \b
    cgap compare "partner = 'eger-full'" "partner = 'eger-outer'"
    cgap compare "arm = 'a'" "arm = 'b'" --join arms --measure score
    """
    comparisons = cgap.compare(a, b, **arguments)
    for note in comparisons.notes:
        warn(note)
    if options.wants_data(form, out):
        show_dicts(comparisons.to_pylist(), form, out)
        return
    for finding, comparison in zip(comparisons.findings, comparisons.comparisons, strict=True):
        say(f"{finding}.\n")
        show(["", "value"], [*comparison.summary.items()], form, None)
        click.echo()
        show_dicts(comparison.strata, form, None)
        click.echo()


@commands.command()
@click.option(
    "--like",
    metavar="DATASET",
    help="Simulate people like those in this dataset.  [default: the dataset of --study]",
)
@click.option(
    "--effect",
    metavar="POINTS",
    type=float,
    required=True,
    help="The true difference to detect, in percentage points.",
)
@click.option("--games", type=int, required=True, help="Games for each person in each condition.")
@click.option(
    "--within", is_flag=True, help="Everyone plays both conditions, instead of half playing each."
)
@options.selection_options
@options.seed_option
@options.chart_option("Draw the power curve here, as .svg, .pdf or .png.", "out/power.svg")
@options.output_options
def power(chart: Path, form: str | None, out: Path | None, **arguments: Any) -> None:
    """Estimate how many people a study needs to detect a difference in their gap.

    \b
    cgap power --like hanabidata --effect 5 --games 8
    """
    result = cgap.power(**arguments)
    result.save_plot(chart)
    show_dicts(result.to_pylist(), form, out)
    for note in (*result.notes, f"The curve is in {chart}"):
        click.echo(note, err=options.wants_data(form, out))


@commands.command()
@options.datasets_option
@by_option
@options.selection_options
@options.column_option("--cluster", "What the intervals for --by or --table treat as independent.")
@options.decision_options
@click.option(
    "--names",
    is_flag=True,
    help="Show the real values of columns that identify people, not aliases.",
)
@click.option(
    "--all-games",
    is_flag=True,
    help="Use every game. Otherwise most figures sample datasets of 200,000 games or more.",
)
@options.out_option(
    "The report's file.  [default: out/report.html; with --table, out/report-TABLE.html]"
)
@click.option(
    "--figures",
    metavar="DIR",
    help="Also write each figure to this folder, as SVG, PDF, LaTeX and CSV.",
)
def report(table: str | None, predicted: str | None, outcome: str | None, **arguments: Any) -> None:
    """Write the report: one HTML file that needs no network.

    \b
    cgap report --study study.toml --figures paper/
    cgap report --dataset pilot --join arms --by arm --figures paper/
    """
    say(cgap.report(decisions=options.decisions_from(table, predicted, outcome), **arguments))


@commands.command()
@click.argument("dataset")
@click.option(
    "--draws",
    type=click.IntRange(100),
    default=2000,
    show_default=True,
    help="Posterior draws for each of the four chains.",
)
@options.seed_option
@options.output_options
def learn(dataset: str, form: str | None, out: Path | None, **arguments: Any) -> None:
    """Estimate how people's gap changes as they play more games with a partner.

    This fits the paper's Bayesian model, and stores the result in the table `learning_fits`. It
    needs cgap[bayes].
    """
    show_dicts(cgap.learn(dataset, **arguments), form, out)
