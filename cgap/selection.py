"""The rows that `cgap gap` and `cgap compare` measure, as a temporary view."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from cgap.errors import CgapError
from cgap.store.catalog import identifier, query_text
from cgap.store.database import rows_of

MEASURES = {"play": "counted_plays", "discard": "discard_risks", "hint": "hint_risks"}
# The columns that an added table is matched on, if it has them and the user names no others.
_KEYS = ("dataset", "game_id", "source_id", "turn", "seat", "player", "actor", "partner")
_FROM_GAMES = ("source_id", "deck_id", "file", "end_reason", "score", "played_at")


@dataclass(frozen=True)
class Decisions:
    """An added table from any domain, with a predicted chance of failure and an outcome a row."""

    table: str
    predicted: str
    outcome: str


def columns_of(connection: duckdb.DuckDBPyConnection, relation: str) -> list[str]:
    return [row[0] for row in connection.execute(f"describe from {relation}").fetchall()]


def find_column(connection: duckdb.DuckDBPyConnection, relation: str, name: str) -> str:
    columns = columns_of(connection, relation)
    spellings = {column.lower(): column for column in columns}
    # A joined table's column is `arm` or `conditions.arm`; only the latter if moves have an `arm`.
    for wanted in (name.strip().lower(), name.strip().lower().partition(".")[2]):
        if wanted in spellings:
            return spellings[wanted]
    close = difflib.get_close_matches(name, columns)
    advice = f"Did you mean {close[0]}?" if close else "For an added table's, give --join TABLE."
    raise CgapError(f"there is no column {name!r}. {advice} Columns: {', '.join(columns)}")


def existing_datasets(connection: duckdb.DuckDBPyConnection, names: Sequence[str]) -> list[str]:
    """`names`, or all the store's datasets if there are none."""
    query = "select distinct name from shards where kind != 'added' order by all"
    known = [name for (name,) in connection.execute(query).fetchall()]
    if unknown := [name for name in names if name not in known]:
        raise CgapError(
            f"there is no dataset {unknown[0]!r}. The store has: {', '.join(known) or 'none'}"
        )
    return list(names) or known


def added_table(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    added = [
        row[0]
        for row in connection.execute("select name from shards where kind = 'added'").fetchall()
    ]
    if name.lower() not in added:
        raise CgapError(
            f"no table {name!r} has been added. Added tables: {', '.join(added) or 'none'}"
        )
    return f"added.{identifier(name)}"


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
    relation = _joined(connection, "game_moves", join, on) if join else "game_moves"
    return filtered(connection, relation, where, "chosen_moves")


def filtered(
    connection: duckdb.DuckDBPyConnection, relation: str, where: str | None, name: str
) -> str:
    # The line break ends any comment that the condition ends with.
    connection.execute(
        f"create or replace temp view {name} as from {relation} where ({where or 'true'}\n)"
    )
    return name


def _joined(connection: duckdb.DuckDBPyConnection, moves: str, name: str, on: Sequence[str]) -> str:
    table = added_table(connection, name)
    ours, theirs = columns_of(connection, moves), columns_of(connection, table)
    shared = [column for column in theirs if column.lower() in _KEYS]
    keys = {
        find_column(connection, table, theirs_name or ours_name): find_column(
            connection, moves, ours_name
        )
        for ours_name, _, theirs_name in (key.partition("=") for key in on or shared)
    }
    if not keys:
        raise CgapError(
            f"{name} has none of the columns {', '.join(_KEYS)}. Say what to match, as in "
            f"--on source_id={theirs[0]}"
        )
    # As text, because an id that looks like a number may have been stored as either.
    their_keys = [f"theirs.{identifier(column)}::varchar" for column in keys]
    repeated = connection.execute(
        f"select {', '.join(their_keys)} from {table} as theirs "
        f"where {' and '.join(f'{key} is not null' for key in their_keys)} "
        "group by all having count(*) > 1 limit 1"
    ).fetchone()
    if repeated:
        raise CgapError(
            f"{name} has several rows for {dict(zip(keys, repeated, strict=True))}, which would "
            "count those moves more than once. Match on more columns with --on."
        )
    matches = " and ".join(
        f"moves.{identifier(column)}::varchar = {key}"
        for column, key in zip(keys.values(), their_keys, strict=True)
    )
    if not connection.execute(
        f"from {moves} as moves semi join {table} as theirs on {matches} limit 1"
    ).fetchone():
        raise CgapError(f"no row of {name} matches a move on {', '.join(keys)}; check --on")
    renamed = {c: f"{name}.{c}" if c.lower() in ours else c for c in theirs}
    additions = "".join(f", theirs.{identifier(c)} as {identifier(renamed[c])}" for c in theirs)
    connection.execute(
        f"create temp view joined_moves as select moves.*{additions} "
        f"from {moves} as moves left join {table} as theirs on {matches}"
    )
    return "joined_moves"


def select_decisions(
    connection: duckdb.DuckDBPyConnection,
    decisions: Decisions,
    cluster: str | None,
    where: str | None,
) -> str:
    """The table with p_loss and is_loss. Rows that cannot be counted are refused, never dropped."""
    table = added_table(connection, decisions.table)
    predicted, outcome, unit = (
        identifier(find_column(connection, table, name)) if name else "0"
        for name in (decisions.predicted, decisions.outcome, cluster)
    )
    ours = ("p_loss", "is_loss", "cgap_row", "cgap_predicted", "cgap_outcome", "cgap_cluster")
    kept = "".join(
        f"{identifier(c)}, " for c in columns_of(connection, table) if c.lower() not in ours
    )
    connection.execute(
        f"create temp view all_decisions as select {kept}rowid + 1 as cgap_row, "
        f"{predicted}::varchar as cgap_predicted, {outcome}::varchar as cgap_outcome, "
        f"{unit}::varchar as cgap_cluster, try_cast({predicted} as double) as p_loss, "
        f"as_outcome({outcome}) as is_loss from {table}"
    )
    relation = filtered(connection, "all_decisions", where, "chosen_decisions")
    if faults := rows_of(connection, query_text("unusable_decisions")):
        columns = {
            "predicted": decisions.predicted,
            "outcome": decisions.outcome,
            "cluster": cluster,
        }
        listed = "\n".join(
            f"  row {fault['cgap_row']}: {columns[fault['role']]} is "
            + (
                "missing"
                if fault["cell"] is None
                else f"{fault['cell']!r}, not {fault['expected']}"
            )
            for fault in faults
        )
        raise CgapError(
            f"{faults[0]['n_rows']} rows of {decisions.table} cannot be counted:\n{listed}"
        )
    return relation
