"""Find what the user named in the store, or say what there is instead."""

import difflib
from collections.abc import Sequence

import duckdb

from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, columns_of, create_view, identifier, rows_of, widened
from cgap.base.words import listed


def find_column(connection: duckdb.DuckDBPyConnection, relation: str, name: str) -> str:
    return column_among(columns_of(connection, relation), name)


def column_among(columns: Sequence[str], name: str) -> str:
    spellings = {column.lower(): column for column in columns}
    # A joined table's column is `arm` or `conditions.arm`; only the latter if moves have an `arm`.
    for wanted in (name.strip().lower(), name.strip().lower().partition(".")[2]):
        if wanted in spellings:
            return spellings[wanted]
    columns = [column for column in columns if not column.startswith("cgap_")]
    close = difflib.get_close_matches(name, columns)
    advice = f"Did you mean {close[0]}?" if close else "For an added table's, give --join TABLE."
    raise CgapError(f"there is no column {name!r}. {advice} Columns: {', '.join(columns)}")


def with_game_columns(connection: duckdb.DuckDBPyConnection, name: str, query: str) -> str:
    """A view of the query's rows, with the columns of `games` that they lack."""
    rows = create_view(connection, f"{name}_alone", query)
    own = columns_of(connection, rows)
    added = {column: column for column in columns_of(connection, "games") if column not in own}
    same_game = {"ours.game_id": "theirs.game_id"}
    return create_view(connection, name, widened(rows, "games", same_game, added))


def existing_datasets(connection: duckdb.DuckDBPyConnection, names: Sequence[str]) -> list[str]:
    """`names`, or all the store's datasets if there are none."""
    names = listed(names)
    query = "select distinct name from shards where kind != 'added' order by all"
    known = [name for (name,) in connection.execute(query).fetchall()]
    if unknown := [name for name in names if name not in known]:
        raise CgapError(
            f"there is no dataset {unknown[0]!r}. The store has: {', '.join(known) or 'none'}"
        )
    return list(names) or known


def find_game(connection: duckdb.DuckDBPyConnection, game: str, datasets: Sequence[str]) -> Row:
    """The row of `games` with this id of any kind, in `datasets` if any are given."""
    rows = rows_of(connection, query_text("games_named"), game, list(datasets))
    if not rows:
        where = f" in {', '.join(datasets)}" if datasets else ""
        raise CgapError(
            f"no game{where} has the game_id, public_id or source_id {game!r}. "
            'To list some: cgap sql "select dataset, game_id, source_id from games limit 10"'
        )
    if len(rows) > 1 and game not in (str(rows[0]["game_id"]), str(rows[0]["public_id"])):
        found = ", ".join(f"{row['game_id']} in {row['dataset']}" for row in rows)
        raise CgapError(f"several games have the source_id {game!r}; give a game_id: {found}")
    return rows[0]


def added_names(connection: duckdb.DuckDBPyConnection) -> list[str]:
    query = "select name from shards where kind = 'added'"
    return [name for (name,) in connection.execute(query).fetchall()]


def added_table(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    added = added_names(connection)
    if name.lower() not in added:
        raise CgapError(
            f"no table {name!r} has been added. Added tables: {', '.join(added) or 'none'}"
        )
    return f"added.{identifier(name)}"
