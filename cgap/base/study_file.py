"""The study file: one TOML file that says what a study's games, tables and people are."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cgap.base.errors import CgapError
from cgap.base.paths import StrPath

_KEYS = ("dataset", "person", "by", "models", "tables", "exclude", "levels", "host")
_TABLE_KEYS = ("name", "on", "keep", "order_by")


@dataclass(frozen=True)
class StudyTable:
    """A table from `cgap add`."""

    name: str
    # For each of cgap's columns, the table's column that it matches. Empty means the usual ones.
    on: Mapping[str, str] = field(default_factory=dict)
    # Which of several rows with one key counts: "first" or "last". Without it they are refused.
    keep: str | None = None
    # The column that says which is first. Without it, the sheet's own order does.
    order_by: str | None = None


@dataclass(frozen=True)
class Study:
    # As the user gave it.
    path: Path
    # Usually one. The file calls it `dataset`.
    datasets: Sequence[str]
    person: str | None = None
    by: Sequence[str] = ()
    models: Sequence[str] = ()
    tables: Sequence[StudyTable] = ()
    # For each reason, a SQL condition on a participant's seat. The first that holds is given.
    exclusions: Mapping[str, str] = field(default_factory=dict)
    # For some columns, their labels in order.
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # As the file has it.
    host: Mapping[str, Any] = field(default_factory=dict)


def read_study(path: StrPath) -> Study:
    path = Path(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
        return _study(path, tomllib.loads(text))
    except OSError as error:
        raise CgapError(f"cannot read the study file {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CgapError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        is_pasted = not set(text).isdisjoint("\u00a0\u201c\u201d")
        advice = ". Retype its curly quotes and no-break spaces as plain ones." * is_pasted
        raise CgapError(f"{path} is not valid TOML: {error}{advice}") from error
    except CgapError as error:
        raise CgapError(f"{path}: {error}") from None


def _study(path: Path, given: dict[str, Any]) -> Study:
    _check_keys(given, _KEYS, "a study")
    if not (datasets := _texts(given.get("dataset", []), "dataset")):
        raise CgapError('it names no dataset. Start it with a line such as dataset = "pilot"')
    listed = given.get("tables", [])
    if not isinstance(listed, list) or not all(isinstance(table, dict) for table in listed):
        raise CgapError("each table starts with a line [[tables]], in double brackets")
    tables = list(map(_table, listed))
    names = [table.name for table in tables]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise CgapError(f"the table {repeated[0]} is listed twice")
    exclusions, levels = _section(given, "exclude"), _section(given, "levels")
    if misplaced := [key for key in exclusions if key in _KEYS]:
        raise CgapError(_misplaced(misplaced[0]))
    return Study(
        path,
        datasets,
        _text(given["person"], "person") if "person" in given else None,
        _texts(given.get("by", []), "by"),
        _texts(given.get("models", []), "models"),
        tables,
        {reason: _text(sql, f"the exclusion {reason!r}") for reason, sql in exclusions.items()},
        {column: _texts(labels, f"levels.{column}") for column, labels in levels.items()},
        _section(given, "host"),
    )


def _table(given: dict[str, Any]) -> StudyTable:
    _check_keys(given, _TABLE_KEYS, "a table")
    if "name" not in given:
        raise CgapError('a table has no name. Give the one from `cgap add`, as in name = "survey"')
    name, on = _text(given["name"], "a table's name").lower(), given.get("on", {})
    if not isinstance(on, dict):
        pairs = (item.partition("=") for item in _texts(on, f"`on` of {name}"))
        on = {ours.strip(): theirs or ours for ours, _, theirs in pairs}
    keep, order_by = given.get("keep"), given.get("order_by")
    if keep not in ("first", "last", None):
        raise CgapError(f'`keep` of {name} is "first" or "last", not {keep!r}')
    if order_by is not None and not keep:
        raise CgapError(f'`order_by` of {name} goes with keep = "first" or keep = "last"')
    return StudyTable(
        name,
        {ours: _text(theirs, f"on.{ours} of {name}") for ours, theirs in on.items()},
        keep,
        None if order_by is None else _text(order_by, f"`order_by` of {name}"),
    )


def _check_keys(given: Mapping[str, Any], known: Sequence[str], owner: str) -> None:
    for key in (key for key in given if key not in known):
        if key in _KEYS:
            raise CgapError(_misplaced(key))
        close = difflib.get_close_matches(key.lower(), known, 1)
        advice = f"Did you mean {close[0]}?" if close else f"It takes {', '.join(known)}."
        raise CgapError(f"{owner} has no setting {key!r}. {advice}")


def _misplaced(key: str) -> str:
    return f"`{key}` must stand above the first line in square brackets"


def _section(given: Mapping[str, Any], name: str) -> dict[str, Any]:
    section = given.get(name, {})
    if not isinstance(section, dict):
        raise CgapError(f"`{name}` is a section: write a line [{name}], and its entries below")
    return section


def _text(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise CgapError(f"{what} must be text in quotes, not {value!r}")
    return value.strip()


def _texts(value: object, what: str) -> list[str]:
    return [_text(item, what) for item in (value if isinstance(value, list) else [value])]
