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
    "--n-players",
    type=click.IntRange(2, 5),
    default=2,
    show_default=True,
    help="Players in each game.",
)


@commands.command()
@click.argument("agents", nargs=-1, required=True)
@options.count_option("--games", 100, "Games for each arrangement of the agents in the seats.")
@seed_option
@n_players_option
@dataset_option("The dataset to store the games in.")
@workers_option
@scheduler_option
def simulate(agents: tuple[str, ...], **arguments: Any) -> None:
    """Let agents play with each other, and store the games.

    Each agent plays with itself and with each other agent, in every seat. With three or more
    players, the other seats hold copies of the partner.

    An agent is a built-in name, a Python object (file.py:object) or a program ('exec:COMMAND').
    To store its games under another name, write 'AGENT as NAME'.

    \b
    cgap simulate piers my_agent.py:act --games 200 --seed 1 --dataset trial
    """
    finish_load(cgap.simulate(agents, **arguments))


@commands.command()
@click.argument("agent", required=False)
@click.option(
    "--dataset",
    metavar="NAME",
    help="With --actor, the dataset that has its games. With AGENT, a name for the new dataset.  "
    "[default: eval-NAME]",
)
@click.option(
    "--actor",
    metavar="NAME",
    help="Instead of playing, write the card from this actor's stored games.",
)
@options.count_option("--games", 100, "Games with each partner, in each seat.")
@seed_option
@n_players_option
@click.option(
    "--partners",
    metavar="AGENT,...",
    multiple=True,
    callback=options.comma_list,
    help="Play with these agents instead of the built-in panel.",
)
@workers_option
@options.out_option(
    "The card's file. Its JSON is written beside it.  [default: out/card-NAME.html]"
)
@options.table_or_json_option
def evaluate(agent: str | None, form: str, **arguments: Any) -> None:
    """Measure an agent with fixed partners, and write a page of results, its card.

    The agent plays with itself and with a panel of built-in rule agents. With two players, it
    also plays with trained agents and with human-proxy, which imitates people.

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
    actor, dataset = (evaluation.numbers[name] for name in ("actor", "dataset"))
    say(f"{evaluation}\n\nThese are the games of {actor} in the dataset {dataset}.")
    say(f"{evaluation.card_path}\n{evaluation.json_path}")


@commands.command()
@click.argument("agents", nargs=-1, required=True)
@options.count_option("--games", 200, "Games for each arrangement of the agents in the seats.")
@seed_option
@n_players_option
@click.option(
    "--dataset", metavar="NAME", help="A new dataset for the games.  [default: crossplay]"
)
@workers_option
@options.chart_option(
    "Draw the matrix of scores here, as .svg, .pdf or .png.  [default: out/DATASET.svg]"
)
@options.output_options
def crossplay(
    agents: tuple[str, ...],
    chart: Path | None,
    form: str | None,
    out: Path | None,
    **arguments: Any,
) -> None:
    """Compare self-play with cross-play, for several training seeds of one method.

    The intervals treat the agents as a sample of the method, so they need three or more agents.

    \b
    cgap crossplay selfplay-a selfplay-b selfplay-c
    cgap crossplay seed{1..5}/net.py:policy --games 1000
    """
    from cgap.runs.evaluation import slug

    result = cgap.crossplay(agents, **arguments)
    chart = chart or Path("out", f"{slug(result.dataset)}.svg")
    where_written = f"The games are the dataset {result.dataset}, and the matrix is in {chart}"
    _show(result, where_written, form, out)
    result.save_plot(chart)


@commands.command()
@click.argument("agent")
@options.count_option("--games", 500, "Games for each probe.")
@seed_option
@n_players_option
@options.chart_option(
    "Draw the gap and the score here, as .svg, .pdf or .png.  [default: out/probe-NAME.svg]"
)
@options.output_options
def probe(
    agent: str, chart: Path | None, form: str | None, out: Path | None, **arguments: Any
) -> None:
    """Test whether an agent's conventions depend on colours or on card positions.

    The agent plays the same decks with itself three times: as usual, with the colours renamed
    differently for each seat, and with the other hands shown in reverse order. No game is stored.

    \b
    cgap probe offbelief-4
    cgap probe my_agent.py:act --games 200 --format json
    """
    from cgap.runs.evaluation import slug

    result = cgap.probe(agent, **arguments)
    chart = chart or Path("out", f"probe-{slug(result['agent'][0].as_py())}.svg")
    _show(result, f"The chart is in {chart}", form, out)
    result.save_plot(chart)


def _show(result: "Result", where_written: str, form: str | None, out: Path | None) -> None:
    if options.wants_data(form, out):
        options.show_dicts(result.to_pylist(), form, out)
        for note in (*result.notes, where_written):
            click.echo(terminal_text(note), err=True)
    else:
        say(f"{result}\n\n{where_written}")
