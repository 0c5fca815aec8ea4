"""The command that names conventions."""

from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.output import warn
from cgap.cli import options

commands = click.Group()


@commands.command()
@options.dataset_option
@click.option("--actor", metavar="NAME", help="[default: each actor of the dataset]")
@click.option(
    "--against",
    metavar="ACTOR",
    help="How often each one's hints bear out the other's readings. `people` works in any store.",
)
@click.option("--partner", metavar="NAME", help="Only the actor's games with this partner.")
@click.option(
    "--games",
    type=click.IntRange(1),
    default=2000,
    show_default=True,
    help="The most games to search for each actor.",
)
@click.option("--side", type=click.Choice(["says", "reads"]), help="[default: both]")
@click.option("--most", type=click.IntRange(1), help="The most rules to list on each side.")
@click.option(
    "--rows",
    metavar="FILE.parquet",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the rows behind the rules, to query in SQL.",
)
@options.output_options
def conventions(form: str | None, out: Path | None, **choices: Any) -> None:
    """Name what an actor's hints say beyond their content, and how it reads hints.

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
