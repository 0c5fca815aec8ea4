"""What may leave the store.

Where text comes from decides; nothing is searched for names. Numbers, cgap's own words, and the
names of datasets and agents leave as they are. Other text is from the user's files or paths, and
leaves as an alias, or if the user asks, or not at all.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.derive.aliases import alias_of, game_alias_of
from cgap.derive.export_ids import keyed_id
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED

_AMONG_AGENTS = "ai-ai"
# Columns of cgap's tables that leave only if asked for. A fingerprint is a plain hash of names.
_WITHHELD = ("file", "fingerprint", "age")
# The columns by which an added table says whom, or which game, a row is about.
_LINKS = ("player", "source_id", "game_id", "actor", "partner")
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


class Privacy:
    """Makes rows fit to leave.

    is_package: the rows are the shards of a new store. They keep their columns, their games get
        other fingerprints, and source ids that are numbers keep their order, which is that of play.
    """

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        key: str,
        asked: ExportOptions = ExportOptions(),
        is_package: bool = False,
    ) -> None:
        self._connection, self.key, self._asked = connection, key, asked
        self._is_package = is_package
        self._named = {column.strip().lower() for column in asked.columns}
        self._agents = {name for (name,) in self._fetch("agent_names")}
        self._places: dict[str, str] = dict(self._fetch("source_places")) if is_package else {}

    def name(self, player: str, kind: str | None = None) -> str:
        """Without a `kind`, a name that is not known to be an agent's is taken for a person's."""
        is_agent = kind == AGENT if kind else player in self._agents
        return player if is_agent else alias_of(player, self.key)

    def source_id(self, source_id: str, is_among_agents: bool = False) -> str:
        if is_among_agents or self._asked.source_ids or "source_id" in self._named:
            return source_id
        return self._places.get(source_id) or game_alias_of(source_id, self.key)

    def fingerprint(self, fingerprint: int, is_among_agents: bool = False) -> int:
        """In a package. One among agents hides no person, and `simulate` knows its games by it."""
        return fingerprint if is_among_agents else keyed_id(fingerprint, self.key)

    @cached_property
    def screened(self) -> dict[int, int]:
        """By fingerprint, the seats that the bot screen removed. It cannot tell them by alias."""
        # A package has the verdicts in a table of their own.
        return {} if self._is_package else dict(self._fetch("export_marks"))

    def rows(self, relation: str, rows: pa.Table) -> pa.Table:
        """Rows of cgap's tables and views. It asks the database nothing, so they may stream."""
        changes: dict[str, Any] = {
            "player": (self.name, "actor_kind"),
            "source_id": (lambda text, of: self.source_id(text, of == _AMONG_AGENTS), "setting"),
        }
        if relation == "rejects" and "reason" not in self._named:
            changes["reason"] = (lambda reason, _: _fault_in(reason), None)
        if relation == "surveys":
            changes["partner"] = (self.name, None)
        for column in rows.column_names:
            if column in changes:
                rows = _changed(rows, column, *changes[column])
            elif column in _WITHHELD and column not in self._named:
                rows = self._without(rows, column)
        return rows

    def _without(self, rows: pa.Table, column: str) -> pa.Table:
        if not self._is_package:
            return rows.drop_columns(column)
        if column == "fingerprint":
            return rows
        return _changed(rows, column, lambda *_: "" if column == "file" else None)

    def added(self, rows: pa.Table) -> pa.Table:
        """A user's table. One that names no player or game has no alias to stand beside."""
        roles = {column.lower(): column.lower() for column in rows.column_names}
        for link in self._asked.on:
            ours, _, theirs = (part.strip().lower() for part in link.partition("="))
            if ours not in _LINKS:
                raise CgapError(f"--on takes one of {', '.join(_LINKS)} before the =, not {ours!r}")
            if theirs in roles:
                roles[theirs] = ours
        if not self._is_package and set(roles.values()).isdisjoint(_LINKS):
            return rows
        datasets = dict(self._connection.sql("select name, name from shards").fetchall())
        dataset = next((c for c in rows.column_names if c.lower() == "dataset"), None)
        kept = []
        for column in rows.column_names:
            role = roles[column.lower()]
            if role in ("source_id", "game_id"):
                rows = self._with_public_ids(rows, column, role, dataset)
            elif role in _LINKS:
                rows = _changed(rows, column, self.name if role == "player" else self._actor)
            elif column.lower() not in self._named:
                if column == dataset:
                    rows = _changed(rows, column, lambda name, _: datasets.get(name))
                elif self._is_package or not _is_number(rows[column].type):
                    continue
            kept.append(column)
        return rows.select(kept)

    def _actor(self, actor: str, _: None) -> str:
        words = (HUMAN, AGENT, UNLABELLED)
        return " + ".join(name if name in words else self.name(name) for name in actor.split(" + "))

    def _with_public_ids(
        self, rows: pa.Table, column: str, role: str, dataset: str | None
    ) -> pa.Table:
        """A column named game_id may hold the logs' own ids, which are source ids all the same."""
        given = _as_text(rows[column]).unique().drop_null().to_pylist()
        game_ids: dict[str, str] = {}
        is_open: dict[tuple[str, str | None], bool] = {}
        for game_id, source_id, name, fingerprint, setting in self._fetch("games_meant", given):
            is_among_agents = setting == _AMONG_AGENTS
            for key in (source_id, name), (source_id, None):
                is_open[key] = is_open.get(key, True) and is_among_agents
            if role == "game_id":
                keyed = self.fingerprint(fingerprint, is_among_agents) % 10**15
                game_ids[str(game_id)] = str(keyed if self._is_package else game_id)

        def public(text: str, name: str | None) -> str:
            return game_ids.get(text) or self.source_id(text, is_open.get((text, name), False))

        rows = _changed(rows, column, public, dataset)
        if role == "game_id" and game_ids.keys() >= set(given):
            return _replaced(rows, column, rows[column].cast(pa.int64()))
        return rows

    def _fetch(self, query: str, *parameters: object) -> list[Any]:
        return self._connection.execute(query_text(query), parameters).fetchall()


def public_names(
    connection: duckdb.DuckDBPyConnection, players: Iterable[object], key: str
) -> list[str | None]:
    privacy = Privacy(connection, key)
    return [None if player is None else privacy.name(str(player)) for player in players]


def _changed(
    rows: pa.Table, column: str, change: Callable[[str, Any], str | None], given: str | None = None
) -> pa.Table:
    """Calls `change` once for each value of `column` with each value that `given` has, if any."""
    texts = _as_text(rows[column]).dictionary_encode()
    others = _as_text(rows[given] if given in rows.column_names else pa.nulls(len(rows)))
    others = others.dictionary_encode(null_encoding="encode")
    values, contexts = texts.dictionary.to_pylist(), others.dictionary.to_pylist()
    codes = pc.add(pc.multiply(texts.indices.cast(pa.int64()), len(contexts)), others.indices)
    pairs = codes.dictionary_encode()
    places = (divmod(code, len(contexts)) for code in pairs.dictionary.to_pylist())
    results = pa.array([change(values[i], contexts[j]) for i, j in places], pa.string())
    return _replaced(rows, column, results.take(pairs.indices))


def _replaced(rows: pa.Table, column: str, values: pa.Array) -> pa.Table:
    return rows.set_column(rows.column_names.index(column), column, values)


def _as_text(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    texts = values.cast(pa.string())
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def _is_number(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return any(test(kind) for test in tests)


def _fault_in(reason: str) -> str:
    return next((fault for fault in _FAULTS if fault in reason), "other")
