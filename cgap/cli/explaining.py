"""The command that shows one move or one game."""

from typing import Any

import click

import cgap
from cgap.cli import options
from cgap.cli.options import say

commands = click.Group()


@commands.command()
@click.argument("game")
@click.argument("turn", type=int, required=False)
@click.option(
    "--dataset", metavar="NAME", help="The dataset, if several have a game with this source_id."
)
@click.option("--names", is_flag=True, help="Show people's real names.")
@options.out_option("Write the page here.  [default: out/game-ID.html; with TURN, no page]")
def explain(game: str, turn: int | None, **arguments: Any) -> None:
    """Explain one move of a game. Without TURN, write a page that steps through the whole game.

    GAME is a game_id, a public_id or a source_id. Turns count from 0. Slots are numbered as on
    hanab.live, from 1 for the newest card; in SQL slot 0 is the oldest.
    """
    if turn is None:
        say("\n".join(str(line) for line in cgap.view_game(game, **arguments) if line))
    else:
        say(cgap.explain(game, turn, **arguments))
