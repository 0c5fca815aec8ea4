"""The commands of a replication package, and the numbers that they are expected to give."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, redirect_stderr
from pathlib import Path
from typing import Literal

import duckdb
import msgspec
import pyarrow as pa

from cgap.base import shell
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import Row, identifier, quote
from cgap.base.study_file import Study
from cgap.base.words import count
from cgap.exports.plan import MOST_LEVELS, STUDY_FILE, PackagePlan

EXPECTED = "expected.json"
# The options that run a command on the package, from its folder.
IN_PACKAGE = f"--study {STUDY_FILE} --store ."
# Sums depend on their order, and fits on the machine's linear algebra.
_TOLERANCE = 1e-6


class Command(msgspec.Struct):
    """One of cgap's commands on the package's study, and the rows that it should give."""

    name: Literal["participants", "gap", "compare", "model"]
    arguments: list[str] = []
    options: dict[Literal["by", "measure"], str] = {}
    rows: list[Row] = []

    def __str__(self) -> str:
        options = {name: [value] for name, value in self.options.items()}
        return f"{shell.command(self.name, *self.arguments, **options)} {IN_PACKAGE}"


class Expected(msgspec.Struct):
    cgap_version: str
    commands: list[Command]


# Gives a command's rows for a study and a store.
Runner = Callable[[Command, Study, Path], list[Row]]


def expected_rows(plan: PackagePlan, run: Runner, store: Path, package: Path) -> list[Command]:
    """Each command is run on the store and on the package, which must give the same numbers."""
    commands = []
    for command in _commands(plan):
        try:
            original = rows_from(run, command, plan.original, store)
        except CgapError as error:
            if command.name == "model":
                raise CgapError(f"the model {command.arguments[0]}: {error}") from error
            warn(f"the package has no numbers for `cgap {command.name}`: {error}")
            continue
        # The package's rows are kept, since the store's may have names for labels.
        command.rows = rows_from(run, command, plan.study, package)
        if column := _column_that_differs(original, command.rows):
            raise CgapError(
                f"`{command}` would give another {column} in the package than in the store, so "
                "nothing was written. It may need a column that does not leave: see --columns."
            )
        commands.append(command)
    return commands


def _commands(plan: PackagePlan) -> Iterator[Command]:
    study = plan.study
    levels = {
        name.lower(): distinct_texts(table.rows, column)
        for joined in study.tables
        for table in [plan.tables[joined.name]]
        for column in table.shown
        for name in (column, f"{joined.name}.{column}")
    }
    if plan.names_people:
        yield Command("participants")
    yield Command("gap")
    if len(study.by) == 1 and len(arms := levels.get(study.by[0].lower(), ())) == 2:
        sides = [f"{_as_sql(study.by[0])} = {quote(arm)}" for arm in arms]
        yield Command("compare", sides)
        yield Command("compare", sides, {"measure": "score"})
    for joined in study.tables if not (study.by or study.models) else ():
        for column in plan.tables[joined.name].shown:
            if column not in joined.on.values() and 1 < len(levels[column.lower()]) <= MOST_LEVELS:
                yield Command("gap", options={"by": f"{joined.name}.{column}"})
    yield from (Command("model", [formula]) for formula in study.models)


def _as_sql(column: str) -> str:
    """Without quotes where SQL needs none."""
    keywords = duckdb.connect().sql("select keyword_name from duckdb_keywords()").fetchall()
    parts = column.split(".", 1)
    is_plain = all(part.isidentifier() and (part.lower(),) not in keywords for part in parts)
    return column if is_plain else ".".join(map(identifier, parts))


def distinct_texts(rows: pa.Table, column: str) -> list[str]:
    return sorted({str(value) for value in rows[column].to_pylist() if value is not None})


def quiet() -> AbstractContextManager[object]:
    """For a step that would repeat the warnings which the user has had from the study itself."""
    return redirect_stderr(io.StringIO())


def rows_from(run: Runner, command: Command, study: Study, store: Path) -> list[Row]:
    """The rows as JSON has them, with null for what is not a number."""
    with quiet():
        rows = run(command, study, store)
    return msgspec.json.decode(msgspec.json.encode(rows), type=list[Row])


def _column_that_differs(original: Sequence[Row], packaged: Sequence[Row]) -> str | None:
    """Aliases change labels and so the order of rows, but no number."""
    if len(original) != len(packaged):
        return "number of rows"
    for column in packaged[0] if packaged else ():
        ours, theirs = (
            sorted(row[column] for row in rows if isinstance(row.get(column), int | float))
            for rows in (original, packaged)
        )
        is_label = column.endswith("_id") or any(isinstance(row[column], str) for row in packaged)
        if not is_label and (len(ours) != len(theirs) or not all(map(_is_same, ours, theirs))):
            return column
    return None


def differences(expected: Sequence[Row], found: Sequence[Row]) -> list[str]:
    """Columns that a later cgap has added are no difference."""
    if len(expected) != len(found):
        return [f"it gives {count(len(found), 'row')}, not {len(expected)}"]
    return [
        f"row {place} has {column} = {ours.get(column)}, not {value}"
        for place, (wanted, ours) in enumerate(zip(expected, found, strict=True), 1)
        for column, value in wanted.items()
        if not _is_same(value, ours.get(column))
    ]


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE**2)
    return one == other


def read_expected(folder: Path) -> Expected:
    try:
        return msgspec.json.decode((folder / EXPECTED).read_bytes(), type=Expected)
    except OSError as error:
        raise CgapError(
            f"{folder} has no {EXPECTED}. Give a folder that `cgap export store` wrote."
        ) from error
    except msgspec.DecodeError as error:
        raise CgapError(f"{folder / EXPECTED} is damaged: {error}") from error
