"""Commands that look after a store."""

import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

import click

import cgap
from cgap.base.output import terminal_text
from cgap.cli.options import datasets_option, output_options, say, show_dicts, study_option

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
    "--table", "is_table", is_flag=True, help="The added table, if a dataset has its name."
)
@click.option("--person", metavar="NAME", help="Erase this person's games and rows instead.")
@study_option
@datasets_option
@click.option(
    "--on", metavar="OURS=THEIRS", multiple=True, help="As in a join: --on player=participant."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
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
    """Verify every checksum, every stored posterior and the two invariants."""
    if problems := cgap.check():
        raise cgap.CgapError("\n".join(problems))
    say("ok: checksums match, and no play contradicts its posterior")


@commands.command()
def recover() -> None:
    """Take back in the shards that the manifest does not list, or make a lost manifest again."""
    say("\n".join(cgap.recover()) or "the manifest lists every shard")
