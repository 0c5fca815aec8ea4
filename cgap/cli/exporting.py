"""Commands that take things out of the store, and check a package of them."""

from pathlib import Path
from typing import Any

import click

import cgap
from cgap.cli.options import (
    added_columns_option,
    comma_list,
    datasets_option,
    person_option,
    say,
    study_option,
)

commands = click.Group()


@commands.command()
@click.argument("name")
@click.option(
    "--out",
    metavar="FILE",
    required=True,
    help="A .parquet or .csv file. `games` can also be .json or .jsonl, and `store` is a folder "
    "or a .duckdb file.",
)
@datasets_option
@click.option(
    "--game", metavar="ID", help="With `games`: write one game, which hanab.live can import."
)
@click.option(
    "--columns",
    metavar="COL,...",
    multiple=True,
    callback=comma_list,
    help="Include these columns, which are left out by default: any of an added table's, or "
    "private ones such as played_at.",
)
@click.option(
    "--source-ids", is_flag=True, help="Include the logs' own game ids, which may contain names."
)
@added_columns_option
@person_option
@study_option
@click.option(
    "--dry-run", is_flag=True, help="With `store`: list what would be exported, and write nothing."
)
def export(name: str, out: str, dry_run: bool, **options: Any) -> None:
    """Write data to a file, with aliases in place of people's names.

    NAME is a table or a view; `games`, also as hanab.live JSON; `observations`, which is training
    data; or `store`, a package from which others can replicate your results.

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
    say(
        "ok: every command gives the expected numbers"
        if results
        else "the package lists no commands to check"
    )
