"""What may leave the store."""

from collections.abc import Iterable

import duckdb

from cgap.base.definitions import query_text
from cgap.derive.aliases import alias_of


def public_names(
    connection: duckdb.DuckDBPyConnection, players: Iterable[object], key: str
) -> list[str | None]:
    """A name that is not known to be an agent's is taken for a person's."""
    agents = {name for (name,) in connection.execute(query_text("agent_names")).fetchall()}
    names = (None if player is None else str(player) for player in players)
    return [name if name is None or name in agents else alias_of(name, key) for name in names]
