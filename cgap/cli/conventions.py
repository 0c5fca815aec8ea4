"""The command that names conventions."""

from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.output import warn
from cgap.cli import options

commands = click.Group()


@commands.command()
@options.dataset_option("The dataset to search.")
@click.option(
    "--actor",
    metavar="NAME",
    help="An agent's name, or `human`.  [default: each actor of the dataset]",
)
@click.option(
    "--against",
    metavar="ACTOR",
    help="Test each actor's way of reading hints on the other's hints. `people` uses rules "
    "that ship with cgap, and so works in any store.",
)
@click.option("--partner", metavar="NAME", help="Only the actor's games with this partner.")
@options.count_option("--games", 2000, "The most games to search for each actor.")
@click.option(
    "--side",
    type=click.Choice(["says", "reads"]),
    help="Only what its hints mean (says), or how it responds to hints (reads).  [default: both]",
)
@click.option("--most", type=click.IntRange(1), help="The most rules to list on each side.")
@click.option(
    "--rows",
    metavar="FILE.parquet",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the cards that the rules were found and measured on, to query in SQL.",
)
@options.output_options
def conventions(form: str | None, out: Path | None, **choices: Any) -> None:
    """Find an actor's conventions: what its hints imply, and how it responds to hints.

    \b
    cgap conventions --dataset ladder --actor ladder-4
    cgap conventions --dataset eger-agents --actor eger-full --against people
    """
    found = cgap.conventions(**choices)
    if not form and not out:
        options.say(found)
        return
    options.show(found.column_names, [list(row.values()) for row in found.to_pylist()], form, out)
    for note in found.notes:
        warn(note)
