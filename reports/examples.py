"""Real plays for the rows of a figure."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cgap.base.definitions import GRAIN
from cgap.base.sql import Row
from cgap.hanabi.game import Game
from cgap.reports.figure import FilledFigure
from cgap.reports.lines import Line
from cgap.reports.names import in_words


@dataclass
class Examples:
    # The rows of `example_plays`, the most telling first.
    candidates: Sequence[Row]
    # For each figure's name, its lines that have examples, with these.
    links: dict[str, list[tuple[Line, list[Row]]]] = field(default_factory=dict)
    _shown: dict[tuple[int, int], Row] = field(default_factory=dict)

    def find(self, item: FilledFigure) -> None:
        """The best of each kind among the very plays that each drawn row counts."""
        if item.figure.examples is None:
            return
        keys = (*GRAIN, *item.figure.examples)
        best: dict[tuple[object, ...], dict[str, Row]] = defaultdict(dict)
        for play in self.candidates:
            best[tuple(play[key] for key in keys)].setdefault(play["example"], play)
        for line in {line[:2]: line for line in item.drawn}.values():
            if found := best[tuple(line.row.get(key) for key in keys)]:
                plays = [found[kind] for kind in sorted(found)]
                self.links.setdefault(item.figure.name, []).append((line, plays))
                self._shown |= {(play["game_id"], play["turn"]): play for play in plays}

    @property
    def plays(self) -> list[Row]:
        """Each that a figure links to."""
        return list(self._shown.values())


def with_scenes(plays: Sequence[Row], games: Mapping[int, Game]) -> list[Row]:
    """`games` has each play's game, by its fingerprint."""
    # Imported here, since it waits for numba.
    from cgap.reports.viewer import render_scene

    return [
        play | {"scene": render_scene(games[play["fingerprint"]], play["turn"]), "who": _who(play)}
        for play in plays
    ]


def _who(play: Row) -> str:
    return f"{in_words(play['actor'])} with {in_words(play['partner'])}"
