"""Which rows of a figure get real moves as examples, and which moves belong to a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cgap.base.definitions import GRAIN
from cgap.base.sql import Row
from cgap.reports.lines import Column, Line


def most_telling(lines: Sequence[Line], column: Column) -> list[Line]:
    """The two ends, which a title names, then the first group, then the furthest from zero."""
    ends = [end(lines, key=lambda line: line.row[column.name]) for end in (max, min)]
    first = lines[0].heading
    return sorted(
        lines,
        key=lambda line: (line not in ends, line.heading != first, -abs(line.row[column.name])),
    )


def largest_of_each_label(size: Callable[[Row], float]) -> Callable[..., list[Line]]:
    """For a chart in which a label has several parts."""

    def choose(lines: Sequence[Line], _column: Column) -> list[Line]:
        labels = dict.fromkeys(line[:2] for line in lines)
        parts = ([line for line in lines if line[:2] == label] for label in labels)
        return [max(own, key=lambda line: size(line.row)) for own in parts]

    return choose


def same(*columns: str) -> Callable[[Line], Row]:
    return lambda line: {name: line.row[name] for name in columns}


@dataclass(frozen=True)
class ExampleRule:
    # A play, a hint, a discard or a game.
    shows: str = "play"
    # What a move must have, beyond the grain, to be one of those that a row counts.
    values: Callable[[Line], Row] = lambda _: {}
    # The lines in the order in which they deserve examples, and how many get them.
    rank: Callable[[Sequence[Line], Column], list[Line]] = most_telling
    most: int = 6

    def for_line(self, line: Line, candidates: Sequence[Row]) -> list[Row]:
        """One of each kind. `candidates` have the best first."""
        grain = {name: line.row[name] for name in GRAIN if name in line.row}
        wanted = (grain | self.values(line) | {"shows": self.shows}).items()
        best: dict[str, Row] = {}
        for move in candidates:
            if wanted <= move.items():
                best.setdefault(move["example"], move)
        found = [best[kind] for kind in sorted(best)]
        # A lone game is both the best and the worst.
        return found[: len({(move["game_id"], move["turn"]) for move in found})]
