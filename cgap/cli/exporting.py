"""The command that takes things out of the store."""

import click

import cgap
from cgap.cli.options import say

commands = click.Group()


@commands.command()
@click.argument("name")
@click.option(
    "--out", metavar="FILE", required=True, help=".parquet or .csv; for games, .json or .jsonl too."
)
@click.option(
    "--dataset", "datasets", metavar="NAME", multiple=True, help="Only this one; may be repeated."
)
def export(name: str, out: str, datasets: tuple[str, ...]) -> None:
    """Write a table or view to a file, or games as hanab.live JSON. People appear as aliases.

    \b
    cgap export plays --out plays.parquet
    cgap export games --dataset pilot --out pilot.json
    """
    say(f"{out}: {cgap.export(name, out, datasets=datasets)} rows")
