"""Join moves with tables that the user added, so that no move is doubled or mislabelled."""

from collections.abc import Sequence
from typing import NamedTuple

import duckdb

from cgap.analysis.selection.relations import added_table, find_column
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import Row, columns_of, create_view, identifier, rows_of, select, widened

# The columns that an added table is matched on, if it has them and the user names no others.
_KEYS = ("dataset", "game_id", "source_id", "turn", "seat", "player", "actor", "partner")


class Joined(NamedTuple):
    view: str
    # The columns that hold players' names: `player`, and those that are called so or match it.
    name_columns: set[str]


def join_added(
    connection: duckdb.DuckDBPyConnection, moves: str, names: Sequence[str], on: Sequence[str]
) -> Joined:
    """`moves` with the tables' columns. `on` has items like `player` or `player=id`.

    An item applies to each table that has its column. A table may be matched on an earlier one's.
    """
    names = list(dict.fromkeys(name.lower() for name in names))
    pairs = [(our, their or our) for our, _, their in (item.partition("=") for item in on)]
    unused, name_columns = set(pairs), {"player"}
    for place, name in enumerate(names):
        table = added_table(connection, name)
        ours, theirs = columns_of(connection, moves), columns_of(connection, table)
        # The last table gets whatever is left, so that a misspelt column is an error.
        given = [
            pair
            for pair in pairs
            if (_has(ours, pair[0], names) and _has(theirs, pair[1], [name]))
            or (name == names[-1] and pair in unused)
        ]
        unused -= set(given)
        keys = {
            find_column(connection, moves, our): find_column(connection, table, their)
            for our, their in given or [(c, c) for c in theirs if c.lower() in _KEYS]
        }
        if not keys:
            raise CgapError(
                f"{name} has none of the columns {', '.join(_KEYS)}. Say what to match, as in "
                f"--on source_id={theirs[0]}"
            )
        _check_keys(connection, moves, name, keys)
        taken = {column.lower() for column in ours}
        renamed = {c: f"{name}.{c}" if c.lower() in taken else c for c in theirs}
        name_columns |= {renamed[column] for column in theirs if is_called_player(column)}
        for matched in ({our, renamed[their]} for our, their in keys.items()):
            if matched & name_columns:
                name_columns |= matched
        matches = {f"ours.{_text(our)}": f"theirs.{_text(their)}" for our, their in keys.items()}
        joined = widened(moves, table, matches, renamed)
        moves = create_view(connection, f"cgap_joined_{place}", joined)
    return Joined(moves, name_columns)


def is_called_player(column: str) -> bool:
    return column.lower().rpartition(".")[2] == "player"


def _has(columns: Sequence[str], name: str, tables: Sequence[str]) -> bool:
    prefixes = ("", *(f"{table}." for table in tables))
    return name.strip().lower() in {prefix + c.lower() for prefix in prefixes for c in columns}


def _text(column: str) -> str:
    """An id that looks like a number may have been stored as either."""
    return f"{identifier(column)}::varchar"


def _check_keys(
    connection: duckdb.DuckDBPyConnection, moves: str, name: str, keys: dict[str, str]
) -> None:
    our_key, their_key = (f"[{', '.join(map(_text, side))}]" for side in (keys, keys.values()))
    ours = {"dataset": "dataset", "game_id": "game_id", "is_counted": "left_out_as is null"}
    create_view(connection, "our_keys", select(moves, ours | {"key": our_key}))
    create_view(connection, "their_keys", select(added_table(connection, name), {"key": their_key}))
    statuses = {row["status"]: row for row in rows_of(connection, query_text("join_keys"))}
    columns = ", ".join(keys)
    if "doubled" in statuses:
        raise CgapError(
            f"{name} has several rows for {_named(statuses['doubled'])}, which would count those "
            "moves more than once. Match on more columns with --on."
        )
    if "source_id" in keys and "of several games" in statuses:
        raise CgapError(
            f"several games of one dataset match the rows of {name} for "
            f"{_named(statuses['of several games'])}, since source ids repeat between its files. "
            "Match on game_id, or on file too."
        )
    if not statuses.keys() & {"matched", "of several games"}:
        theirs = (
            f": it has {_named(statuses['without a move'])}" if "without a move" in statuses else ""
        )
        raise CgapError(
            f"no row of {name} matches a move on {columns}{theirs}. For ids from the logs, "
            f"give --on source_id={next(iter(keys.values()))}"
        )
    for status, words in (
        ("without a move", f"no move matches these values of {columns} in {name}"),
        ("without a row", f"{name} has no row for these values of {columns}, so they get NULL"),
    ):
        if status in statuses:
            warn(f"{words}: {_named(statuses[status])}.")


def _named(keys: Row) -> str:
    shown = [
        repr(key["key"])
        + (f" (differs from {alike!r} only in case or spaces)" if alike is not None else "")
        for key in keys["examples"]
        for alike in [key["look_alike"]]
    ]
    n_more = keys["n_keys"] - len(shown)
    return ", ".join(shown) + (f" and {n_more:,} more" if n_more else "")
