"""The files in sql/, and their installation in a database with a comment on everything."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

import duckdb

from cgap.base.paths import PACKAGE, SQL, digest_of, kernel_sources


@dataclass(frozen=True)
class Definition:
    """One file: a table, a macro, a view, or a query that Python runs with parameters."""

    name: str
    kind: str
    text: str

    @property
    def code(self) -> str:
        return re.sub(r"--.*", "", self.text)

    @property
    def version(self) -> int:
        return int(self.header["version"])

    @property
    def checksum(self) -> str:
        """Of the code alone: a reworded comment or a new line break is not a new version."""
        return hashlib.sha256("".join(self.code.split()).encode()).hexdigest()[:16]

    @property
    def header(self) -> dict[str, str]:
        fields = re.findall(r"^-- (\w+): +(.*(?:\n--  +.*)*)", self.text, re.MULTILINE)
        return {name.lower(): re.sub(r"\n-- +", " ", value) for name, value in fields}

    @property
    def comment(self) -> str:
        header = self.header
        grain = f"Grain: {header['grain']}" if "grain" in header else None
        parts = (header.get("question"), header.get("holds"), grain, header.get("caveat"))
        return " ".join(part[0].upper() + part[1:] for part in parts if part)


@cache
def definitions() -> dict[str, Definition]:
    return {
        path.stem: Definition(path.stem, kind, path.read_text(encoding="utf-8"))
        for kind, folder in (
            ("table", "tables"), ("macro", "macros"), ("view", "views"), ("query", "queries"),
        )
        for path in sorted((SQL / folder).rglob("*.sql"))
    }  # fmt: skip


def stored_definitions() -> dict[str, Definition]:
    """Those that are in the database, and whose names are thus taken."""
    return {name: item for name, item in definitions().items() if item.kind != "query"}


def query_text(name: str) -> str:
    return definitions()[name].text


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


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
