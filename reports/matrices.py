"""Rows as a matrix, for a heat map and for LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass

from cgap.base.sql import Row
from cgap.reports.lines import Column, Line

MOST_ACROSS = 10


@dataclass(frozen=True)
class Matrix:
    heading: str
    column: Column
    down: list[str]
    across: list[str]
    cells: dict[tuple[str, str], Row]

    def labels(self, room: int) -> tuple[list[str], list[str]]:
        """Of rows and of columns. Columns are numbered if a name has over `room` letters."""
        if max(map(len, self.across)) <= room:
            return self.down, self.across
        numbers = [str(n) for n in range(1, len(self.across) + 1)]
        return [f"{n}. {name}" for n, name in zip(numbers, self.down, strict=True)], numbers


def matrix_of(lines: Sequence[Line], column: Column, down: str, across: str) -> Matrix:
    """Of the group with the most cells. Both sides list the same names: those with most games."""
    headings = [line.heading for line in lines]
    heading = max(dict.fromkeys(headings), key=headings.count)
    group = [
        line for line in lines if line.heading == heading and line.row[column.name] is not None
    ]
    sizes: dict[str, int] = {}
    for line in group:
        for name in (line.row[down], line.row[across]):
            sizes[name] = sizes.get(name, 0) + line.size
    names = sorted(sorted(sizes, key=lambda name: -sizes[name])[:MOST_ACROSS])
    cells = {(line.row[down], line.row[across]): line.row for line in group}
    kept = {key: row for key, row in cells.items() if set(key) <= set(names)}
    return Matrix(heading, column, names, names, kept)
