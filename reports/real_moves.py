"""The report's last section: each example of its figures, drawn once."""

from collections.abc import Mapping, Sequence

from cgap.base.sql import Row
from cgap.hanabi.game import Game
from cgap.reports.figure import FilledFigure


def real_moves(figures: Sequence[FilledFigure]) -> list[Row]:
    """Each with its `anchor`, and under `figures` the label under which each figure has it."""
    found: dict[str, Row] = {}
    for item in figures:
        for line, moves in item.examples:
            for move in moves:
                shown = found.setdefault(move["anchor"], move | {"figures": {}})
                shown["figures"].setdefault(item.figure.name, line.label)
    return list(found.values())


def with_scenes(moves: Sequence[Row], games: Mapping[int, Game]) -> list[Row]:
    """`games` has each move's game, by its fingerprint."""
    # Imported here, since it waits for numba.
    from cgap.reports.viewer import render_scene

    return [
        move | {"scene": render_scene(games[move["fingerprint"]], move["turn"])} for move in moves
    ]
