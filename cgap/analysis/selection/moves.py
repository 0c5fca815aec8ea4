"""Counted plays, discards or hints, with their games' columns and any of the user's."""

from collections.abc import Sequence

import duckdb

from cgap.analysis.selection.joins import join_added
from cgap.analysis.selection.relations import filtered
from cgap.base.errors import CgapError

MEASURES = {"play": "counted_plays", "discard": "discard_risks", "hint": "hint_risks"}
_FROM_GAMES = ("source_id", "deck_id", "file", "end_reason", "score", "played_at")


def select_moves(
    connection: duckdb.DuckDBPyConnection,
    measure: str,
    where: str | None,
    join: str | None = None,
    on: Sequence[str] = (),
) -> str:
    if measure not in MEASURES:
        raise CgapError(f"--measure is one of {', '.join(MEASURES)}, not {measure!r}")
    connection.execute(
        f"create temp view game_moves as select moves.*, {', '.join(_FROM_GAMES)} "
        f"from {MEASURES[measure]} as moves inner join games using (game_id)"
    )
    relation = join_added(connection, "game_moves", join, on) if join else "game_moves"
    return filtered(connection, relation, where, "chosen_moves")
