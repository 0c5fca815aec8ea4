"""Commands that look after a store."""

import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.output import terminal_text
from cgap.cli.options import (
    added_columns_option,
    datasets_option,
    output_options,
    say,
    show_dicts,
    study_option,
)

commands = click.Group()


@commands.command()
@output_options
def datasets(form: str | None, out: Path | None) -> None:
    """List the datasets, with their counts of games, plays and rejects."""
    from cgap.commands.maintenance import added_tables

    show_dicts(cgap.datasets(), form, out)
    if not form and not out and (added := added_tables()):
        say(f"\nAdded tables: {', '.join(added)}")


@commands.command()
@click.argument("name", required=False)
@output_options
def describe(name: str | None, form: str | None, out: Path | None) -> None:
    """List the tables, views and macros, or say what the columns of one mean."""
    rows = cgap.describe(name)
    if form or out:
        show_dicts(rows, form, out)
        return
    width = min(shutil.get_terminal_size().columns, 110)
    for row in rows:
        kind = row.get("kind") or row["type"].lower()
        line = f"{row['name']:<31} {kind:<9} {row['meaning'] or ''}"
        say(textwrap.fill(line, max(width, 70), subsequent_indent=" " * 42))


@commands.command()
@click.argument("name", required=False)
@click.option(
    "--table",
    "is_table",
    is_flag=True,
    help="Delete the added table, if a dataset has the same name.",
)
@click.option("--person", metavar="NAME", help="Erase this person's games and rows instead.")
@study_option
@datasets_option
@added_columns_option
@click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
def drop(name: str | None, yes: bool, **options: Any) -> None:
    """Delete a dataset, an added table or a person from the store.

    \b
    cgap drop pilot
    cgap drop --person P07 --study pilot.toml
    """

    def confirm(what: str) -> bool:
        return (
            yes
            or not sys.stdin.isatty()
            or click.confirm(terminal_text(f"Delete {what} for good?"), abort=True)
        )

    say(f"dropped {cgap.drop(name, confirm=confirm, **options)}")


@commands.command()
def check() -> None:
    """Check the store for damage, and rebuild what can be derived from the games.

    This verifies every file's checksum and recomputes every posterior. It also checks that no play
    failed that was certain to succeed, and that none succeeded that was certain to fail.
    """
    if problems := cgap.check():
        raise cgap.CgapError("\n".join(problems))
    say("ok: checksums match, and no play contradicts its posterior")


@commands.command()
def recover() -> None:
    """Repair a store whose manifest is lost, damaged or out of date.

    The manifest is the list of the store's data files (shards). Any that it lacks are added to it.
    """
    say("\n".join(cgap.recover()) or "the manifest lists every shard")
