"""Find what stands for one person in a store: their names, their games and their rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import duckdb
import numpy as np
import pyarrow as pa

from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, rows_of
from cgap.derive.aliases import ALIAS, alias_of
from cgap.store import links
from cgap.store.links import Links, as_text


def is_numbered(name: str) -> bool:
    """Like 7 or P07, which may be someone else in another study, or a rating."""
    return bool(re.fullmatch(r"[A-Za-z]?\d{1,4}|.{1,2}", name))


@dataclass
class Traces:
    # What the person is called in games and in tables.
    names: set[str]
    # Where to look for their games.
    datasets: Sequence[str]
    # Rows of the query `games_to_erase`.
    games: list[Row] = field(default_factory=list)
    # The source ids that their rows name, by dataset, whether or not those games were loaded.
    source_ids: set[tuple[str, str]] = field(default_factory=set)
    # The store's other players, some of whose names may differ only in case or spaces.
    other_players: set[str] = field(default_factory=set)

    def is_name(self, text: str | None) -> bool:
        """Forms are filled in by hand, so case and spaces count only if they tell people apart."""
        if text is None or text in self.other_players:
            return False
        return _folded(text) in map(_folded, self.names)

    def is_mentioned(self, text: str | None) -> bool:
        names = "|".join(re.escape(name) for name in self.names if not name.isdecimal())
        word = rf"(?<![^\W_])({names})(?![^\W_])"
        return bool(names and text and re.search(word, text, re.IGNORECASE))

    def rows_naming(self, rows: pa.Table, found: Links) -> np.ndarray:
        """Of an added table, whether each row has one of the names in a column of people."""
        is_named = np.zeros(len(rows), bool)
        for column in self.columns_of_people(rows, found):
            is_named |= np.fromiter(map(self.is_name, _texts(rows, column)), bool, len(rows))
        datasets = _datasets(rows, found)
        is_named &= np.array([name in (None, *self.datasets) for name in datasets], bool)
        return is_named

    def columns_of_people(self, rows: pa.Table, found: Links) -> list[str]:
        """The columns that are linked to people, and the unlinked ones that may hold this name."""
        known = links.columns_for(found, *links.OF_PEOPLE)
        has_people = bool(links.columns_for(found, links.PLAYER, links.LABEL))
        is_distinctive = not any(map(is_numbered, self.names))
        return known + [
            column
            for column in rows.column_names
            if column not in found
            and links.may_hold_ids(rows[column].type)
            and (is_distinctive or not has_people)
            and (links.is_id_header(column) or (is_distinctive and not has_people))
        ]

    def rows_of_games(self, rows: pa.Table, found: Links) -> np.ndarray:
        """Of an added table, whether each row is about one of the games, and about no other."""
        ids = {str(game[kind]) for game in self.games for kind in ("game_id", "public_id")}
        ids |= {game["source_id"] for game in self.games if not game["is_id_shared"]}
        placed = {(game["source_id"], game["dataset"]) for game in self.games}
        is_theirs = np.zeros(len(rows), bool)
        for column in links.columns_for(found, *links.OF_GAMES):
            keys = zip(_texts(rows, column), _datasets(rows, found), strict=True)
            is_theirs |= np.array([key[0] in ids or key in placed for key in keys], bool)
        return is_theirs


def find_traces(
    connection: duckdb.DuckDBPyConnection,
    name: str,
    datasets: Sequence[str],
    id_datasets: Sequence[str],
    tables: Mapping[str, tuple[pa.Table, Links]],
    key: str,
    other_names: Collection[str] = (),
) -> Traces:
    """`name` is a player, a value in a table's column of people, or the alias of either.

    datasets:    where to look for their games.
    id_datasets: the datasets that a source id in a table may belong to.
    """
    query = "select distinct player from seats where actor_kind != 'agent' and player is not null"
    players = {player for (player,) in connection.execute(query).fetchall()}
    names = {name, *other_names}
    if ALIAS.fullmatch(name):
        known = players.union(
            *(_values(rows, found, links.OF_PEOPLE) for rows, found in tables.values())
        )
        names |= {text for text in known if alias_of(text, key) == name}
    traces = Traces(names, datasets, other_players=players - names)
    is_player, game_ids, n_names = not names.isdisjoint(players), set[int](), 0
    # A name found in one table may lead to more in another, so repeat until none is new.
    while n_names < (n_names := len(names)):
        for rows, found in tables.values():
            is_theirs = traces.rows_naming(rows, _without_partners(found))
            theirs, others = rows.filter(is_theirs), rows.filter(~is_theirs)
            # A key that others have too, such as their arm or "You", is no name of theirs.
            has_games = links.columns_for(found, *links.OF_GAMES)
            own = (links.LABEL,) if is_player or has_games else (links.LABEL, links.PLAYER)
            names |= _values(theirs, found, own) - _values(others, found, own)
            traces.other_players -= names
            # Unless the table says who played, a player's games are those with their name.
            people = traces.columns_of_people(rows, found)
            if not is_player or any(
                found.get(c) == links.LABEL or (c not in found and links.is_id_header(c))
                for c in people
            ):
                game_ids |= _games_named(connection, theirs, found, id_datasets, traces)
    traces.games = rows_of(
        connection, query_text("games_to_erase"), list(names), list(game_ids), list(datasets)
    )
    return traces


def _games_named(
    connection: duckdb.DuckDBPyConnection,
    rows: pa.Table,
    found: Links,
    id_datasets: Sequence[str],
    traces: Traces,
) -> set[int]:
    """The ids of the stored games that the rows name. Also adds to `traces.source_ids`."""
    game_ids = set()
    for column in links.columns_for(found, *links.OF_GAMES):
        texts = _texts(rows, column)
        stored = rows_of(connection, query_text("games_meant"), texts)
        for text, dataset in zip(texts, _datasets(rows, found), strict=True):
            meant = [
                game
                for game in stored
                if text in (game["source_id"], str(game["game_id"]), str(game["public_id"]))
                and game["dataset"] in ([dataset] if dataset else id_datasets)
            ]
            if len(meant) > 1:
                places = ", ".join(sorted({game["dataset"] for game in meant}))
                raise CgapError(
                    f"{len(meant)} games (in {places}) have the source id {text!r}, so cgap cannot "
                    "tell which is theirs. Give --dataset or --study. Nothing was erased."
                )
            game_ids |= {game["game_id"] for game in meant}
            candidates = [game["dataset"] for game in meant] or (
                [dataset] if dataset else id_datasets
            )
            traces.source_ids |= {(place, text) for place in candidates if text}
    return game_ids


def _without_partners(found: Links) -> Links:
    """A row that names them as a partner is someone else's, and so are its other keys."""
    return {column: links.PLAIN if role == links.ACTOR else role for column, role in found.items()}


def _values(rows: pa.Table, found: Links, roles: Sequence[str]) -> set[str]:
    columns = links.columns_for(found, *roles)
    return {text for column in columns for text in _texts(rows, column) if text}


def _datasets(rows: pa.Table, found: Links) -> list[str | None]:
    column = links.dataset_column(found)
    return _texts(rows, column) if column else [None] * len(rows)


def _texts(rows: pa.Table, column: str) -> list[str | None]:
    return list(as_text(rows[column]).to_pylist())


def _folded(text: str) -> str:
    return "".join(text.split()).casefold()
