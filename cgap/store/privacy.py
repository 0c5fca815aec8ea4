"""What stands for a person in anything that leaves the store."""

import hmac
from collections.abc import Iterable
from functools import lru_cache

import duckdb

from cgap.store.catalog import query_text


@lru_cache(maxsize=1 << 16)
def alias_of(player: str, key: str) -> str:
    """A keyed hash: without the key, trying every account name does not reverse it."""
    return "person-" + hmac.digest(key.encode(), player.encode(), "sha256").hex()[:12]


def public_names(
    connection: duckdb.DuckDBPyConnection, players: Iterable[object], key: str
) -> list[str | None]:
    """A name that is not known to be an agent's is taken for a person's."""
    agents = {name for (name,) in connection.execute(query_text("agent_names")).fetchall()}
    names = (None if player is None else str(player) for player in players)
    return [name if name is None or name in agents else alias_of(name, key) for name in names]
