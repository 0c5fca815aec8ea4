"""Read the rows under a sheet's header into columns, without repeated headers and totals."""

import re
from array import array
from collections.abc import Callable, Sequence
from itertools import dropwhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.errors import Unreadable
from cgap.base.words import count
from cgap.ingest.sheets import layout
from cgap.ingest.sheets.layout import SheetOptions, SheetRow, SheetRows, TextTable, used_width
from cgap.ingest.sheets.values import MISSING, SPACES, as_numbers, tidied, tidy

_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


def text_table(rows: Callable[[], SheetRows], separator: str, options: SheetOptions) -> TextTable:
    """`rows` starts at the header's line, if that is stated."""
    sample = layout.first_rows(rows())
    table = layout.find_header(sample, options)
    table.header = layout.distinct_names(table.header, table.notes.append)
    table.separator = separator
    end = table.header_rows[-1].line if table.header_rows else 0
    body = [row.cells for row in sample if row.line > end]
    # MTurk leaves off empty cells at the end. But one short row among full ones is damaged.
    n_needed = used_width(table.header)
    if 2 * sum(len(row) < n_needed for row in body) > len(body):
        if not options.is_layout_stated and layout.has_word_above_numbers(body):
            rivals = f"{table.header_rows[0]} or the shorter {sample[-len(body)]}"
            raise Unreadable(f"the header could be {rivals}; say which with --header-line")
        n_needed = max(2, min(map(len, body)))
        names = ", ".join(table.header[n_needed:][:5])
        table.notes.append(f"most rows end early; their missing cells are NULL ({names})")
    _read_columns(table, dropwhile(lambda row: row[0] <= end, rows()), n_needed)
    _keep_data(table, options)
    return table


def _read_columns(table: TextTable, rows: SheetRows, n_needed: int) -> None:
    width, batches, lines = len(table.header), [], array("i")
    # Cells in one flat list, since a list for each row would keep the garbage collector busy.
    flat: list[str] = []
    for line, cells in rows:
        if len(cells) != width:
            n_used = used_width(list(map(tidy, cells)))
            if n_used > width or (n_used and len(cells) < n_needed):
                raise Unreadable(
                    f"line {line} has {count(len(cells), 'cell')}, but the header has {width} "
                    f"(separated by {table.separator!r})"
                )
            cells = (cells + [""] * width)[:width] if n_used else []
        if cells:
            flat += cells
            lines.append(line)
        if len(flat) >= 1 << 18:
            batches.append(pa.array(flat, pa.string()))
            flat.clear()
    whole = pa.concat_arrays([*batches, pa.array(flat, pa.string())])
    del batches
    table.lines, table.columns = np.asarray(lines), [whole[n::width] for n in range(width)]


def _keep_data(table: TextTable, options: SheetOptions) -> None:
    """Drop what is not data from all that lies under the header, and note what went."""
    is_data = np.ones(len(table.lines), bool)
    is_data[_rows_equal_to([], table.columns)] = False  # Empty rows.
    # Files joined end to end repeat their header. In one column, that may as well be a value.
    if not options.is_layout_stated and sum(map(bool, table.header)) > 1:
        for row in table.header_rows:
            if len(repeats := _rows_equal_to(row.cells, table.columns)):
                is_data[repeats] = False
                lines = ", ".join(map(str, table.lines[repeats[:5]]))
                more = f" and {len(repeats) - 5} more" * (len(repeats) > 5)
                table.notes.append(f"left out line {lines}{more} as a repeat of {row}")
        if is_data.sum() > 1:
            last = len(is_data) - 1 - int(is_data[::-1].argmax())
            cells = [tidy(column[last].as_py()) for column in table.columns]
            if _TOTAL.fullmatch(next(filter(None, cells))):
                is_data[last] = False
                is_data[last] = not _is_total(cells, table.columns, pa.array(is_data))
                verdict = "kept {} as data" if is_data[last] else "left out {} as totals"
                table.notes.append(verdict.format(SheetRow(table.lines[last], cells)))
    if not is_data.all():
        table.lines = table.lines[is_data]
        for place, column in enumerate(table.columns):
            table.columns[place] = column.filter(is_data)


def _rows_equal_to(cells: list[str], columns: Sequence[pa.Array]) -> np.ndarray:
    """The places of the rows that have these cells, and nothing after them."""
    places = None
    for place, column in enumerate(columns):
        left = pc.utf8_trim(column if places is None else column.take(places), SPACES)
        is_equal = np.asarray(pc.equal(left, cells[place] if place < len(cells) else ""))
        places = np.flatnonzero(is_equal) if places is None else places[is_equal]
        if not len(places):
            break
    assert places is not None
    return places


def _is_total(cells: list[str], columns: Sequence[pa.Array], is_above: pa.Array) -> bool:
    """Whether a last row labelled Total sums the others up, or is one of them."""
    (label, labels), *others = (pair for pair in zip(cells, columns, strict=True) if pair[0])
    if pc.any(pc.equal(tidied(labels.filter(is_above)), label)).as_py():
        return False
    if len(others) + 1 < len(cells):
        return not any(cell.isalpha() and cell.lower() not in MISSING for cell, _ in others)
    for cell, column in others:
        for mark in ".,":
            texts = pa.concat_arrays([tidied(column.filter(is_above)), pa.array([cell])])
            if (numbers := as_numbers(texts, mark)) is not None and numbers[-1].is_valid:
                above, total = numbers[:-1].cast(pa.float64(), safe=False), numbers[-1].as_py()
                summaries = [summary(above).as_py() or 0 for summary in (pc.sum, pc.mean)]
                if np.isclose(summaries, total, rtol=0.01).any():
                    return True
    return False
