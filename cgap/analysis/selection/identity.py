"""Whether cgap can tell people apart, and which of the user's columns can."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import duckdb

from cgap.analysis.naming import UNKNOWN_PEOPLE
from cgap.analysis.selection.joins import Join, as_text
from cgap.base import shell
from cgap.base.definitions import query_text
from cgap.base.scales import scale_order
from cgap.base.sql import Row, among, columns_of, create_view, named, quote, rows_of, select

# cgap's own columns that single out a game, and through it whoever played.
OF_GAMES = ("source_id", "file", "game_id", "fingerprint", "played_at")
_PERSON_HEADER = re.compile(
    r"(participant|person|subject|respondent|worker|user|player|prolific|account)"
    r" ?(id|pid|name|code|number|no)?|(full |first |last )?name|p?id|who|e ?mail( address)?"
)
# A column with more kinds of text than this is taken for something other than a study's arms.
_MOST_ARMS = 4


class Unidentified(NamedTuple):
    """A dataset in which one name may stand for many people."""

    dataset: str
    # A message: why cgap cannot tell people apart, and how the user can identify them.
    who: str
    # A warning to show beside an interval over its games, or empty.
    caveat: str
    # A joined table's column that seems to identify the people.
    column: str | None

    @property
    def question(self) -> str:
        return (
            f"{self.who}. If the games are all one person's, or each another's, give --cluster game"
        )


def find_unidentified(
    connection: duckdb.DuckDBPyConnection,
    datasets: Sequence[str],
    named_by_user: Collection[str],
    seats: str,
    joins: Sequence[Join],
) -> list[Unidentified]:
    """Searches `datasets`, or all. Also lists what it finds in the view `cgap_unidentified`."""
    found = []
    for row in _unnamed_datasets(connection, datasets):
        if row["dataset"] not in named_by_user:
            column = _person_column(connection, seats, row["dataset"], joins)
            found += [_unidentified(row, column)] * bool(column or row["is_generic"])
    values = [
        f"({', '.join(map(quote, (item.dataset, item.question, item.caveat)))}, "
        f"{bool(item.column)})"
        for item in found or [Unidentified("", "", "", None)]
    ]
    columns = "dataset, question, caveat, has_several_people"
    create_view(connection, "cgap_unidentified", f"from (values {', '.join(values)}) t ({columns})")
    return found


def generic_names(connection: duckdb.DuckDBPyConnection, datasets: Sequence[str]) -> set[str]:
    """Names such as "You", which a program gave to everyone in one of `datasets`."""
    rows = (row for row in _unnamed_datasets(connection, datasets) if row["is_generic"])
    return {name for row in rows for name in row["generic_names"] or ()}


def _unnamed_datasets(connection: duckdb.DuckDBPyConnection, datasets: Sequence[str]) -> list[Row]:
    where = [among("dataset", datasets)] * bool(datasets)
    create_view(connection, "cgap_own_names", select("seats", where=where))
    return rows_of(connection, query_text("unnamed_datasets"))


def _unidentified(row: Row, column: str | None) -> Unidentified:
    names = ", ".join(map(repr, row["generic_names"] or ()))
    if names and row["is_generic"]:
        why = f"people are called {names}"
    else:
        why = "the logs name nobody" if row["is_generic"] else "every game has the same players"
    advice = (
        f"Does the column {column} name them? Then give --person {shell.quoted(column)}"
        if column
        else "Which column names them? Give it as --person COLUMN"
    )
    who = f"{UNKNOWN_PEOPLE} in {row['dataset']}, where {why}. {advice}"
    caveat = f"{why}, so if they are several, give --person" if names else ""
    return Unidentified(row["dataset"], who, caveat, column)


def _person_column(
    connection: duckdb.DuckDBPyConnection, seats: str, dataset: str, joins: Sequence[Join]
) -> str | None:
    """A column of a table of games that looks as if it said who played each."""
    of_games = (join for join in joins if not set(join.keys).isdisjoint((*OF_GAMES, "public_id")))
    columns = [
        to
        for join in of_games
        for column, to in join.renamed.items()
        if column not in join.keys.values()
    ]
    own = f"({select(seats, where=[among('dataset', [dataset])])})"
    for column in sorted(columns, key=lambda column: not _has_person_header(column)):
        values = _value_holders(connection, own, column)
        if values["n_values"] > 1 and values["is_repeated"] and _looks_like_names(column, values):
            return column
    return None


def identifying_columns(
    connection: duckdb.DuckDBPyConnection,
    rows: str,
    columns: Iterable[str],
    known: Collection[str],
    joins: Sequence[Join],
) -> set[str]:
    """Those of the columns of `rows` that tell people apart. `known` ones hold players' names."""
    joined = {name for join in joins for name in (*join.renamed.values(), join.name)}
    of_games = {
        join.renamed[theirs]
        for join in joins
        for ours, theirs in join.keys.items()
        if ours in OF_GAMES
    }
    return {
        column
        for column in columns
        if column in (*known, *OF_GAMES, *of_games)
        or (column in joined and _tells_apart(column, _value_holders(connection, rows, column)))
    }


