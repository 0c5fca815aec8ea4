"""Commands that put things into the store."""

import re
from typing import Any

import click

import cgap
from cgap.cli.options import comma_list, say, scheduler_option, seed_option, workers_option

commands = click.Group()
dataset_option = click.option("--dataset", metavar="NAME", required=True)
screen_option = click.option(
    "--screen/--no-screen", default=True, help="Apply the bot screen to people.  [default: on]"
)


def _finish(summary: Any) -> None:
    say(summary)
    if not summary.loaded + summary.already_present:
        raise cgap.CgapError("no game could be loaded")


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
@dataset_option
@click.option(
    "--players",
    type=click.Choice(["human", "agent"], case_sensitive=False),
    help="What the seats are.",
)
@click.option("--agent", "agents", metavar="NAME", multiple=True, help="An agent among humans.")
@click.option(
    "--seats", metavar="NAME,...", multiple=True, callback=comma_list, help="Name each seat."
)
@click.option("--allow-empty-hints", is_flag=True, help="Accept hints that touch no card.")
@screen_option
@workers_option
@scheduler_option
def ingest(paths: tuple[str, ...], dataset: str, **options: Any) -> None:
    """Load game logs from files, folders and archives. The content tells the format.

    \b
    cgap ingest logs/ --dataset pilot --players human --agent mybot
    """
    _finish(cgap.ingest_logs(paths, dataset, **options))


@commands.command()
@click.argument("agents", nargs=-1, required=True)
@click.option(
    "--games", type=click.IntRange(1), default=100, show_default=True, help="For each pair."
)
@seed_option
@dataset_option
@workers_option
@scheduler_option
def simulate(agents: tuple[str, ...], **options: Any) -> None:
    """Play every ordered pair of agents.

    An agent is a built-in name, file.py:object, module:object, obl:LEVEL or llm:MODEL.

    \b
    cgap simulate piers my_agent.py:act --games 200 --seed 1 --dataset trial
    """
    _finish(cgap.simulate(agents, **options))


@commands.command()
@click.argument("ids", nargs=-1)
@click.option("--player", "players", metavar="NAME", multiple=True, help="This account's games.")
@click.option("--variant", metavar="NAME", help="This variant's games, by name or number.")
@click.option("--n-players", type=click.IntRange(2, 6), help="Only tables of this size.")
@click.option(
    "--limit", type=click.IntRange(1), help="The newest so many.  [default: 100 of a variant]"
)
@click.option("--histories", is_flag=True, help="Fetch everyone's history, for the timing screen.")
@click.option("--dataset", metavar="NAME", default="fetched", show_default=True)
@click.option(
    "--server",
    metavar="URL",
    envvar="CGAP_HANAB_LIVE",
    default="https://hanab.live",
    show_default=True,
)
@screen_option
def fetch(ids: tuple[str, ...], server: str, **options: Any) -> None:
    """Fetch games from hanab.live, at one request a second.

    \b
    cgap fetch 1757348 1757350
    cgap fetch --variant "No Variant" --n-players 2 --limit 500
    cgap fetch paper    # replay the paper's 425 games and compare every posterior
    """
    from cgap.ingest.remote.hanab_live_site import Site

    if ids == ("paper",):
        say(cgap.fetch_paper(site=Site(server)))
        return
    words = [word for given in ids for word in given.split(",") if word]
    if bad := [word for word in words if not re.fullmatch("[0-9]{1,10}", word)]:
        raise click.UsageError(f"{bad[0]!r} is not a game id")
    _finish(cgap.fetch([int(word) for word in words], site=Site(server), **options))


@commands.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("--as", "name", metavar="NAME", required=True, help="The table's name in SQL.")
@click.option("--replace", is_flag=True, help="Replace an added table of that name.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook that has several.")
@click.option("--decimal", type=click.Choice([".", ","]), help="If the file leaves it open.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="If the file leaves it open.")
@click.option("--text", metavar="COL,...", multiple=True, callback=comma_list, help="Keep as text.")
@click.option("--header-line", type=click.IntRange(1), help="If titles hide the header.")
@click.option("--encoding", metavar="NAME", help="If it is not Unicode.")
def add(file: str, name: str, **options: Any) -> None:
    """Keep your own CSV, TSV, xlsx, Parquet or JSON table in the store, for joins.

    \b
    cgap add conditions.csv --as conditions
    cgap gap --join conditions --by arm
    """
    table = cgap.add(file, name, **options)
    columns = ", ".join(f"{field.name} ({field.type})" for field in table.schema)
    say(f"{name.lower()}: {len(table)} rows with {columns}")
