"""The rows of a measure, with their games' columns and any of the user's."""

from typing import NamedTuple

import duckdb

from cgap.analysis.selection.joins import check_keys, with_row_columns, with_table
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import Participants, find_participants
from cgap.analysis.selection.relations import with_game_columns
from cgap.base.definitions import query_text
from cgap.base.sql import among, create_view, select


class Chosen(NamedTuple):
    # `player` says who is who and `team_id` which people played together, also under `--person`.
    view: str
    participants: Participants


def select_moves(
    connection: duckdb.DuckDBPyConnection,
    selection: Selection,
    participants: Participants | None = None,
) -> Chosen:
    """The chosen rows. Those that do not count are among them, with `left_out_as`.

    To choose rows again, say for another measure, pass the `participants` of the first call.
    """
    known, measure = participants or find_participants(connection, selection), selection.measure
    rows = with_game_columns(connection, "cgap_moves", query_text(measure.rows))
    where = [f"left_out_as is not null or (({measure.where}) and {measure.value} is not null)"]
    where += [among("dataset", selection.datasets)] * bool(selection.datasets)
    rows = known.widen(create_view(connection, "cgap_game_moves", select(rows, where=where)))
    for place, join in enumerate(known.move_joins):
        if not participants:
            check_keys(connection, rows, join, "left_out_as is null")
        rows = create_view(connection, f"cgap_joined_{place}", with_table(connection, rows, join))
    chosen = select(f"({with_row_columns(rows, known.joins)})", where=selection.where)
    return Chosen(create_view(connection, "cgap_chosen", chosen), known)
