"""The command that takes things out of the store."""

from typing import Any

import click

import cgap
from cgap.cli.options import comma_list, datasets_option, say

commands = click.Group()


@commands.command()
@click.argument("name")
@click.option(
    "--out",
    metavar="FILE",
    required=True,
    help=".parquet or .csv; for games, .json or .jsonl too; for store, a folder or .duckdb.",
)
@datasets_option
@click.option("--game", metavar="ID", help="For games: just this one, as hanab.live imports it.")
@click.option(
    "--columns",
    metavar="COL,...",
    multiple=True,
    callback=comma_list,
    help="Keep these text columns, though they might tell who an alias is.",
)
@click.option("--source-ids", is_flag=True, help="Keep the logs' own ids, which may hold names.")
@click.option(
    "--on", metavar="OURS=THEIRS", multiple=True, help="As in a join: --on player=participant."
)
def export(name: str, out: str, **options: Any) -> None:
    """Write a table or view to a file, or games as hanab.live JSON. People appear as aliases.

    \b
    cgap export plays --out plays.parquet
    cgap export games --dataset pilot --out pilot.json
    cgap export games --game 7 --out one.json
    cgap export observations --out moves.parquet
    cgap export conditions --columns arm --out conditions.csv
    cgap export store --dataset pilot --columns arm --out package
    """
    say(f"{out}: {cgap.export(name, out, **options)} {'games' if name == 'store' else 'rows'}")
