"""What may leave the store.

Where a value comes from decides; nothing is searched for names. cgap's own numbers and words, and
the names of datasets and agents, leave as they are. What comes from the user's files or paths
leaves as an alias, or if the user names it, or not at all. So does whatever could confirm a guess
at a name: a time, the order of loading, or a plain hash.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.definitions import query_text
from cgap.derive.aliases import alias_of, game_alias_of
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED
from cgap.store import links
from cgap.store.links import Links, as_text

AMONG_AGENTS = "ai-ai"
# Columns of cgap's tables that leave only if named. A fingerprint is a plain hash of names.
WITHHELD = ("file", "fingerprint", "age", "played_at", "finished_at", "move_seconds")
# A reject's reason may quote its file, so only the first of these that it has leaves.
_FAULTS = (
    "impossible deck", "not supported", "cut off", "damaged", "limit", "empty", "recorded score",
    "swapped", "missing or doubled", "doubled", "hand slots", "touches no card", "no token left",
    "not in its hand", "bad action", "not a hanab.live game", "seed but no deck", "comments",
)  # fmt: skip


@dataclass(frozen=True)
class ExportOptions:
    """What the user lets out, beyond what is safe."""

    source_ids: bool = False
    columns: Sequence[str] = ()
    # What an added table's columns stand for, as in a join: `player=participant`.
    on: Sequence[str] = ()

    def names(self, column: str) -> bool:
        return column.lower() in (named.strip().lower() for named in self.columns)


class Privacy:
    """Makes rows fit to leave.

    is_package:    the rows are the shards of a new store, so they keep their columns.
    matches_files: a table is joined on `file`, which therefore gets an alias in a package.
    generic_names: such as "You". They stay, since an alias would pass for one person's own.
    """

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        key: str,
        asked: ExportOptions = ExportOptions(),
        *,
        is_package: bool = False,
        matches_files: bool = False,
        generic_names: Collection[str] = (),
    ) -> None:
        self._connection, self.key, self.asked = connection, key, asked
        self._is_package, self._matches_files = is_package, matches_files
        self._generic_names = generic_names
        self._agents = {name for (name,) in self._fetch("agent_names")}

    def name(self, player: str, kind: str | None = None) -> str:
        """Without a `kind`, a name that is not known to be an agent's is taken for a person's."""
        is_agent = kind == AGENT if kind else player in self._agents
        return player if is_agent or player in self._generic_names else alias_of(player, self.key)

    def source_id(self, source_id: str, is_among_agents: bool = False) -> str:
        if is_among_agents or self.asked.source_ids or self.asked.names("source_id"):
            return source_id
        return game_alias_of(source_id, self.key)

    def file(self, file: str) -> str:
        return self.name(file) if self._matches_files else file if self.asked.names("file") else ""

    def fingerprints(self, stored: pa.ChunkedArray) -> pa.ChunkedArray:
        """The fingerprints that games have in a package. Games also leave in their order.

        A game with people gets its public_id, which thus becomes its game_id. A game among agents
        keeps its own fingerprint, by which `simulate` recognises it.
        """
        places = pc.index_in(stored, self._with_people["fingerprint"])
        return pc.coalesce(self._with_people["public_id"].take(places), stored)

    @cached_property
    def _with_people(self) -> pa.Table:
        query = "select fingerprint, public_id::ubigint as public_id from games where setting != ?"
        return self._connection.execute(query, [AMONG_AGENTS]).to_arrow_table()

    @cached_property
    def datasets_with_people(self) -> set[str]:
        query = "select distinct dataset from games where setting != ?"
        return {name for (name,) in self._connection.execute(query, [AMONG_AGENTS]).fetchall()}

    @cached_property
    def screened(self) -> dict[int, int]:
        """By fingerprint, the seats that the bot screen removed. It cannot tell them by alias."""
        # A package has the verdicts in a table of their own.
        return {} if self._is_package else dict(self._fetch("export_marks"))

    def rows(self, relation: str, rows: pa.Table) -> pa.Table:
        """Rows of cgap's tables and views. It asks the database nothing, so they may stream."""
        changes: dict[str, Any] = {
            "player": (self.name, "actor_kind"),
            "source_id": (lambda text, of: self.source_id(text, of == AMONG_AGENTS), "setting"),
        }
        if relation == "rejects" and not self.asked.names("reason"):
            changes["reason"] = (lambda reason, _: _fault_in(reason), None)
        if relation == "surveys":
            changes["partner"] = (self.name, None)
        if self._is_package:
            changes["file"] = (lambda file, _: self.file(file), None)
        for column in rows.column_names:
            if column in changes:
                rows = _changed(rows, column, *changes[column])
            elif column in WITHHELD and not self.asked.names(column):
                rows = self._without(rows, column)
        return rows

    def _without(self, rows: pa.Table, column: str) -> pa.Table:
        if not self._is_package:
            return rows.drop_columns(column)
        if column == "fingerprint":
            return with_column(rows, column, self.fingerprints(rows[column]))
        return with_column(rows, column, pa.nulls(len(rows), rows[column].type))

    def added(self, rows: pa.Table, found: Links, named: Collection[str]) -> pa.Table:
        """Of a user's table, the named columns and the keys that join them, in a new order."""
        rows = rows.select([name for name in rows.column_names if name in found or name in named])
        # A dictionary would take along the values of rows that stay, and so would pandas' metadata.
        plain = (
            field.with_type(field.type.value_type) if pa.types.is_dictionary(field.type) else field
            for field in rows.schema
        )
        rows = rows.cast(pa.schema(plain))
        datasets = dict(self._connection.sql("select name, name from shards").fetchall())
        dataset = links.dataset_column(found)
        for column, role in found.items():
            if role in links.OF_GAMES:
                rows = self._with_public_ids(rows, column, role, dataset)
            elif role in links.OF_PEOPLE:
                rows = _changed(rows, column, self._actor if role == links.ACTOR else self.name)
        if dataset and dataset not in named:
            rows = _changed(rows, dataset, lambda name, _: datasets.get(name))
        return in_neutral_order(rows, list(found))

    def _actor(self, actor: str, _: None) -> str:
        words = (HUMAN, AGENT, UNLABELLED)
        return " + ".join(name if name in words else self.name(name) for name in actor.split(" + "))

    def _with_public_ids(
        self, rows: pa.Table, column: str, role: str, dataset: str | None
    ) -> pa.Table:
        """A column named game_id may hold the logs' own ids, which are source ids all the same."""
        given = as_text(rows[column]).unique().drop_null().to_pylist()
        public_ids: dict[str, str] = {}
        is_among_agents: dict[tuple[str, str | None], bool] = {}
        for game_id, public_id, source_id, name, setting in self._fetch("games_meant", given):
            for key in (source_id, name), (source_id, None):
                is_among_agents[key] = is_among_agents.get(key, True) and setting == AMONG_AGENTS
            if role == links.GAME_ID:
                public_ids |= dict.fromkeys((str(game_id), str(public_id)), str(public_id))

        def public(text: str, name: str | None) -> str:
            return public_ids.get(text) or self.source_id(
                text, is_among_agents.get((text, name), False)
            )

        rows = _changed(rows, column, public, dataset)
        if role == links.GAME_ID and public_ids.keys() >= set(given):
            return with_column(rows, column, rows[column].cast(pa.int64()))
        return rows

    def _fetch(self, query: str, *parameters: object) -> list[Any]:
        return self._connection.execute(query_text(query), parameters).fetchall()


