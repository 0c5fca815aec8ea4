"""The rows of a measure, with their games' columns and any of the user's."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.selection.joins import Joined, join_added
from cgap.base.definitions import GAME_GRAIN, GRAIN, query_text
from cgap.base.errors import CgapError
from cgap.base.measures import PLAY, Measure, measure_named
from cgap.base.sql import columns_of, create_view, select, widened


@dataclass(frozen=True)
class Selection:
    measure_name: str = PLAY.name
    # SQL conditions, all of which must hold.
    where: Sequence[str] = ()
    # Added tables, and what they are matched on.
    join: Sequence[str] = ()
    on: Sequence[str] = ()
    pool: bool = False

    def __post_init__(self) -> None:
        measure_named(self.measure_name)
        if self.on and not self.join:
            raise CgapError("--on goes with --join")

    @property
    def measure(self) -> Measure:
        return measure_named(self.measure_name)

    @property
    def kept_apart(self) -> tuple[str, ...]:
        return () if self.pool else GAME_GRAIN if self.measure.is_per_game else GRAIN


def select_moves(connection: duckdb.DuckDBPyConnection, selection: Selection) -> Joined:
    """The chosen rows. Those that do not count are among them, with `left_out_as`."""
    measure = selection.measure
    moves = create_view(connection, "cgap_moves", query_text(measure.rows))
    own = columns_of(connection, moves)
    of_games = {name: name for name in columns_of(connection, "games") if name not in own}
    with_games = widened(moves, "games", {"ours.game_id": "theirs.game_id"}, of_games)
    belongs = f"left_out_as is not null or (({measure.where}) and {measure.value} is not null)"
    relation = create_view(
        connection, "cgap_game_moves", select(f"({with_games})", where=[belongs])
    )
    joined = join_added(connection, relation, selection.join, selection.on)
    chosen = create_view(connection, "cgap_chosen", select(joined.view, where=selection.where))
    return joined._replace(view=chosen)
