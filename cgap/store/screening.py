"""Keep the bot screen's verdicts on a dataset."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from cgap.base.definitions import query_text
from cgap.base.sql import quote
from cgap.store.database import scan
from cgap.store.derived import DerivedFile, new_path
from cgap.store.scope import scoped, shadowed

VERDICTS = "earlier_verdicts"
# Kinds of shard that may remove a seat which shows nothing itself.
EVIDENCE = ("histories", VERDICTS)


def has_suspects(
    connection: duckdb.DuckDBPyConnection, dataset: str, seat_files: Sequence[str]
) -> bool:
    """Whether the screen may remove one of these seats. Much quicker than the screen itself."""
    if not seat_files:
        return False
    shadows = {"new_seats": f"from {scan(seat_files)}", "seats": query_text("kinds_of_seat")}
    with shadowed(connection, shadows):
        query = f"from bot_screen where dataset = {quote(dataset)} limit 1"
        return bool(connection.execute(query).fetchall())


def screen(
    connection: duckdb.DuckDBPyConnection, dataset: str, scratch: Path
) -> DerivedFile | None:
    path = new_path(scratch, "screened_seats")
    with scoped(connection, [dataset]):
        ((n_rows,),) = connection.execute(
            "copy (select dataset, game_id, seat::integer as seat, step from bot_screen "
            f"order by all) to {quote(str(path))}"
        ).fetchall()
    return DerivedFile.of(path) if n_rows else None
