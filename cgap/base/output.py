"""Rows as text: for terminals, spreadsheets, programs and papers."""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from cgap.base import interrupts, temporary
from cgap.base.latex import latex_table
from cgap.base.paths import outside_stores

FORMATS = ("table", "csv", "json", "markdown", "latex")
FORMAT_OF_SUFFIX = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}

Cells = Sequence[Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))} | {9: " ", 10: " "}
_STYLES = {"table": "simple", "markdown": "pipe"}
_MARKDOWN = {ord(char): f"\\{char}" for char in "\\`*[]|<&"}


def write_rows(columns: Sequence[str], rows: Iterable[Cells], form: str, out: TextIO) -> None:
    if form == "csv":
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(map(spreadsheet_text, columns))
        writer.writerows(map(_csv_cell, row) for row in rows)
    elif form == "json":
        _write_json(columns, rows, out)
    else:
        rows = list(rows)
        is_numeric = [
            all(type(row[place]) in (int, float, type(None)) for row in rows)
            for place in range(len(columns))
        ]
        out.write(tabulated(columns, rows, form, is_numeric))


def as_csv(columns: Sequence[str], rows: Iterable[Cells]) -> str:
    write_rows(columns, rows, "csv", out := io.StringIO())
    return out.getvalue()


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if text.lstrip(" \n").startswith(_FORMULA_STARTS) else text


def terminal_text(text: str) -> str:
    """A name in a log must not be able to send escape codes to a terminal."""
    return text.translate(_CONTROLS)


def warn(message: str) -> None:
    print(terminal_text(f"cgap: {message}"), file=sys.stderr)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return spreadsheet_text(value) if isinstance(value, str) else value


def _write_json(columns: Sequence[str], rows: Iterable[Cells], out: TextIO) -> None:
    import msgspec

    # A join may give two columns one name, and an object would keep only the last.
    keys, seen = [], Counter[str]()
    for name in columns:
        keys.append(f"{name}_{seen[name]}" if seen[name] else name)
        seen[name] += 1
    encode = msgspec.json.Encoder(decimal_format="number").encode
    out.write("[")
    for place, row in enumerate(rows):
        out.write((",\n" if place else "") + encode(dict(zip(keys, row, strict=True))).decode())
    out.write("]\n")


def tabulated(
    columns: Sequence[str], rows: Sequence[Cells], form: str, is_numeric: Sequence[bool]
) -> str:
    from tabulate import tabulate

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.6g}" if abs(value) < 1e6 else f"{value:.0f}"
        text = terminal_text("" if value is None else str(value))
        return text.translate(_MARKDOWN) if form == "markdown" else text

    headers, cells = list(map(cell, columns)), [list(map(cell, row)) for row in rows]
    if form == "latex":
        return latex_table(headers, cells, is_numeric)
    return (
        tabulate(
            cells,
            headers=headers,
            tablefmt=_STYLES.get(form, form),
            colalign=["right" if numeric else "left" for numeric in is_numeric] if rows else None,
            # Otherwise an id such as 007 or 1e5 would be printed as a number.
            disable_numparse=True,
        )
        + "\n"
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write that takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device.
        return
    path = outside_stores(path)
    with folder_beside(path) as folder:
        yield folder / path.name
        (folder / path.name).replace(path)


@contextmanager
def folder_beside(path: Path) -> Iterator[Path]:
    """A temporary folder from which a file can be renamed to `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        temporary.temporary_folder(path.parent) as folder,
        interrupts.before_termination(lambda: temporary.remove(folder)),
    ):
        yield folder


def write_text(path: Path, text: str) -> Path:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return path
