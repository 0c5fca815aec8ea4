"""The small charts of the card and the viewer."""

from collections.abc import Sequence

import altair as alt
from markupsafe import Markup

from cgap.base.sql import Row
from cgap.reports.charts.base import FAINT, INK, ZERO_LINE, axis, chart_of, domain_of, to_svg
from cgap.reports.pages import MOVERS, POINTS, mover


def strip(own: Row, others: Sequence[Row], unit: str) -> Markup:
    """One estimate with its interval, above a mark for each reference value."""
    if own["estimate"] is None:
        return Markup()
    shapes = {"human-human": "triangle-up", "human-ai": "triangle-down"}
    marks = [
        {
            "x": row["estimate"],
            "colour": MOVERS[mover(row)],
            "shape": shapes.get(row["setting"], "M-.15-1.2H.15V1.2H-.15Z"),
        }
        for row in others
        if row["estimate"] is not None
    ]
    ours = {"x": own["estimate"], "low": own["ci_low"], "high": own["ci_high"]}
    scale = alt.Scale(
        domain=domain_of([*ours.values(), *(mark["x"] for mark in marks)]), nice=False
    )
    x = alt.X("x:Q", scale=scale, axis=axis("", unit, gridColor=ZERO_LINE))
    top = chart_of([ours]).encode(y=alt.value(8))
    layers = [
        top.mark_point(shape="diamond", filled=True, color=INK, opacity=1, size=90).encode(x=x),
        top.transform_filter("isValid(datum.low)")
        .mark_rule(strokeWidth=2, color=INK)
        .encode(x="low:Q", x2="high:Q"),
        chart_of(marks)
        .mark_point(filled=True, opacity=0.9, size=80)
        .encode(
            x="x:Q",
            y=alt.value(24),
            color=alt.Color("colour:N", scale=None),
            shape=alt.Shape("shape:N", scale=None),
        ),
    ]
    padding = {"left": 14, "right": 14, "top": 2, "bottom": 18}
    return to_svg(
        alt.layer(*layers).properties(width=230, height=32, padding=padding, autosize="none")
    )


def timeline(plays: Sequence[Row], n_turns: int) -> Markup:
    """The running gap of one game. The viewer's cursor relies on this exact width and padding."""
    x = alt.X(
        "turn:Q",
        scale=alt.Scale(domain=[0, max(1, n_turns)], nice=False),
        axis=alt.Axis(title="turn", grid=False, tickMinStep=1),
    )
    scale = alt.Scale(domain=domain_of(play["gap"] for play in plays))
    y = alt.Y(
        "gap:Q", scale=scale, axis=axis("gap so far", POINTS, gridColor=ZERO_LINE, tickCount=4)
    )
    base = chart_of(plays).encode(x=x, y=y)
    shape = alt.Shape("is_loss:N", scale=alt.Scale(domain=[False, True], range=["circle", "cross"]))
    size = alt.Size("is_loss:N", scale=alt.Scale(domain=[False, True], range=[22, 110]))
    chart = base.mark_line(interpolate="step-after", color=FAINT, strokeWidth=1.2)
    chart += base.mark_point(filled=True, opacity=1, color=INK, angle=45).encode(
        shape=shape, size=size
    )
    padding = {"left": 50, "right": 10, "top": 8, "bottom": 38}
    return to_svg(chart.properties(width=340, height=100, padding=padding, autosize="none"))
