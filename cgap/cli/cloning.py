"""The command that imitates an actor."""

import json
from typing import Any

import click

import cgap
from cgap.base import shell
from cgap.base.output import warn
from cgap.cli import options

commands = click.Group()


@commands.command()
@options.dataset_option("The dataset that has the actor's games.")
@click.option("--actor", metavar="NAME", required=True, help="An agent's name, or `human`.")
@click.option(
    "--where",
    metavar="SQL",
    multiple=True,
    help="Learn only from seats that meet this SQL condition.",
)
@click.option("--out", metavar="FILE.safetensors", required=True, help="Where to write the clone.")
@options.seed_option
@options.table_or_json_option
def clone(form: str, **arguments: Any) -> None:
    """Train an agent that imitates people, or another agent, from their stored games.

    Other commands then accept `clone:FILE` as an agent.

    \b
    cgap clone --dataset hanabidata --actor human --out people.safetensors
    cgap simulate clone:people.safetensors piers --dataset trial
    """
    made = cgap.clone(**arguments)
    for note in made.notes:
        warn(note)
    facts, held_out = made.provenance, made.provenance["held_out"]
    if form == "json":
        found = {name: getattr(made, name) for name in ("moves_matched", "log_loss", "temperature")}
        click.echo(json.dumps({"agent": made.agent} | found | facts, indent=2))
        return
    people = f" of {facts['n_people']:,} people" * (facts["n_people"] > 1)
    options.say(
        f"Fitted to {facts['n_moves']:,} moves{people} in {facts['n_games']:,} games.\n"
        f"On {held_out['n_moves']:,} moves of held-out {held_out['unit']}: "
        f"{made.moves_matched:.1%} of moves matched, log loss {made.log_loss:.2f} "
        f"(a random legal move has {held_out['uniform_log_loss']:.2f}).\n"
        f"It plays at temperature {made.temperature:g}, as the agent {shell.quoted(made.agent)}"
    )
