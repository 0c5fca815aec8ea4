"""The rows of a table or a view, as they may leave the store."""

from collections.abc import Iterator, Sequence
from itertools import chain

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import GAME_NUMBER
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import among, columns_of, create_view, identifier, select
from cgap.exports.game_numbers import number_games
from cgap.store import links
from cgap.store.lake import ADDED, Lake
from cgap.store.privacy import ExportOptions, Privacy, in_neutral_order

BATCH_ROWS = 100_000
# Columns of games that were loaded from an export. The column game_number takes their place.
_FROM_EXPORTS = ("exported_game_number", "was_dated")


def own_rows(
    connection: duckdb.DuckDBPyConnection, name: str, datasets: Sequence[str], privacy: Privacy
) -> Iterator[pa.Table]:
    """One of cgap's tables or views, in batches. There is at least one, though it may be empty."""
    columns = columns_of(connection, identifier(name))
    _check_asked(privacy.asked, name, [*columns, *[GAME_NUMBER] * ("game_id" in columns)])
    if datasets and "dataset" not in columns:
        raise CgapError(f"{name} has no column dataset")
    rows = select(identifier(name), where=[among("dataset", datasets)] * bool(datasets))
    people = sorted(
        privacy.datasets_with_people.intersection(datasets or privacy.datasets_with_people)
    )
    kept = {
        column: f"ours.{identifier(column)}" for column in columns if column not in _FROM_EXPORTS
    }
    source, order = f"({rows}) as ours", []
    if people and "game_id" in columns:
        numbers = number_games(
            connection, Selection(datasets=people), privacy.asked.names(GAME_NUMBER)
        )
        connection.register("cgap_seat_numbers", numbers)
        source, changed = _with_games(connection, source, name, columns)
        kept |= changed
        # A move or a seat has its place in its game, so those many rows can be sorted as they go.
        if {"turn", "seat"} & set(columns):
            order = [kept[c] for c in ("dataset", "game_id", "turn", "seat") if c in columns]
    query = select(source, kept) + f" order by {', '.join(order)}" * bool(order)
    reader = connection.execute(query).to_arrow_reader(BATCH_ROWS)
    batches = chain([reader.schema.empty_table()], map(pa.table, reader))
    public = (privacy.rows(name, batch) for batch in batches)
    is_of_people = (
        people if "game_id" in columns else {"player", "source_id", "file"} & set(columns)
    )
    if order or not is_of_people:
        return public
    first = ("dataset", "game_id") if "game_id" in columns else ()
    return iter([in_neutral_order(pa.concat_tables(public), first)])


def _with_games(
    connection: duckdb.DuckDBPyConnection, source: str, name: str, columns: Sequence[str]
) -> tuple[str, dict[str, str]]:
    """Join public ids and game numbers to `source`. Also returns the SQL for those columns."""
    source += " left join games on ours.game_id = games.game_id"
    changed, same_game = {"game_id": "games.public_id"}, "ours.game_id = numbers.game_id"
    if GAME_NUMBER in columns:
        withheld = "select distinct game_id, player from cgap_seat_numbers where is_withheld"
        source += (
            f" left join ({withheld}) as numbers on {same_game} and ours.player = numbers.player"
        )
        changed[GAME_NUMBER] = f"if(numbers.game_id is null, ours.{GAME_NUMBER}, null)"
    elif "seat" in columns:
        source += (
            f" left join cgap_seat_numbers as numbers on {same_game} and ours.seat = numbers.seat"
        )
        changed[GAME_NUMBER] = f"nullif(numbers.{GAME_NUMBER}, 0)"
    elif name == "games":
        shared = create_view(connection, "cgap_shared_numbers", query_text("numbers_of_games"))
        source += f" left join {shared} as numbers on {same_game}"
        changed[GAME_NUMBER] = f"numbers.{GAME_NUMBER}"
    return source, changed


def added_rows(
    connection: duckdb.DuckDBPyConnection,
    lake: Lake,
    name: str,
    datasets: Sequence[str],
    privacy: Privacy,
) -> pa.Table:
    """From its shard, since DuckDB's time to read Parquet grows with the square of the columns."""
    rows, asked = added_tables(lake, [name])[name], privacy.asked
    _check_asked(asked, name, rows.column_names)
    for ours in (item.partition("=")[0].strip().lower() for item in asked.on):
        if ours not in links.ROLES:
            raise CgapError(
                f"--on takes one of {', '.join(links.ROLES)} before the =, not {ours!r}"
            )
    found = links.find_links(connection, {name: rows}, asked.on)[name]
    named = list(filter(asked.names, rows.column_names))
    if not named and not links.identifies(found):
        raise CgapError(
            f"only the columns that you name leave, so give --columns. {name} has: "
            f"{', '.join(rows.column_names)}"
        )
    if datasets:
        column = links.dataset_column(found)
        if column is None:
            raise CgapError(f"{name} has no column dataset")
        rows = rows.filter(pc.is_in(links.as_text(rows[column]), pa.array(datasets)))
    public = privacy.added(rows, found, named)
    if left_out := [column for column in rows.column_names if column not in {*found, *named}]:
        warn(f"left out {', '.join(left_out)}. Only keys, and what --columns names, leave.")
        if not links.identifies(found):
            warn("no key joins these rows with the games. Name it, as in --on player=COLUMN.")
    return public


def added_tables(lake: Lake, names: Sequence[str] | None = None) -> dict[str, pa.Table]:
    shards = (shard for shard in lake.manifest().shards if shard.kind == ADDED)
    return {s.name: lake.read(s) for s in shards if names is None or s.name in names}


def _check_asked(asked: ExportOptions, name: str, columns: Sequence[str]) -> None:
    known = {column.lower() for column in columns}
    for wanted in (*asked.columns, *(link.rpartition("=")[2] for link in asked.on)):
        if wanted.strip().lower() not in known:
            raise CgapError(f"{name} has no column {wanted!r}. It has: {', '.join(columns)}")
