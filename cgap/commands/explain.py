"""Explain one move, or step through a whole game."""

from pathlib import Path

from cgap.analysis.conventions.moves import rules_of_moves
from cgap.analysis.opening import open_database
from cgap.analysis.selection.relations import find_game
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import rows_of
from cgap.base.words import listed
from cgap.ingest.remote.hanab_live_site import replay_url
from cgap.reports import viewer
from cgap.store.games import public_games
from cgap.store.lake import Lake


def explain(
    game: int | str,
    turn: int,
    *,
    dataset: str | None = None,
    names: bool = False,
    out: StrPath | None = None,
    store: StrPath | None = None,
) -> str:
    """Explain one move as text, and also write it as a page if `out` is given.

    `game` is a game_id, a public_id or a source_id, and `turn` counts from 0. People are shown as
    "Player 1" and so on, unless `names` is true.
    """
    shown = _find(str(game), dataset, names, store)
    if not 0 <= turn < (n_turns := shown.row["n_turns"]):
        turns = f"its turns are 0 to {n_turns - 1}" if n_turns else "it has no moves"
        raise CgapError(f"game {game} has no turn {turn}: {turns}")
    if out:
        write_text(Path(out), viewer.render_move(shown, turn))
    return viewer.move_as_text(shown, turn)


def view_game(
    game: int | str,
    *,
    dataset: str | None = None,
    names: bool = False,
    out: StrPath | None = None,
    store: StrPath | None = None,
) -> tuple[Path, str | None]:
    """Write a page that steps through a game, by default to out/game-ID.html.

    Returns the page's path, and for a fetched game a link to its replay on hanab.live. The replay
    names the players, so the link is None unless `names` is true or `game` is the site's own id.
    """
    shown = _find(str(game), dataset, names, store)
    may_name = names or str(game) == shown.row["source_id"]
    link = replay_url(shown.row["file"]) if may_name else None
    path = Path(out or f"out/game-{shown.row['public_id']}.html")
    return write_text(path, viewer.render_game(shown, link)), link


def _find(game: str, dataset: str | None, names: bool, store: StrPath | None) -> viewer.ShownGame:
    with open_database(store) as connection:
        row = find_game(connection, game, listed(dataset))
        if not row["is_replayed"]:
            raise CgapError(
                f"game {game} is a published record, without its deck and hints. "
                "`cgap fetch paper` replaces such records by their games."
            )
        seats = rows_of(connection, query_text("seat_names"), row["game_id"]) if names else []
        lake = Lake(store_path(store))
        rules = rules_of_moves(connection, lake, row)
    ((_, log),) = public_games(lake, [row["dataset"]], [row["fingerprint"]])
    # A source id may hold a name, and a game_id would confirm a guess at one.
    called = game if names or row["setting"] == "ai-ai" else str(row["public_id"])
    return viewer.ShownGame(log, row, called, [seat["player"] for seat in seats], rules)
