"""Join moves with tables that the user added, so that no move is doubled or mislabelled."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.selection.relations import added_table, column_among
from cgap.base import shell
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import Row, columns_of, create_view, identifier, quote, rows_of, select, widened
from cgap.base.study_file import StudyTable

# The columns that an added table is matched on, if it has them and the user names no others.
_KEYS = (
    "dataset", "game_id", "public_id", "source_id", "turn", "seat", "player", "actor", "partner",
)  # fmt: skip


@dataclass(frozen=True)
class Join:
    table: StudyTable
    # For each of our columns, the table's column that it must equal.
    keys: dict[str, str]
    # What each of the table's columns is called beside ours.
    renamed: dict[str, str]
    # Whether the table's name stands for its whole row, so that SQL can say `survey.age`.
    has_row_column: bool

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def matches(self) -> dict[str, str]:
        """The keys, as `widened` takes them."""
        return {f"ours.{as_text(a)}": f"theirs.{as_text(b)}" for a, b in self.keys.items()}


def plan_joins(
    connection: duckdb.DuckDBPyConnection,
    columns: Sequence[str],
    tables: Sequence[StudyTable],
    on: Sequence[str],
) -> list[Join]:
    """How each table is matched with rows that have `columns`, or with an earlier table.

    `on` has items like `player` or `player=id`. One applies to each table that has its column and
    no keys of its own.
    """
    names, ours = [table.name for table in tables], list(columns)
    pairs = [(our, their or our) for our, _, their in (item.partition("=") for item in on)]
    headers = {name: columns_of(connection, added_table(connection, name)) for name in names}
    in_use = {column.lower() for header in (ours, *headers.values()) for column in header}
    unused, joins = set(pairs), []
    for table in tables:
        name, theirs = table.name, headers[table.name]
        # The last table gets whatever is left, so that a misspelt column is an error.
        given = list(table.on.items()) or [
            pair
            for pair in pairs
            if (_has(ours, pair[0], names) and _has(theirs, pair[1], [name]))
            or (name == names[-1] and pair in unused)
        ]
        unused -= set(given)
        keys = {
            column_among(ours, our): column_among(theirs, their)
            for our, their in given or [(c, c) for c in theirs if c.lower() in _KEYS]
        }
        if not keys:
            raise CgapError(
                f"{name} has none of the columns {', '.join(_KEYS)}. Say what to match, as in "
                f"{_on_source_id(theirs[0])}, or in a study file on = "
                f"{{ source_id = {json.dumps(theirs[0], ensure_ascii=False)} }}"
            )
        if "game_id" in keys and _has_public_ids(connection, name, keys["game_id"]):
            keys = {"public_id" if our == "game_id" else our: their for our, their in keys.items()}
        taken = {column.lower() for column in ours}
        renamed = {c: f"{name}.{c}" if c.lower() in taken else c for c in theirs}
        joins.append(Join(table, keys, renamed, name not in in_use))
        ours += renamed.values()
    return joins


def _on_source_id(column: str) -> str:
    return "--on " + shell.quoted(f"source_id={column}")


def _has_public_ids(connection: duckdb.DuckDBPyConnection, table: str, column: str) -> bool:
    """Whether the column holds public ids. An export writes those under the name game_id."""
    ids = f"(select {as_text(column)} from {added_table(connection, table)})"
    counts = (f"countif({name}::varchar in {ids})" for name in ("public_id", "game_id"))
    return bool(connection.execute(f"select {' > '.join(counts)} from games").fetchall()[0][0])


def name_columns(joins: Sequence[Join], person: str | None) -> set[str]:
    """The columns that hold players' names: those called `player`, and those that match one."""
    found = {"player", person or "player"}
    for join in joins:
        found |= {to for column, to in join.renamed.items() if is_called_player(column)}
        for matched in ({our, join.renamed[their]} for our, their in join.keys.items()):
            if matched & found:
                found |= matched
    return found


def is_called_player(column: str) -> bool:
    return column.lower().rpartition(".")[2] == "player"


