"""Commands that take things out of the store, and check a package of them."""

from pathlib import Path
from typing import Any

import click

import cgap
from cgap.cli.options import comma_list, datasets_option, person_option, say, study_option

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
    help="Keep these columns of your tables, or withheld ones such as played_at.",
)
@click.option("--source-ids", is_flag=True, help="Keep the logs' own ids, which may hold names.")
@click.option(
    "--on", metavar="OURS=THEIRS", multiple=True, help="As in a join: --on player=participant."
)
@person_option
@study_option
@click.option("--dry-run", is_flag=True, help="For store: only list what would leave.")
def export(name: str, out: str, dry_run: bool, **options: Any) -> None:
    """Write a table or view to a file, or games as hanab.live JSON. People appear as aliases.

    \b
    cgap export plays --out plays.parquet
    cgap export games --dataset pilot --out pilot.json
    cgap export games --game 7 --out one.json
    cgap export observations --out moves.parquet
    cgap export conditions --columns arm --out conditions.csv
    cgap export store --dataset pilot --columns arm --out package
    cgap export store --study pilot.toml --out package
    """
    is_package = name.lower() == "store"
    if dry_run and not is_package:
        raise click.UsageError("only `store` takes --dry-run")
    n_written = cgap.export(name, out, confirm=lambda: not dry_run, **options)
    say(
        "nothing was written"
        if dry_run
        else f"{out}: {n_written} {'games' if is_package else 'rows'}"
    )


@commands.command()
@click.argument("package", default=".", type=click.Path(file_okay=False, path_type=Path))
def replicate(package: Path) -> None:
    """Rerun the commands of a replication package, and check that they give its numbers."""
    results = cgap.replicate(package)
    for command, differences in results.items():
        say("\n  ".join([f"{'DIFFERS' if differences else 'same'}: {command}", *differences[:5]]))
    if n_different := sum(map(bool, results.values())):
        raise cgap.CgapError(f"{n_different} of {len(results)} commands give other numbers")
    say("ok: every command gives the expected numbers" if results else "it expects no numbers")
