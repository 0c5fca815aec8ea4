"""Take one move apart, or step through a whole game."""

from pathlib import Path

from cgap.analysis.opening import open_database
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, rows_of
from cgap.hanabi.game import Game
from cgap.hanabi.table import moves_by_order
from cgap.ingest.formats.hanab_live_links import link_to
from cgap.reports import viewer
from cgap.store.games import public_games
from cgap.store.lake import Lake


def explain(
    game: int | str,
    turn: int,
    *,
    dataset: str | None = None,
    out: StrPath | None = None,
    store: StrPath | None = None,
) -> str:
    """One move as text, and as a page too if `out` is given. `game` is a game_id or a source_id."""
    row, log = _find(str(game), dataset, store)
    if not 0 <= turn < row["n_turns"]:
        raise CgapError(f"game {game} has no turn {turn}: its turns are 0 to {row['n_turns'] - 1}")
    if out:
        write_text(Path(out), viewer.render_move(row, log, turn))
    return viewer.move_as_text(row, log, turn)


def view_game(
    game: int | str,
    *,
    dataset: str | None = None,
    out: StrPath | None = None,
    store: StrPath | None = None,
) -> tuple[Path, str | None]:
    """Write the game viewer, by default to out/game-ID.html. Returns it and the hanab.live link."""
    row, log = _find(str(game), dataset, store)
    link = link_to(log, list(moves_by_order(log)))
    path = Path(out or f"out/game-{row['game_id']}.html")
    with open_database(store) as connection:
        plays = rows_of(connection, query_text("game_timeline"), row["game_id"])
    return write_text(path, viewer.render_game(row, log, plays, link)), link


def _find(game: str, dataset: str | None, store: StrPath | None) -> tuple[Row, Game]:
    with open_database(store) as connection:
        rows = rows_of(connection, query_text("games_named"), game, dataset)
    if not rows:
        raise CgapError(
            f"no game{f' in {dataset}' if dataset else ''} has the game_id or source_id {game!r}. "
            'To list some: cgap sql "select dataset, game_id, source_id from games limit 10"'
        )
    if len(rows) > 1 and str(rows[0]["game_id"]) != game:
        found = ", ".join(f"{row['game_id']} in {row['dataset']}" for row in rows)
        raise CgapError(f"several games have the source_id {game!r}; give a game_id: {found}")
    row = rows[0]
    if not row["is_replayed"]:
        raise CgapError(
            f"game {game} is a published record, without its deck and hints. "
            "`cgap fetch paper` replaces such records by their games."
        )
    ((_, log),) = public_games(Lake(store_path(store)), [row["dataset"]], [row["fingerprint"]])
    return row | {"source_id": log.source_id, "file": log.file}, log
