"""The files in sql/, and their installation in a database with a comment on everything."""

import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

import duckdb

from cgap.base.definitions import Definition, stored_definitions
from cgap.base.paths import PACKAGE, SQL, digest_of, kernel_sources
from cgap.base.sql import identifier, quote


@dataclass(frozen=True)
class Measurement:
    """A table that no view can compute, which a higher layer fills when its datasets change."""

    table: str
    datasets: Sequence[str]
    measure: Callable[[duckdb.DuckDBPyConnection], Any]


@cache
def code_digest() -> str:
    """Changes whenever anything that a database is derived with does."""
    python = [PACKAGE / "hanabi/variants.py", PACKAGE / "analysis/paper.py"]
    python += [
        file for name in ("derive", "store", "stats") for file in (PACKAGE / name).glob("*.py")
    ]
    return digest_of([*kernel_sources(), *python, *SQL.rglob("*.*")])


def install(connection: duckdb.DuckDBPyConnection) -> None:
    stored = stored_definitions()
    # A name is used where it is selected from, called, or passed to a macro.
    use = re.compile(r"(?:from |join |\(\s*')(\w+)|(\w+)\(")
    needs = {
        name: sorted({a or b for a, b in use.findall(item.code)} & stored.keys() - {name})
        for name, item in stored.items()
    }
    for name in TopologicalSorter(needs).static_order():
        connection.execute(stored[name].text)
    versions = (
        f"({quote(item.name)}, {item.version}, {quote(item.checksum)})"
        for item in stored.values()
        if item.kind != "table"
    )
    connection.execute(f"insert into view_versions values {', '.join(versions)}")
    connection.execute(
        "insert into paper_figures from read_csv(?, all_varchar = true, header = true)",
        [str(SQL / "paper_figures.csv")],
    )
    _comment(connection, stored)


def _comment(connection: duckdb.DuckDBPyConnection, stored: dict[str, Definition]) -> None:
    glossary = tomllib.loads((SQL / "glossary.toml").read_text(encoding="utf-8"))
    statements = [
        f"comment on {item.kind} {item.name} is {quote(item.comment)}"
        for item in stored.values()
        if item.kind != "macro"
    ]
    columns = "select table_name, column_name from duckdb_columns() where not internal"
    for relation, column in connection.execute(columns).fetchall():
        meaning = glossary.get(f"{relation}.{column}") or glossary.get(column, "")
        statements.append(f"comment on column {relation}.{identifier(column)} is {quote(meaning)}")
    connection.execute(";".join(statements))
