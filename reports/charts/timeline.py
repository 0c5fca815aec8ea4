"""The viewer's chart."""

from collections.abc import Sequence

from markupsafe import Markup

from cgap.base.sql import Row
from cgap.reports.charts.base import INK, NARROW, keyed, layer, position, to_svg
from cgap.reports.numbers import PERCENT, number

_PADDING = {"left": 52, "right": 10, "top": 8, "bottom": 34}
_PLOT_WIDTH = NARROW - _PADDING["left"] - _PADDING["right"]
# The plot's left edge and width, as shares of the chart's, for the page's cursor.
PLOT = {"left": _PADDING["left"] / NARROW, "width": _PLOT_WIDTH / NARROW}
_CROSS = "M-1-.6L-.6-1 0-.4.6-1 1-.6.4 0 1 .6.6 1 0 .4-.6 1-1 .6-.4 0Z"


def timeline(plays: Sequence[Row], n_turns: int) -> Markup:
    """Each play's risk, by turn."""
    points = [
        play
        | {
            "outcome": (outcome := "failed" if play["is_loss"] else "succeeded"),
            "about": f"Turn {play['turn']}: risk {number(play['p_loss'], PERCENT)}, {outcome}",
        }
        for play in plays
    ]
    x = position("turn", "turn", "", []) | {"scale": {"domain": [0, n_turns], "nice": False}}
    x["axis"] |= {"tickMinStep": 1, "grid": False}
    unlisted = {"legend": None}
    dots = layer(
        points,
        "point",
        {"filled": True, "opacity": 1},
        x=x,
        y=position("p_loss", "risk", PERCENT, [1]),
        shape=keyed("outcome", {"succeeded": "circle", "failed": _CROSS}) | unlisted,
        color=keyed("outcome", {"succeeded": INK, "failed": "#b3151d"}) | unlisted,
        size=keyed("outcome", {"succeeded": 30, "failed": 110}) | unlisted,
        description="about",
    )
    size = {"width": NARROW, "height": 140, "padding": _PADDING}
    return to_svg(dots | size | {"autosize": {"type": "none", "contains": "padding"}})