def public_names(
    connection: duckdb.DuckDBPyConnection, players: Iterable[object], key: str
) -> list[str | None]:
    privacy = Privacy(connection, key)
    return [None if player is None else privacy.name(str(player)) for player in players]


def in_neutral_order(rows: pa.Table, first: Sequence[str] = ()) -> pa.Table:
    """Sorted by their own values, since the order of loading could tell who an alias is."""
    keys = {
        field.name: rows[field.name].cast(field.type.value_type)
        if pa.types.is_dictionary(field.type)
        else rows[field.name]
        for field in rows.schema
        if not pa.types.is_null(field.type)
    }
    for name, column in keys.items():
        if pa.types.is_nested(column.type) or isinstance(column.type, pa.BaseExtensionType):
            keys[name] = pa.array(map(str, column.to_pylist()), pa.string())
    order = [(name, "ascending") for name in dict.fromkeys([*first, *keys]) if name in keys]
    return rows.take(pc.sort_indices(pa.table(keys), order)) if order else rows


def with_column(rows: pa.Table, column: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return rows.set_column(rows.column_names.index(column), column, values)


def _changed(
    rows: pa.Table, column: str, change: Callable[[str, Any], str | None], given: str | None = None
) -> pa.Table:
    """Calls `change` once for each value of `column` with each value that `given` has, if any."""
    texts = as_text(rows[column]).dictionary_encode()
    others = as_text(rows[given] if given in rows.column_names else pa.nulls(len(rows)))
    others = others.dictionary_encode(null_encoding="encode")
    values, contexts = texts.dictionary.to_pylist(), others.dictionary.to_pylist()
    codes = pc.add(pc.multiply(texts.indices.cast(pa.int64()), len(contexts)), others.indices)
    pairs = codes.dictionary_encode()
    places = (divmod(code, len(contexts)) for code in pairs.dictionary.to_pylist())
    results = pa.array([change(values[i], contexts[j]) for i, j in places], pa.string())
    return with_column(rows, column, results.take(pairs.indices))


def _fault_in(reason: str) -> str:
    return next((fault for fault in _FAULTS if fault in reason), "other")
