"""The templates of the server's pages, which may use the viewer's too."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from cgap.hanabi.numbering import STANDARD
from cgap.hanabi.variants import RANKS
from cgap.reports import pages
from cgap.reports.suit_styles import suit_style
from cgap.reports.viewer import Legend

_SUITS = [suit_style(suit.name, place) for place, suit in enumerate(STANDARD.suits)]


@cache
def environment() -> jinja2.Environment:
    """`table.html` has macros for other pages: `rules(n_players)` and `table(view, legend)`."""
    shared = pages.environment()
    assert shared.loader
    own = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    templates = shared.overlay(loader=jinja2.ChoiceLoader([own, shared.loader]), auto_reload=False)
    templates.globals = shared.globals | {
        "standard": legend_for(),
        "cached": _cached,
        "each_cached": _each_cached,
    }
    templates.filters = shared.filters | {"tuple": tuple}
    return templates


@lru_cache(maxsize=1 << 16)
def _cached(macro: Callable[..., Markup], *arguments: Hashable) -> Markup:
    return macro(*arguments)


def _each_cached(
    macro: Callable[..., Markup], items: Iterable[Hashable], *rest: Hashable
) -> Markup:
    return Markup("".join([_cached(macro, item, *rest) for item in items]))


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(**context)


def legend_for(names: Sequence[str] = ()) -> Legend:
    return Legend(list(names), list(names), _SUITS, {rank: str(rank) for rank in RANKS})


def neutral_names(n_players: int) -> list[str]:
    """For the agents of a game, in the order in which they move after the person."""
    return ["Partner"] if n_players == 2 else [f"Partner {c}" for c in "ABCD"[: n_players - 1]]
