"""The command that adds a table of the user's."""

from typing import Any

import click

import cgap
from cgap.cli.options import comma_list, say

commands = click.Group()


@commands.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("--as", "name", metavar="NAME", required=True, help="The table's name in SQL.")
@click.option("--replace", is_flag=True, help="Replace an added table of that name.")
@click.option("--sheet", metavar="NAME", help="The sheet to read, if the workbook has several.")
@click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark, if the file is ambiguous."
)
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"]),
    help="Day or month first, if the file is ambiguous.",
)
@click.option(
    "--text",
    metavar="COL,...",
    multiple=True,
    callback=comma_list,
    help="Keep these columns as text.",
)
@click.option(
    "--number",
    metavar="COL,...",
    multiple=True,
    callback=comma_list,
    help="Read these columns as numbers.",
)
@click.option(
    "--header-line",
    type=click.IntRange(1),
    help="The line that has the column names, counting from 1.",
)
@click.option(
    "--no-header", is_flag=True, help="Every row is data. The columns are named column1, column2..."
)
@click.option(
    "--columns",
    metavar="NAME,...",
    multiple=True,
    callback=comma_list,
    help="Column names for a file that has no header.",
)
@click.option("--encoding", metavar="NAME", help="The file's text encoding, if it is not Unicode.")
@click.option("--study", metavar="FILE", help="The hosted study whose participants' ids it has.")
def add(file: str, name: str, **options: Any) -> None:
    """Add a table of your own to the store, to join with the games.

    FILE is CSV, TSV, xlsx, Parquet, Stata or JSON.

    \b
    cgap add conditions.csv --as conditions
    cgap gap --join conditions --by arm
    """
    table = cgap.add(file, name, **options)
    columns = ", ".join(f"{field.name} ({field.type})" for field in table.schema)
    say(f"{name.lower()}: {len(table)} rows with {columns}")
