"""The command that runs SQL."""

import sys
from pathlib import Path
from typing import Any

import click

import cgap
from cgap.cli import options
from cgap.cli.options import say, show

commands = click.Group()


# A query that starts with a comment looks like an option.
@commands.command(context_settings={"ignore_unknown_options": True})
@click.argument("query", required=False)
@click.option(
    "--sample",
    metavar="GAMES",
    type=click.IntRange(1),
    help="Query a random sample of about this many games of each large dataset.",
)
@options.datasets_option
@options.selection_options
@options.output_options
def sql(query: str | None, form: str | None, out: Path | None, **arguments: Any) -> None:
    """Run a read-only SQL query on the store. `cgap describe` lists the tables and views.

    Without QUERY, read it from standard input, or open a prompt. With --dataset, --study, --person,
    --join or --where, every view shows the same games and people as `cgap report` with those
    options.

    \b
    cgap sql "from gap_by('counted_plays', ['dataset', 'actor'])" --format csv
    """
    if query is None and sys.stdin.isatty():
        if any(arguments.values()):
            raise click.UsageError("these options need a QUERY; the prompt shows the whole store")
        _prompt(form)
        return
    query = sys.stdin.read() if query is None else query
    if not query.strip(" \n;"):
        raise click.UsageError("the query is empty")
    _show_result(cgap.query(query, **arguments), form, out)


def _show_result(result: Any, form: str | None, out: Path | None) -> None:
    if result is not None and result.description:
        rows = (row for batch in iter(lambda: result.fetchmany(10_000), []) for row in batch)
        show([column[0] for column in result.description], rows, form, out)


def _prompt(form: str | None) -> None:
    import readline  # noqa: F401 (gives input() its history and line editing)

    import duckdb

    from cgap.base.sql import interruptibly

    connection, statement = cgap.connect(), ""
    say("End a query with a semicolon, and leave with Ctrl-D. `show tables;` lists them.")
    while True:
        try:
            statement += input("  ... " if statement else "cgap> ") + "\n"
        except EOFError:
            return
        if statement.rstrip().endswith(";"):
            try:
                _show_result(interruptibly(connection, statement), form, None)
            except duckdb.Error as error:
                say(error)
            statement = ""
