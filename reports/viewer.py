"""One move, or a whole game, drawn as cards."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from cgap.base.sql import Row
from cgap.hanabi.game import AGENT, Game
from cgap.hanabi.scenes import rank_names, scenes_of, suit_names
from cgap.ingest.formats.hanab_live_decks import unlisted_cards
from cgap.ingest.formats.hanab_live_export import for_the_site
from cgap.ingest.formats.hanab_live_replays import why_site_stops
from cgap.reports.pages import environment, render
from cgap.reports.suit_styles import SuitStyle, suit_style

_N_RISKIEST = 5
# A longer name stands once, above its hand, and sentences say "Player 1".
SHORT_NAME = 16


@dataclass(frozen=True)
class ShownGame:
    """A game that the user asked for."""

    game: Game
    # Its row of `games`, whose game_id, source_id and file must not reach a page.
    row: Row
    # What the page calls it.
    id: str
    # By seat, if the user asked for them.
    real_names: Sequence[str | None]
    # By turn, the convention of its player's that a move fits.
    rules: Mapping[int, str]


@dataclass(frozen=True)
class OnSite:
    """How a game can be seen on hanab.live. No link holds a game: the site decides who sees one."""

    # To the site's own copy.
    link: str | None
    # To paste. One of the two is None.
    json: str | None
    why_no_json: str | None
    has_added_cards: bool


@dataclass(frozen=True)
class Legend:
    """What a game's seats and cards are called, and how they look."""

    # By seat: in a sentence, and above the hand.
    names: list[str]
    titles: list[str]
    suits: list[SuitStyle]
    ranks: dict[int, str]


def legend_of(game: Game, real_names: Sequence[str | None] = ()) -> Legend:
    seats = [f"Player {seat + 1}" for seat in range(len(game.players))]
    kinds = zip(game.players, game.kinds or (), strict=True)
    known = real_names or [name if kind == AGENT else None for name, kind in kinds]
    short = [name for name in real_names if name and len(name) <= SHORT_NAME]
    return Legend(
        names=short if len(set(short) - set(seats)) == len(seats) else seats,
        titles=[f"{s} ({name})" if name else s for s, name in zip(seats, known, strict=True)],
        suits=[suit_style(suit, place) for place, suit in enumerate(suit_names(game))],
        ranks=rank_names(game),
    )


def render_scene(game: Game, turn: int) -> Markup:
    """One move, as a part of another page."""
    parts: Any = environment().get_template("scene.html").module
    return Markup(parts.scene(scenes_of(game, turn)[0], legend_of(game)))


def move_as_text(shown: ShownGame, turn: int) -> str:
    return _render("move.txt", shown, scene=scenes_of(shown.game, turn)[0])


def render_move(shown: ShownGame, turn: int) -> str:
    return _render("move.html", shown, scene=scenes_of(shown.game, turn)[0])


def render_game(shown: ShownGame, link: str | None = None, lead: Markup | None = None) -> str:
    """`link` is to the game on hanab.live, and `lead` stands at the top of the page."""
    from cgap.reports.charts import timeline  # Text needs no chart library.

    scenes = scenes_of(shown.game)
    plays = [
        {"turn": scene.turn, "p_loss": float(scene.judgement.risk), "is_loss": scene.is_strike}
        for scene in scenes
        if scene.action == "play" and scene.judgement
    ]
    by_risk = sorted(plays, key=lambda play: -play["p_loss"])[:_N_RISKIEST]
    return _render(
        "game.html",
        shown,
        scenes=scenes,
        timeline=timeline.timeline(plays, len(scenes) - 1) if plays else None,
        plot=timeline.PLOT,
        riskiest=[scenes[int(play["turn"])] for play in by_risk if play["p_loss"]],
        on_site=_on_site(shown, link),
        lead=lead,
    )


def _on_site(shown: ShownGame, link: str | None) -> OnSite:
    game, seats = shown.game, legend_of(shown.game, shown.real_names).names
    why_not = why_site_stops(game)
    return OnSite(
        link=link,
        json=None if why_not else json.dumps(for_the_site(game, seats), separators=(",", ":")),
        why_no_json=why_not,
        has_added_cards=bool(unlisted_cards(game)),
    )


def _render(template: str, shown: ShownGame, **context: Any) -> str:
    legend = legend_of(shown.game, shown.real_names)
    return render(
        template, game=shown.row, id=shown.id, legend=legend, rules=shown.rules, **context
    )
