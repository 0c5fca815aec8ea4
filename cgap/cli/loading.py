"""Commands that put games into the store."""

import re
from typing import Any

import click

import cgap
from cgap.cli.options import (
    comma_list,
    dataset_option,
    finish_load,
    say,
    scheduler_option,
    workers_option,
)

commands = click.Group()
screen_option = click.option(
    "--screen/--no-screen",
    default=True,
    help="Leave seats that are labelled human but look like bots out of analyses.  [default: on]",
)


@commands.command()
@click.argument("datasets", nargs=-1)
@click.option("--offline", is_flag=True, help="Download nothing.")
def build(datasets: tuple[str, ...], offline: bool) -> None:
    """Load the standard datasets, or only those named.

    $CGAP_MIRROR names a folder to read instead of downloading, with a subfolder for each dataset.
    """
    summary = cgap.build(datasets, offline=offline)
    say(summary)
    if not summary.loaded:
        raise cgap.CgapError("no dataset could be loaded")


@commands.command()
@click.argument("paths", nargs=-1, required=True)
@dataset_option("The dataset to store the games in.")
@click.option(
    "--players",
    type=click.Choice(["human", "agent"], case_sensitive=False),
    help="Who played, apart from any that --agent names.",
)
@click.option(
    "--agent",
    "agents",
    metavar="NAME",
    multiple=True,
    help="This player is an agent. The others are then people by default. May be repeated.",
)
@click.option(
    "--human",
    "humans",
    metavar="NAME",
    multiple=True,
    help="This player is a person, though the name looks like an agent's. May be repeated.",
)
@click.option(
    "--seats",
    metavar="NAME,...",
    multiple=True,
    callback=comma_list,
    help="The players' names in seat order, for logs that have none.",
)
@click.option("--allow-empty-hints", is_flag=True, help="Accept hints that touch no card.")
@screen_option
@workers_option
@scheduler_option
def ingest(paths: tuple[str, ...], dataset: str, **options: Any) -> None:
    """Load game logs from files, folders and archives. The format is detected.

    \b
    cgap ingest logs/ --dataset pilot --players human --agent mybot
    """
    finish_load(cgap.ingest_logs(paths, dataset, **options))


@commands.command()
@click.argument("ids", nargs=-1)
@click.option(
    "--player",
    "players",
    metavar="NAME",
    multiple=True,
    help="Fetch this account's games. May be repeated.",
)
@click.option(
    "--variant", metavar="NAME", help="With --player: only this variant, by name or number."
)
@click.option(
    "--n-players",
    type=click.IntRange(2, 6),
    help="With --player: only games with this many players.",
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    help="With --player: only this many of the newest games of each.",
)
@click.option(
    "--histories",
    is_flag=True,
    help="Also fetch the times of each player's games, for the bot screen's timing step.",
)
@click.option(
    "--dataset",
    metavar="NAME",
    default="fetched",
    show_default=True,
    help="The dataset to store the games in.",
)
@click.option(
    "--server",
    metavar="URL",
    envvar="CGAP_HANAB_LIVE",
    default="https://hanab.live",
    show_default=True,
    help="Fetch from another copy of the site.",
)
@screen_option
def fetch(ids: tuple[str, ...], server: str, **options: Any) -> None:
    """Fetch games from hanab.live, at one request a second.

    \b
    cgap fetch 1757348 1757350
    cgap fetch --player NAME --variant "No Variant" --n-players 2 --limit 500
    cgap fetch paper    # replay the paper's 425 games and compare every posterior
    """
    from cgap.ingest.remote.hanab_live_site import Site

    if ids == ("paper",):
        say(cgap.fetch_paper(site=Site(server)))
        return
    words = [word for given in ids for word in given.split(",") if word]
    if bad := [word for word in words if not re.fullmatch("[0-9]{1,10}", word)]:
        raise click.UsageError(f"{bad[0]!r} is not a game id")
    finish_load(cgap.fetch([int(word) for word in words], site=Site(server), **options))
