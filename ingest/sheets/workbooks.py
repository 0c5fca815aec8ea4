"""The table in an Excel workbook, as text."""

import io
import re
import zipfile
from collections import defaultdict
from typing import Any

import openpyxl
import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.ingest.sheets.body import text_table
from cgap.ingest.sheets.layout import SheetOptions, SheetRow, TextTable
from cgap.ingest.sheets.values import tidy

MAX_UNPACKED = 256 << 20
MAX_CELLS = 5_000_000


class _OwnNumber(str):
    """A cell that the workbook holds as a number."""


def worksheet_table(content: bytes, name: str | None, options: SheetOptions) -> TextTable:
    rows = [row for row in _sheet_rows(content, name) if row.line >= (options.header_line or 1)]
    own: dict[int, list[str]] = defaultdict(list)
    for place, cell in (pair for row in rows for pair in enumerate(row.cells)):
        if isinstance(cell, _OwnNumber):
            own[place].append(cell)
    table = text_table(rows.__iter__, "\t", options)
    table.own_numbers = {name: pa.array(own[n], pa.string()) for n, name in enumerate(table.header)}
    return table


def _sheet_rows(content: bytes, name: str | None) -> list[SheetRow]:
    # One holds what formulas gave, and the other tells which empty cells are formulas.
    values, formulas = _open(content, data_only=True), _open(content, data_only=False)
    sheets = {
        sheet.title: rows
        for sheet in values.worksheets
        if (sheet.title == name if name else sheet.sheet_state == "visible")
        and (rows := _filled_rows(sheet, formulas[sheet.title]))
    }
    # A sheet with one column, beside one with more, is a note.
    sheets = {t: rows for t, rows in sheets.items() if any(any(r[1:]) for _, r in rows)} or sheets
    if len(sheets) != 1:
        titles = ", ".join(values.sheetnames)
        raise Unreadable(f"{len(sheets)} of its sheets fit; choose one with --sheet: {titles}")
    (rows,) = sheets.values()
    return rows


def _open(content: bytes, data_only: bool) -> Any:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) <= MAX_UNPACKED:
            return openpyxl.load_workbook(io.BytesIO(content), data_only=data_only)
    except Exception as error:  # openpyxl has no error class of its own.
        raise Unreadable(f"it is not an Excel workbook, or is damaged ({error})") from error
    raise Unreadable(f"it unpacks past the limit of {MAX_UNPACKED >> 20} MB; save it as CSV")


def _filled_rows(sheet: Any, with_formulas: Any) -> list[SheetRow]:
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise Unreadable(f"{sheet.title} spans more than {MAX_CELLS:,} cells; save it as CSV")
    rows = [[_text(cell, with_formulas[cell.coordinate]) for cell in row] for row in sheet.rows]
    # Cells merged down a column all have its value. Those merged across a row are a title.
    for span in sheet.merged_cells.ranges:
        for row in rows[span.min_row : span.max_row]:
            row[span.min_col - 1] = rows[span.min_row - 1][span.min_col - 1]
    return [SheetRow(line, row) for line, row in enumerate(rows, 1) if any(map(tidy, row))]


def _text(cell: Any, as_written: Any) -> str:
    if cell.value is None:
        # A formula that gave empty text has a type that says so.
        if as_written.data_type == "f" and cell.data_type == "n":
            raise Unreadable(
                f"the formula in {cell.coordinate} has no value; open the workbook and save it"
            )
        return ""
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))  # An id, shown with leading zeros.
    return _OwnNumber(cell.value) if isinstance(cell.value, float) else str(cell.value)
