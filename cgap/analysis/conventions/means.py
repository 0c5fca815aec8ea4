"""Rates under a rule, with intervals over the store's independent units."""

from collections.abc import Hashable

import duckdb
import numpy as np
import pyarrow as pa

from cgap.base.definitions import query_text
from cgap.base.sql import Row, rows_of

Estimates = dict[Hashable, Row]


class Means:
    """Means of values that belong to games, gathered so that one query gives all intervals."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._sums: list[pa.Table] = []

    def add(self, key: Hashable, game_ids: np.ndarray, values: np.ndarray, sign: int = 1) -> None:
        """With a `sign` of -1, this mean is subtracted from the one with the same key."""
        games, game_of = np.unique(game_ids, return_inverse=True)
        sums = {
            "test": np.full(len(games), self._numbers.setdefault(key, len(self._numbers))),
            "direction": np.full(len(games), sign),
            "game_id": games,
            "total": np.bincount(game_of, values).astype(float),
            "size": np.bincount(game_of),
        }
        self._sums.append(pa.table(sums))

    def estimates(self, connection: duckdb.DuckDBPyConnection) -> Estimates:
        """A key with no values has no row."""
        if not self._sums:
            return {}
        connection.register("cgap_rule_sums", pa.concat_tables(self._sums))
        keys = list(self._numbers)
        return {keys[r["test"]]: r for r in rows_of(connection, query_text("convention_tests"))}


def rates(literal: np.ndarray, is_true: np.ndarray, excess: Row | None) -> Row:
    """The interval is computed for `actual` minus `literal`, then shifted around `actual`."""
    if excess is None:
        return {"n": 0, **dict.fromkeys(("literal", "actual", "ci_low", "ci_high"))}
    stated = float(literal.mean())
    ends = {
        end: None if excess[end] is None else min(1.0, max(0.0, stated + excess[end]))
        for end in ("ci_low", "ci_high")
    }
    return {"n": len(literal), "literal": stated, "actual": float(is_true.mean()), **ends}
