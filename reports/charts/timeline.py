"""The viewer's chart."""

from collections.abc import Sequence

from markupsafe import Markup

from cgap.base.sql import Row
from cgap.reports.charts.base import INK, keyed, layer, position, to_svg
from cgap.reports.numbers import PERCENT


def timeline(plays: Sequence[Row], n_turns: int) -> Markup:
    """Each play's risk. The viewer's cursor relies on this exact width and padding."""
    points = [play | {"outcome": "failed" if play["is_loss"] else "succeeded"} for play in plays]
    x = position("turn", "turn", "", []) | {
        "scale": {"domain": [0, max(1, n_turns)], "nice": False}
    }
    shape = keyed("outcome", {"succeeded": "circle", "failed": "cross"}) | {"legend": None}
    style = {"filled": True, "opacity": 1, "color": INK, "angle": 45}
    dots = layer(
        points, "point", style, x=x, y=position("p_loss", "risk", PERCENT, [1]), shape=shape
    )
    padding = {"left": 50, "right": 10, "top": 8, "bottom": 38}
    return to_svg(dots | {"width": 340, "height": 100, "padding": padding, "autosize": "none"})
