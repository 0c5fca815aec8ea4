"""The command that hosts a study."""

from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.shell import command
from cgap.base.words import listed
from cgap.cli.options import say

commands = click.Group()


@commands.command()
@click.argument("study", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on.  [default: 8000]",
)
@click.option(
    "--address",
    metavar="IP",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. By default only this machine can connect.",
)
@click.option(
    "--rehearse",
    type=click.IntRange(1),
    metavar="N",
    help="Try the study with N simulated participants, store their games as the dataset "
    "NAME-rehearsal, and exit.",
)
@click.option(
    "--plant",
    type=float,
    metavar="POINTS",
    help="With --rehearse: build in an effect, by making people's gap this many percentage points "
    "higher with the first agent.",
)
def host(study: Path, **arguments: Any) -> None:
    """Serve a study in which people play agents. Its games and answers are stored.

    \b
    cgap host study.toml --rehearse 20
    cgap host study.toml --port 8000
    """
    hosted = cgap.host(study, **arguments)
    say(str(hosted))
    if hosted.n_games:
        store = click.get_current_context().meta.get("store")
        datasets = [hosted.dataset] if arguments["rehearse"] else []
        report = command("report", study=[str(study)], dataset=datasets, store=listed(store))
        say(f"For the report: {report}")
