"""The charts of results, as altair objects that a user can restyle."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from cgap.base.sql import Row
from cgap.reports.charts.base import FAINT, ZERO_LINE, axis, chart_of, domain_of
from cgap.reports.pages import MOVERS, PERCENT, mover

_ACCENT = MOVERS["agents with agents"]


def intervals(rows: Sequence[Row], labels: Sequence[str], value: str, title: str, unit: str) -> Any:
    """A line for each row, named by those of `labels` that tell the rows apart."""
    telling = [name for name in labels if len({str(row[name]) for row in rows}) > 1] or labels[-1:]
    points = [
        {
            "label": ", ".join("(missing)" if row[c] is None else str(row[c]) for c in telling),
            "value": row[value], "low": row["ci_low"], "high": row["ci_high"],
            "colour": MOVERS[mover(row)] if "setting" in row else _ACCENT,
        }
        for row in rows
    ]  # fmt: skip
    numbers = ("value", "low", "high")
    scale = alt.Scale(domain=domain_of(point[name] for point in points for name in numbers))
    base = chart_of(points).encode(
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=0)),
        color=alt.Color("colour:N", scale=None),
        tooltip=[
            "label:N",
            *(alt.Tooltip(f"{c}:Q", format=".4f") for c in ("value", "low", "high")),
        ],
    )
    x = alt.X("value:Q", scale=scale, axis=axis(title, unit, gridColor=ZERO_LINE))
    spread = base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q")
    return (base.mark_circle(opacity=1, size=50).encode(x=x) + spread).properties(width=360)


def power_curve(rows: Sequence[Row], title: str, wanted: float) -> Any:
    curve = chart_of(rows).encode(
        x=alt.X("n_people:Q", title="people in the study"),
        y=alt.Y(
            "power:Q", scale=alt.Scale(domain=[0, 1]), axis=axis("chance to detect it", PERCENT)
        ),
        tooltip=["n_people:Q", alt.Tooltip("power:Q", format=".0%")],
    )
    goal = chart_of([{"power": wanted}]).mark_rule(color=FAINT, strokeDash=[4, 3])
    layers = curve.mark_line(color=_ACCENT) + curve.mark_circle(color=_ACCENT, opacity=1)
    return (layers + goal.encode(y="power:Q")).properties(width=440, height=260, title=title)
