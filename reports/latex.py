"""A figure's rows as the cells of a table for a paper."""

from collections.abc import Sequence
from itertools import groupby

from cgap.base.latex import TableRow, latex_table
from cgap.reports.lines import Column, Line
from cgap.reports.matrices import Matrix
from cgap.reports.numbers import TEXT


def latex_lines(lines: Sequence[Line], columns: Sequence[Column]) -> str:
    def cell(line: Line, column: Column) -> str:
        told = column.told(line.row)
        return told if column.unit == TEXT else told.replace(" to ", ", ")

    rows: list[TableRow] = []
    for heading, group in groupby(lines, lambda line: line.heading):
        rows += [heading] * bool(heading)
        rows += [[line.label, *(cell(line, column) for column in columns)] for line in group]
    headers = [c.title + " and 95% interval" * (c.interval is not None) for c in columns]
    is_numeric = [column.unit != TEXT for column in columns]
    return latex_table(["", *headers], rows, [False, *is_numeric], fits_page=True)


def latex_matrix(matrix: Matrix) -> str:
    name, column = matrix.column.name, matrix.column
    cells = [
        [column.texts({name: matrix.cells.get((down, c), {}).get(name)})[0] for c in matrix.across]
        for down in matrix.down
    ]
    labels, headers = matrix.labels(room=7 * (len(matrix.across) <= 6))
    return latex_table(
        [f"{matrix.heading}: {column.title}", *headers],
        [[label, *row] for label, row in zip(labels, cells, strict=True)],
        [False] + [True] * len(headers),
        fits_page=True,
    )
