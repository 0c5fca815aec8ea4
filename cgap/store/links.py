"""Which columns of an added table say whom, or which game, a row is about."""

import re
from collections.abc import Mapping, Sequence

import duckdb
import pyarrow as pa

from cgap.base.definitions import query_text
from cgap.base.study_file import StudyTable
from cgap.store.tables import REPLAYED, column_types, dataset_tables

# What a column stands for. A LABEL is a person column, or a key between two added tables.
PLAYER, ACTOR, LABEL, SOURCE_ID, GAME_ID = "player", "actor", "label", "source_id", "game_id"
# These only narrow a match, and tell nothing that the games do not.
DATASET, PLAIN = "dataset", "plain"
OF_PEOPLE, OF_GAMES = (PLAYER, ACTOR, LABEL), (SOURCE_ID, GAME_ID)
ROLES = {
    "player": PLAYER, "actor": ACTOR, "partner": ACTOR, "source_id": SOURCE_ID,
    "game_id": GAME_ID, "public_id": GAME_ID, "dataset": DATASET, "turn": PLAIN, "seat": PLAIN,
}  # fmt: skip
_ID_HEADER = re.compile(r"(^|[^a-z])p?id$|participant|subject|person|player", re.IGNORECASE)

# By column, what it stands for.
Links = dict[str, str]


def find_links(
    connection: duckdb.DuckDBPyConnection,
    tables: Mapping[str, pa.Table],
    on: Sequence[str] = (),
    person: str | None = None,
) -> dict[str, Links]:
    """Each table's links: from a column's name, from `on`, or else from the column's values."""
    links = {
        name: {
            field.name: role
            for field in rows.schema
            if (role := ROLES.get(field.name.lower()))
            and (role != PLAIN or pa.types.is_integer(field.type))
        }
        for name, rows in tables.items()
    }
    own = {"game_number"}.union(*map(column_types, dataset_tables(REPLAYED)))
    for ours, _, theirs in (item.lower().partition("=") for item in on):
        ours = ours.strip()
        if matched := [] if ours in own else columns_called(tables, ours):
            role = links[matched[0][0]].get(matched[0][1], LABEL)
        else:
            role = ROLES.get(ours, LABEL if ours == "file" else PLAIN)
        for name, column in (*matched, *columns_called(tables, theirs or ours)):
            links[name][column] = role
    if person and person.lower() not in own:
        for name, column in columns_called(tables, person):
            links[name].setdefault(column, LABEL)
    for name, found in links.items():
        is_said = any(columns_called({name: tables[name]}, i.rpartition("=")[2]) for i in on)
        if not is_said and not columns_for(found, PLAYER, *OF_GAMES):
            found |= _guessed(connection, tables[name], found)
    return links


def keys_in(tables: Sequence[StudyTable], on: Sequence[str]) -> list[str]:
    """A study's keys, and then `on`, as `find_links` takes them."""
    return [*(f"{a}={table.name}.{b}" for table in tables for a, b in table.on.items()), *on]


def columns_called(tables: Mapping[str, pa.Table], name: str) -> list[tuple[str, str]]:
    """Each table and column that COLUMN or TABLE.COLUMN may mean."""
    wanted = name.strip().lower()
    return [
        (table, column)
        for table, rows in tables.items()
        for column in rows.column_names
        if wanted in (column.lower(), f"{table}.{column}".lower())
    ]


def columns_for(links: Links, *roles: str) -> list[str]:
    return [column for column, role in links.items() if role in roles]


def dataset_column(links: Links) -> str | None:
    return next(iter(columns_for(links, DATASET)), None)


def identifies(links: Links) -> bool:
    """Whether some column says whom, or which game, a row is about."""
    return bool(columns_for(links, *OF_PEOPLE, *OF_GAMES))


def is_id_header(column: str) -> bool:
    return bool(_ID_HEADER.search(column))


def may_hold_ids(kind: pa.DataType) -> bool:
    tests = (pa.types.is_string, pa.types.is_large_string, pa.types.is_integer)
    return any(test(kind.value_type if pa.types.is_dictionary(kind) else kind) for test in tests)


def as_text(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    texts = values.cast(pa.string())
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def _guessed(connection: duckdb.DuckDBPyConnection, rows: pa.Table, known: Links) -> Links:
    """For people and for games, the column with the most of the store's names or ids."""
    values = {
        # A rating of 3 is not participant 3, so a short number counts only under such a header.
        column: {
            text
            for text in as_text(rows[column]).unique().drop_null().to_pylist()
            if is_id_header(column) or len(text) > 6 or not text.isdecimal()
        }
        for column in rows.column_names
        if column not in known and may_hold_ids(rows[column].type)
    }
    found = connection.execute(query_text("known_ids"), [list(set().union(*values.values()))])
    stored = {role: set(texts) for role, texts in found.fetchall()}
    guessed: Links = {}
    for role in filter(stored.__contains__, (PLAYER, GAME_ID, SOURCE_ID)):
        counts = {column: len(texts & stored[role]) for column, texts in values.items()}
        best = max(counts, key=counts.__getitem__)
        if 4 * counts[best] >= len(values[best]):
            guessed.setdefault(best, role)
    return guessed
