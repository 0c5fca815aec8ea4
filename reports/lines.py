"""What charts and tables are both made of: named columns, and rows with their labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cgap.base.sql import Row
from cgap.reports.numbers import PLAIN, POINTS, decimals_for, number


@dataclass(frozen=True)
class Column:
    name: str
    header: str
    unit: str = PLAIN
    # What the names of its interval's columns have before `ci_low` and `ci_high`, if it has one.
    interval: str | None = None
    # The column that says whether people or agents made these moves.
    kind: str = "actor_kind"
    # If it holds codes, what each is shown as.
    words: Mapping[str, str] | None = None

    @property
    def title(self) -> str:
        return f"{self.header} (points)" if self.unit == POINTS else self.header

    def ends(self, row: Row) -> tuple[Any, Any]:
        if self.interval is None:
            return None, None
        return row.get(f"{self.interval}ci_low"), row.get(f"{self.interval}ci_high")

    def decimals(self, rows: Iterable[Row]) -> int:
        """One number of them for values that stand together: that of the coarsest."""
        known = (row for row in rows if row.get(self.name))
        return min((decimals_for(*self.ends(row), self.unit) for row in known), default=1)

    def texts(self, row: Row, decimals: int | None = None) -> list[str]:
        """The value, and its interval or nothing."""
        if self.words:
            return [self.words[row[self.name]], ""]
        low, high = self.ends(row)
        decimals = decimals or decimals_for(low, high, self.unit)
        value, *ends = (number(x, self.unit, decimals) for x in (row.get(self.name), low, high))
        return [value, "" if None in (low, high) else " to ".join(ends)]

    def told(self, row: Row, after_value: str = "") -> str:
        value, interval = self.texts(row)
        return value + after_value + f" ({interval})" * bool(interval)


class Line(NamedTuple):
    heading: str
    label: str
    row: Row
    count_column: str | None = None

    @property
    def size(self) -> int:
        if self.count_column:
            return int(self.row[self.count_column])
        counts = (
            self.row.get(name) for name in ("n_all_plays", "n_plays", "n_games", "n_hints", "n")
        )
        return int(next(filter(None, counts), self.row.get("n_discards") or 0))


def largest(lines: Sequence[Line], limit: int) -> list[Line]:
    """The lines of the `limit` largest labels, in their own order. Published values always stay."""
    sizes: dict[tuple[str, str], float] = {}
    for line in lines:
        is_pinned = line.row.get("is_own") or (line.row.get("published") and not line.size)
        sizes[line[:2]] = sizes.get(line[:2], 0) + (float("inf") if is_pinned else line.size)
    kept = set(sorted(sizes, key=lambda key: -sizes[key])[:limit])
    return [line for line in lines if line[:2] in kept]
