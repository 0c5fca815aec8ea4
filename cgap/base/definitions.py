"""The files in sql/."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache

from cgap.base.paths import SQL

# The columns that every analysis keeps apart.
GRAIN = ("dataset", "n_players", "variant", "setting")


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
