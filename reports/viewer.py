"""One move, or a whole game, drawn as cards."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from cgap.base.sql import Row
from cgap.hanabi.game import Game
from cgap.hanabi.story import scenes_of, suit_names
from cgap.reports.pages import environment, render


def _table_context(game: Game) -> Row:
    names = [f"{name} (seat {n})" if name else f"seat {n}" for n, name in enumerate(game.players)]
    return {"suits": suit_names(game), "names": names}


def render_scene(game: Game, turn: int) -> Markup:
    """One move, as a part of another page."""
    context = move_context(game, turn)
    parts: Any = environment().get_template("scene.html").module
    return Markup(parts.scene(context["scene"], context["names"], context["suits"]))


def move_context(game: Game, turn: int) -> Row:
    return _table_context(game) | {"scene": scenes_of(game, turn)[0]}


def move_as_text(row: Row, game: Game, turn: int) -> str:
    return render("move.txt", game=row, **move_context(game, turn))


def render_move(row: Row, game: Game, turn: int) -> str:
    return render("move.html", game=row, **move_context(game, turn))


def render_game(row: Row, game: Game, plays: Sequence[Row], link: str | None) -> str:
    from cgap.reports.charts.timeline import timeline  # Text needs no chart library.

    return render(
        "game.html",
        game=row,
        scenes=scenes_of(game),
        timeline=timeline(plays, row["n_turns"]) if plays else None,
        link=link,
        **_table_context(game),
    )
