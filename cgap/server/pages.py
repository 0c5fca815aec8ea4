"""The templates of the server's pages, which may use the viewer's too."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from cgap.hanabi.numbering import STANDARD
from cgap.hanabi.variants import RANKS
from cgap.reports import pages
from cgap.reports.suit_styles import suit_style
from cgap.reports.viewer import Legend


@cache
def environment() -> jinja2.Environment:
    """`table.html` has macros for other pages: `rules(n_players)` and `table(view, legend)`."""
    shared = pages.environment()
    assert shared.loader
    own = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    templates = shared.overlay(loader=jinja2.ChoiceLoader([own, shared.loader]), auto_reload=False)
    templates.globals = shared.globals | {"standard": legend_for()}
    return templates


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(**context)


def legend_for(names: Sequence[str] = ()) -> Legend:
    suits = [suit_style(suit.name, place) for place, suit in enumerate(STANDARD.suits)]
    return Legend(list(names), list(names), suits, {rank: str(rank) for rank in RANKS})


def neutral_names(n_players: int) -> list[str]:
    """For the agents of a game, in the order in which they move after the person."""
    return ["Partner"] if n_players == 2 else [f"Partner {c}" for c in "ABCD"[: n_players - 1]]
