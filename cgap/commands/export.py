"""Take things out of the store, with people under their aliases."""

from collections.abc import Sequence

from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.words import listed
from cgap.exports.observations import export_observations
from cgap.exports.package import export_store
from cgap.exports.rows import export_game, export_rows
from cgap.store.privacy import ExportOptions


def export(
    name: str,
    out: StrPath,
    *,
    datasets: Sequence[str] = (),
    game: int | str | None = None,
    columns: Sequence[str] = (),
    source_ids: bool = False,
    on: Sequence[str] = (),
    store: StrPath | None = None,
) -> int:
    """Write `name` to `out`, and return the number of rows or games.

    name:       a table, a view, or "store" for a replication package in a folder or FILE.duckdb.
    game:       for "games", the game_id or source_id of just one, as hanab.live imports it.
    columns:    text columns to keep, though they might tell who an alias is.
    source_ids: keep the logs' own ids, which may hold names or lead to accounts.
    on:         what an added table's columns stand for, as in `player=participant`.
    """
    datasets, columns, on = map(listed, (datasets, columns, on))
    if game is not None and name.lower() != "games":
        raise CgapError("only `games` takes --game")
    if name.lower() == "observations":
        if columns or source_ids or on:
            raise CgapError("`observations` takes no --columns, --source-ids or --on")
        return export_observations(out, datasets, store)
    asked = ExportOptions(source_ids, columns, on)
    if game is not None:
        return export_game(game, out, datasets, asked, store)
    if name == "store":
        return export_store(out, datasets, asked, store)
    return export_rows(name, out, datasets, asked, store)
