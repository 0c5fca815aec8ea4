"""Commands that let agents play."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cgap
from cgap.base.output import terminal_text, warn
from cgap.cli import options
from cgap.cli.options import (
    dataset_option,
    finish_load,
    say,
    scheduler_option,
    seed_option,
    workers_option,
)

if TYPE_CHECKING:
    from cgap.reports.results import Result

commands = click.Group()
n_players_option = click.option(
    "--n-players", type=click.IntRange(2, 5), default=2, show_default=True
)


@commands.command()
@click.argument("agents", nargs=-1, required=True)
@click.option(
    "--games", type=click.IntRange(1), default=100, show_default=True, help="For each seating."
)
@seed_option
@n_players_option
@dataset_option
@workers_option
@scheduler_option
def simulate(agents: tuple[str, ...], **arguments: Any) -> None:
    """Play each agent in each seat, with copies of each agent in the other seats.

    An agent is a built-in name, or a text such as file.py:object or 'exec:COMMAND'. To give it
    another name, write 'AGENT as NAME'.

    \b
    cgap simulate piers my_agent.py:act --games 200 --seed 1 --dataset trial
    """
    finish_load(cgap.simulate(agents, **arguments))


@commands.command()
@click.argument("agent", required=False)
@click.option("--dataset", metavar="NAME", help="With --actor: where its games are.")
@click.option("--actor", metavar="NAME", help="Evaluate games that are in the store already.")
@click.option(
    "--games",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    help="Decks for each seating.",
)
@seed_option
@n_players_option
@click.option(
    "--partners",
    metavar="AGENT,...",
    multiple=True,
    callback=options.comma_list,
    help="Play these in place of the panel.",
)
@workers_option
@options.out_option("The card; its JSON goes beside it.  [default: in out/]")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
def evaluate(agent: str | None, form: str, **arguments: Any) -> None:
    """Play an agent with itself, a panel, trained agents and human-proxy, and write its card.

    \b
    cgap evaluate my_agent.py:act
    cgap evaluate my_agent.py:act --n-players 3 --partners piers,bergh
    cgap evaluate --dataset hanabidata --actor eger-full
    """
    evaluation = cgap.evaluate(agent, **arguments)
    if form == "json":
        for warning in evaluation.numbers["warnings"]:
            warn(warning)
        click.echo(evaluation.json_path.read_text(encoding="utf-8"))
        return
    say(f"{evaluation}\n\n{evaluation.card_path}\n{evaluation.json_path}")


@commands.command()
@click.argument("agents", nargs=-1, required=True)
@click.option(
    "--games", type=click.IntRange(1), default=200, show_default=True, help="For each seating."
)
@seed_option
@n_players_option
@click.option("--dataset", metavar="NAME", help="A new one for the games.  [default: crossplay]")
@workers_option
@options.chart_option("The matrix of scores, as .svg, .pdf or .png.  [default: out/DATASET.svg]")
@options.output_options
def crossplay(
    agents: tuple[str, ...],
    chart: Path | None,
    form: str | None,
    out: Path | None,
    **arguments: Any,
) -> None:
    """Self-play against cross-play, for several seeds of one method.

    The intervals treat the agents as the sample, so they take three agents or more.

    \b
    cgap crossplay selfplay-a selfplay-b selfplay-c
    cgap crossplay seed{1..5}/net.py:policy --games 1000
    """
    from cgap.runs.evaluation import slug

    result = cgap.crossplay(agents, **arguments)
    chart = chart or Path("out", f"{slug(result.dataset)}.svg")
    places = f"The games are the dataset {result.dataset}, and the matrix is in {chart}"
    _show(result, places, form, out)
    result.save_plot(chart)


@commands.command()
@click.argument("agent")
@click.option(
    "--games", type=click.IntRange(1), default=500, show_default=True, help="For each probe."
)
@seed_option
@n_players_option
@options.chart_option(
    "The gap and the score, as .svg, .pdf or .png.  [default: out/probe-NAME.svg]"
)
@options.output_options
def probe(
    agent: str, chart: Path | None, form: str | None, out: Path | None, **arguments: Any
) -> None:
    """Ask what an agent's conventions rest on, by changing what it is shown.

    It plays with itself on the same decks: as usual, with other names for the colours in each
    seat, and with the other hands in reverse order. No game is stored.

    \b
    cgap probe offbelief-4
    cgap probe my_agent.py:act --games 200 --format json
    """
    from cgap.runs.evaluation import slug

    result = cgap.probe(agent, **arguments)
    chart = chart or Path("out", f"probe-{slug(result['agent'][0].as_py())}.svg")
    _show(result, f"The chart is in {chart}", form, out)
    result.save_plot(chart)


def _show(result: "Result", places: str, form: str | None, out: Path | None) -> None:
    if options.wants_data(form, out):
        options.show_dicts(result.to_pylist(), form, out)
        for note in (*result.notes, places):
            click.echo(terminal_text(note), err=True)
    else:
        say(f"{result}\n\n{places}")
