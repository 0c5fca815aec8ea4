"""Join moves with a table that the user added, so that no move is doubled or mislabelled."""

import sys
from collections.abc import Sequence

import duckdb

from cgap.analysis.selection.relations import added_table, columns_of, find_column
from cgap.base.errors import CgapError
from cgap.base.sql import identifier

# The columns that an added table is matched on, if it has them and the user names no others.
_KEYS = ("dataset", "game_id", "source_id", "turn", "seat", "player", "actor", "partner")


def join_added(
    connection: duckdb.DuckDBPyConnection, moves: str, name: str, on: Sequence[str]
) -> str:
    """A view of `moves` with the table's columns. `on` has items like `player` or `player=id`."""
    table = added_table(connection, name)
    ours, theirs = columns_of(connection, moves), columns_of(connection, table)
    pairs = [key.partition("=")[::2] for key in on or (c for c in theirs if c.lower() in _KEYS)]
    if not pairs:
        raise CgapError(
            f"{name} has none of the columns {', '.join(_KEYS)}. Say what to match, as in "
            f"--on source_id={theirs[0]}"
        )
    keys = {
        find_column(connection, moves, our): find_column(connection, table, their or our)
        for our, their in pairs
    }
    # As text, because an id that looks like a number may have been stored as either.
    our_key = ", ".join(f"moves.{identifier(column)}::varchar" for column in keys)
    their_key = ", ".join(f"theirs.{identifier(column)}::varchar" for column in keys.values())
    matches = " and ".join(
        f"moves.{identifier(our)}::varchar = theirs.{identifier(their)}::varchar"
        for our, their in keys.items()
    )
    matched_rows = f"from {table} as theirs semi join {moves} as moves on {matches}"
    matched_moves = f"from {moves} as moves semi join {table} as theirs on {matches}"

    doubled = f"select {their_key} {matched_rows} group by all having count(*) > 1"
    if key := connection.execute(doubled).fetchone():
        raise CgapError(
            f"{name} has several rows for {', '.join(key)}, which would count those moves more "
            "than once. Match on more columns with --on."
        )
    shared = (
        f"select dataset, {our_key} {matched_moves} group by all having count(distinct game_id) > 1"
    )
    if "source_id" in keys and (key := connection.execute(shared).fetchone()):
        raise CgapError(
            f"several games of {key[0]} fit the row for {', '.join(key[1:])}, since source ids "
            "repeat between its files. Match on game_id, or on file too."
        )
    counts = f"select (select count(*) {matched_rows}), count(*) from {table}"
    n_matched, n_rows = connection.execute(counts).fetchall()[0]
    if not n_matched:
        raise CgapError(
            f"no row of {name} matches a move on {', '.join(keys)}. For ids from the logs, "
            f"give --on source_id={next(iter(keys.values()))}"
        )
    if n_matched < n_rows:
        print(f"cgap: {n_rows - n_matched} rows of {name} match no counted move.", file=sys.stderr)

    renamed = {
        column: f"{name}.{column}" if column.lower() in ours else column for column in theirs
    }
    additions = "".join(f", theirs.{identifier(c)} as {identifier(renamed[c])}" for c in theirs)
    connection.execute(
        f"create temp view joined_moves as select moves.*{additions} "
        f"from {moves} as moves left join {table} as theirs on {matches}"
    )
    return "joined_moves"
