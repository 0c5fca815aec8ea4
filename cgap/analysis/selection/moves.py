"""Plays, discards, hints or scores, with their games' columns and any of the user's."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.selection.joins import Joined, join_added
from cgap.base.definitions import GAME_GRAIN, GRAIN, query_text
from cgap.base.errors import CgapError
from cgap.base.sql import columns_of, create_view, select, widened

# Each measure, and the column over which a difference in it is usually split.
MEASURES = {"play": "hint_count", "discard": "n_hints", "hint": "n_touched", "score": "end_reason"}


@dataclass(frozen=True)
class Selection:
    measure: str = "play"
    # SQL conditions, all of which must hold.
    where: Sequence[str] = ()
    # Added tables, and what they are matched on.
    join: Sequence[str] = ()
    on: Sequence[str] = ()
    pool: bool = False

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise CgapError(f"--measure is one of {', '.join(MEASURES)}, not {self.measure!r}")
        if self.on and not self.join:
            raise CgapError("--on goes with --join")

    @property
    def kept_apart(self) -> tuple[str, ...]:
        return () if self.pool else GAME_GRAIN if self.measure == "score" else GRAIN


def select_moves(connection: duckdb.DuckDBPyConnection, selection: Selection) -> Joined:
    """The chosen rows. Those that do not count are among them, with `left_out_as`."""
    moves = create_view(connection, "cgap_moves", query_text(f"{selection.measure}_rows"))
    own = columns_of(connection, moves)
    of_games = {name: name for name in columns_of(connection, "games") if name not in own}
    with_games = widened(moves, "games", {"ours.game_id": "theirs.game_id"}, of_games)
    relation = create_view(connection, "cgap_game_moves", with_games)
    joined = join_added(connection, relation, selection.join, selection.on)
    chosen = create_view(connection, "cgap_chosen", select(joined.view, where=selection.where))
    return joined._replace(view=chosen)