def counted_rows(
    connection: duckdb.DuckDBPyConnection, table: StudyTable, keys: Collection[str]
) -> str:
    """The table as a relation, with only the row that counts of several that share their keys."""
    relation = added_table(connection, table.name)
    if not table.keep:
        return relation
    order = ["cgap_row"]
    if table.order_by:
        order.insert(0, identifier(column_among(columns_of(connection, relation), table.order_by)))
    way = " desc nulls last" if table.keep == "last" else " asc nulls last"
    window = f"partition by {', '.join(map(as_text, keys))} order by {f'{way}, '.join(order)}{way}"
    numbered = f"select *, row_number() over () as cgap_row from {relation}"
    return (
        f"(select * exclude (cgap_row) from ({numbered}) qualify row_number() over ({window}) = 1)"
    )


def with_table(connection: duckdb.DuckDBPyConnection, rows: str, join: Join) -> str:
    """The query for `rows` with the table's columns, which are NULL where it has no row."""
    theirs = counted_rows(connection, join.table, join.keys.values())
    return widened(rows, theirs, join.matches, join.renamed)


def with_row_columns(rows: str, joins: Sequence[Join]) -> str:
    """The query for `rows` with a struct for each table."""
    structs = (
        f", {{{', '.join(f'{quote(c)}: {identifier(to)}' for c, to in join.renamed.items())}}}"
        f" as {identifier(join.name)}"
        for join in joins
        if join.has_row_column
    )
    return f"select *{''.join(structs)} from {rows}"


def _has(columns: Sequence[str], name: str, tables: Sequence[str]) -> bool:
    prefixes = ("", *(f"{table}." for table in tables))
    return name.strip().lower() in {prefix + c.lower() for prefix in prefixes for c in columns}


def as_text(column: str) -> str:
    """An id that looks like a number may have been stored as either."""
    return f"{identifier(column)}::varchar"


def check_keys(
    connection: duckdb.DuckDBPyConnection, rows: str, join: Join, needs_row: str = "true"
) -> None:
    """Refuse a join that is not one to one, and name the keys that find no match.

    `needs_row` is a condition on `rows`, for those whose lack of a match is worth a warning.
    """
    name, keys = join.name, join.keys
    our_key, their_key = (f"[{', '.join(map(as_text, side))}]" for side in (keys, keys.values()))
    ours = {"dataset": "dataset", "game_id": "game_id", "key": our_key}
    ours["is_counted"] = f"left_out_as is distinct from 'screened' and ({needs_row})"
    theirs = counted_rows(connection, join.table, keys.values())
    create_view(connection, "our_keys", select(rows, ours))
    create_view(connection, "their_keys", select(theirs, {"key": their_key}))
    statuses = {row["status"]: row for row in rows_of(connection, query_text("join_keys"))}
    columns = ", ".join(keys)
    if "doubled" in statuses:
        raise CgapError(
            f"{name} has several rows for {_example_keys(statuses['doubled'])}, which would count "
            "those moves more than once. Match on more columns with --on, or say in a study file "
            'which row counts: keep = "first" or keep = "last".'
        )
    if "source_id" in keys and "of several games" in statuses:
        raise CgapError(
            f"several games of one dataset match the rows of {name} for "
            f"{_example_keys(statuses['of several games'])}, since source ids repeat between its "
            "files. Match on game_id, or on file too."
        )
    if not statuses.keys() & {"matched", "of several games"}:
        has = (
            f": it has {_example_keys(statuses['without a move'])}"
            if "without a move" in statuses
            else ""
        )
        option = _on_source_id(next(iter(keys.values())))
        advice = f". If those are games' ids from the logs, give {option}" * (
            "source_id" not in keys
        )
        raise CgapError(f"no row of {name} matches a move on {columns}{has}{advice}")
    for status, words in (
        ("without a move", f"no move matches these values of {columns} in {name}"),
        ("without a row", f"{name} has no row for these values of {columns}, so they get NULL"),
    ):
        if status in statuses:
            warn(f"{words}: {_example_keys(statuses[status])}.")


def _example_keys(keys: Row) -> str:
    shown = [
        repr(key["key"])
        + (f" (differs from {alike!r} only in case or spaces)" if alike is not None else "")
        for key in keys["examples"]
        for alike in [key["look_alike"]]
    ]
    n_more = keys["n_keys"] - len(shown)
    return ", ".join(shown) + (f" and {n_more:,} more" if n_more else "")