def names_among_decisions(
    connection: duckdb.DuckDBPyConnection, decisions: str, texts: Sequence[str], cluster: str | None
) -> set[str]:
    """Of the columns that `texts` name, those that tell people, or the table's clusters, apart."""
    unit = "cgap_cluster" if cluster and cluster.lower() != "row" else "null"
    roles = {"game_id": "cgap_row", "player": unit, "team_id": unit}
    found = set()
    for column in columns_named(columns_of(connection, decisions), texts):
        create_view(
            connection, "cgap_values", select(decisions, roles | {"value": as_text(column)})
        )
        if _tells_apart(column, rows_of(connection, query_text("value_holders"))[0]):
            found.add(column)
    return found


def columns_named(columns: Iterable[str], texts: Sequence[str]) -> list[str]:
    """Those that the texts name outside SQL strings, with or without their table's name."""
    text = "\n".join(re.sub(r'("[^"]*")|\'[^\']*\'', r"\1", text) for text in texts)
    return [
        column
        for column in columns
        if re.search(rf"(?<!\w){re.escape(column.rpartition('.')[2])}(?!\w)", text, re.IGNORECASE)
    ]


def _tells_apart(column: str, values: Row) -> bool:
    """`values` is the column's row of the query `value_holders`."""
    if values["n_teams"] < 2:
        return _looks_like_names(column, values)
    if _has_person_header(column):
        return bool(values["n_personal"])
    if scale_order(values["examples"]) and not _are_numbers(values):
        return False
    # Numbers such as ages are often unique by chance, so nearly all must be to count as ids.
    share = values["n_personal"] / values["n_values"]
    return bool(share > (0.9 if _are_numbers(values) else 0.5))


def _value_holders(connection: duckdb.DuckDBPyConnection, rows: str, column: str) -> Row:
    roles = named(("game_id", "team_id")) | {"value": as_text(column)}
    roles["player"] = "if(actor_kind = 'agent', null, player)"
    of_people = ["setting != 'ai-ai'"]
    create_view(connection, "cgap_values", select(rows, roles, of_people))
    return rows_of(connection, query_text("value_holders"))[0]


def _has_person_header(column: str) -> bool:
    words = re.sub(r"[\W_]+", " ", column.rpartition(".")[2].lower()).strip()
    return bool(words and _PERSON_HEADER.fullmatch(words))


def _looks_like_names(column: str, values: Row) -> bool:
    is_text = not _are_numbers(values) and not scale_order(values["examples"])
    return _has_person_header(column) or (is_text and values["n_values"] > _MOST_ARMS)


def _are_numbers(values: Row) -> bool:
    return all(re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?", text) for text in values["examples"])
