"""The rows of a measure, with their games' columns and any of the user's."""

from collections.abc import Sequence
from typing import NamedTuple

import duckdb

from cgap.analysis.selection.identity import identifying_columns
from cgap.analysis.selection.joins import check_keys, with_row_columns, with_table
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import Participants, find_participants, keep_table
from cgap.analysis.selection.relations import with_game_columns
from cgap.base.definitions import query_text
from cgap.base.sql import among, create_view, identifier, named, select

# A column that conditions may use: whether a joined table has a row for any seat of the game.
IS_JOINED = "is_joined"


class Chosen(NamedTuple):
    # `player` says who is who and `team_id` which people played together, also under `--person`.
    view: str
    participants: Participants

    def identifying(
        self, connection: duckdb.DuckDBPyConnection, columns: Sequence[str]
    ) -> set[str]:
        """Those of the columns that identify people, judged also by seats that were not chosen."""
        known = self.participants
        names = known.name_columns
        of_seats = identifying_columns(connection, known.seats, columns, names, known.seat_joins)
        return of_seats | identifying_columns(connection, self.view, columns, (), known.move_joins)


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
    if _asks_for_coverage(selection) and not participants:
        matched = (
            select(relation, named(["game_id"]), [f"{identifier(key)} is not null"])
            for relation, joins in ((known.seats, known.seat_joins), (rows, known.move_joins))
            for key in (join.renamed[next(iter(join.keys.values()))] for join in joins)
        )
        keep_table(connection, "joined_games", " union ".join(matched))
    rows = with_coverage(f"({with_row_columns(rows, known.joins)})", selection)
    return Chosen(
        create_view(connection, "cgap_chosen", select(rows, where=selection.where)), known
    )


def with_coverage(rows: str, selection: Selection) -> str:
    """The relation with `is_joined`, if a condition uses it. Call `select_moves` first."""
    covered = f"game_id in (from memory.cgap_joined_games) as {IS_JOINED}"
    return f"(select *, {covered} from {rows})" if _asks_for_coverage(selection) else rows


def _asks_for_coverage(selection: Selection) -> bool:
    return bool(selection.tables) and any(IS_JOINED in sql.lower() for sql in selection.where)
