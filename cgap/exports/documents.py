"""Write a replication package's study file, codebook, expected numbers and README."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import duckdb
import msgspec
import pyarrow as pa
import tomli_w

from cgap.analysis.dictionary import describe_in
from cgap.base.output import as_csv
from cgap.base.study_file import Study
from cgap.exports.plan import MOST_LEVELS, STUDY_FILE, PackagePlan
from cgap.exports.replication import EXPECTED, IN_PACKAGE, Expected, distinct_texts
from cgap.store import links

CODEBOOK, README = "codebook.csv", "README.md"
_DESCRIBED = ("games", "seats", "plays", "hints", "discards")
_KEY_MEANINGS = {
    links.PLAYER: "A person's alias, as `player` in the games has it.",
    links.ACTOR: "A kind of seat, an agent's name or a person's alias.",
    links.LABEL: "An alias, the same for the same value in every table.",
    links.SOURCE_ID: "A game's `source_id`.",
    links.GAME_ID: "A game's `game_id`.",
}


def write_documents(
    folder: Path,
    connection: duckdb.DuckDBPyConnection,
    plan: PackagePlan,
    expected: Expected,
    contents: Sequence[str],
) -> None:
    """`connection` is to the package."""
    header = ("table", "column", "type", "meaning", "values")
    texts = {
        STUDY_FILE: _as_toml(plan.study),
        CODEBOOK: as_csv(header, _codebook(connection, plan)),
        EXPECTED: msgspec.json.format(msgspec.json.encode(expected)).decode() + "\n",
        README: _README.format(
            version=expected.cgap_version,
            commands="\n".join([*map(str, expected.commands), f"cgap report {IN_PACKAGE}"]),
            contents="\n".join(f"- {line[0].upper()}{line[1:]}" for line in contents),
        ),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _as_toml(study: Study) -> str:
    """Written anew, since the user's comments and [host] are not for others."""
    parts = {
        "dataset": study.datasets[0] if len(study.datasets) == 1 else list(study.datasets),
        "person": study.person,
        "by": list(study.by),
        "models": list(study.models),
        "tables": [{"name": table.name, "on": dict(table.on)} for table in study.tables],
        "exclude": dict(study.exclusions),
        "levels": {name: list(labels) for name, labels in study.levels.items()},
    }
    return tomli_w.dumps({name: part for name, part in parts.items() if part})


def _codebook(connection: duckdb.DuckDBPyConnection, plan: PackagePlan) -> Iterator[Sequence[str]]:
    for name, table in plan.tables.items():
        for column in describe_in(connection, name)[1:]:
            if column["name"] in table.shown:
                meaning = "As the study's own table has it."
                values = _values(table.rows, column["name"])
            else:
                meaning, values = _KEY_MEANINGS.get(table.links[column["name"]], "A key."), ""
            yield name, column["name"], column["type"].lower(), meaning, values
    for name in _DESCRIBED:
        for column in describe_in(connection, name)[1:]:
            yield name, column["name"], column["type"].lower(), column["meaning"], ""


def _values(rows: pa.Table, column: str) -> str:
    given = [value for value in rows[column].to_pylist() if value is not None]
    levels, n_missing = distinct_texts(rows, column), len(rows) - len(given)
    if len(levels) <= MOST_LEVELS:
        words = " | ".join(levels)
    elif isinstance(given[0], int | float):
        words = f"from {min(given)} to {max(given)}"
    else:
        words = f"{len(levels):,} different values"
    return words + f" ({n_missing:,} missing)" * bool(n_missing)


_README = f"""# Replication package

Written by cgap {{version}}. To rerun the analyses and check their numbers, run here:

```
cgap replicate .
```

It runs the first commands below, and compares their rows with `{EXPECTED}`. The last one
writes the report.

```
{{commands}}
```

`{STUDY_FILE}` has the study's tables, exclusions and models, and `{CODEBOOK}` says what each column
means. The data are in `lake/`:

{{contents}}
"""
