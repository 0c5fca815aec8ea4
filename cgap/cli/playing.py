"""The command with which a person plays."""

from typing import Any

import click

import cgap
from cgap.cli.options import say

commands = click.Group()


@commands.command()
@click.argument("agents", metavar="AGENT...", nargs=-1, required=True)
@click.option(
    "--n-players",
    type=click.IntRange(2, 5),
    help="Players in each game.  [default: you and each AGENT]",
)
@click.option("--seat", type=click.IntRange(0, 4), default=0, help="Your seat. Seat 0 moves first.")
@click.option(
    "--seed",
    type=click.IntRange(0),
    help="The same seed deals the same decks.  [default: new decks]",
)
@click.option(
    "--name",
    metavar="NAME",
    default="guest",
    show_default=True,
    help="Your name in the stored games.",
)
@click.option(
    "--dataset",
    metavar="NAME",
    default="play",
    show_default=True,
    help="The dataset to store the games in.",
)
@click.option(
    "--delay",
    type=click.FloatRange(0),
    metavar="SECONDS",
    default=1.0,
    show_default=True,
    help="How long an agent's move takes.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port to listen on.  [default: any free one]",
)
@click.option(
    "--browser/--no-browser", default=True, help="Whether to open the page in your browser."
)
def play(agents: tuple[str, ...], **arguments: Any) -> None:
    """Play an agent in your browser, and see your own gap. Your games are stored.

    \b
    cgap play offbelief-4
    cgap play my_agent.py:act --n-players 3
    """
    say("\n\n".join(map(str, cgap.play(agents, **arguments))) or "You made no move to store.")
