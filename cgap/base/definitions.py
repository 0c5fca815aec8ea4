"""Load the SQL definitions in sql/, and order them by their dependencies."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter

from cgap.base.paths import SQL

# The columns that every analysis keeps apart, and those of them that a whole game has.
GRAIN = tuple(re.findall(r"'(\w+)'", (SQL / "macros/grain.sql").read_text(encoding="utf-8")))
GAME_GRAIN = tuple(name for name in GRAIN if name != "actor_kind")

# A name is used where it is selected from, called, or passed to a macro.
_USE = re.compile(r"(?:from\s+|join\s+|\(\s*')(\w+)|(\w+)\(")


@dataclass(frozen=True)
class Definition:
    """One file: a table, a macro, a view, or a query that Python runs with parameters."""

    name: str
    kind: str
    text: str

    @property
    def version(self) -> int:
        return int(self.header["version"])

    @cached_property
    def needs(self) -> list[str]:
        return [name for name in names_used(self.text) if name != self.name]

    @cached_property
    def checksum(self) -> str:
        """A checksum of the code alone, so that comments and line breaks do not change it."""
        return hashlib.sha256("".join(_code(self.text).split()).encode()).hexdigest()[:16]

    @cached_property
    def header(self) -> dict[str, str]:
        text = self.text.replace("GAME_GRAIN", ", ".join(GAME_GRAIN))
        text = text.replace("GRAIN", ", ".join(GRAIN))
        fields = re.findall(r"^-- (\w+): +(.*(?:\n--  +.*)*)", text, re.MULTILINE)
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


@cache
def stored_definitions() -> dict[str, Definition]:
    """The definitions that are installed in the catalog. Their names are reserved."""
    return {name: item for name, item in definitions().items() if item.kind != "query"}


def query_text(name: str) -> str:
    return definitions()[name].text


def names_used(sql: str) -> list[str]:
    """The tables, macros and views that `sql` names itself."""
    used = dict.fromkeys(a or b for a, b in _USE.findall(_code(sql)))
    return [name for name in used if name in stored_definitions()]


def install_order(*names: str) -> list[Definition]:
    """The named definitions (default: all stored ones) and their dependencies, those first."""
    needs: dict[str, list[str]] = {}
    waiting = list(names or stored_definitions())
    for name in waiting:
        if name not in needs:
            needs[name] = definitions()[name].needs
            waiting += needs[name]
    return [definitions()[name] for name in TopologicalSorter(needs).static_order()]


def _code(sql: str) -> str:
    return re.sub(r"--.*", "", sql)
