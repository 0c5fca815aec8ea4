"""Charts with one square panel for each dataset."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from cgap.base.sql import Row
from cgap.reports.charts.base import (
    FAINT,
    INK,
    Chart,
    Drawing,
    axis,
    by_group,
    chart_of,
    mover_legend,
    text_of,
    to_svg,
)
from cgap.reports.pages import MOVERS, PERCENT, group_name, mover

MOST_PANELS = 8
_SQUARE = 250


def curves(x: str, y: str, titles: tuple[str, str], *, series: str | None = None) -> Chart:
    """A square for each group, with the diagonal. Without `series`, points and intervals too."""
    dashes: dict[str, Any] = {"—": [1, 0], "╌": [6, 3], "┄": [1.5, 2]}

    def draw(rows: Sequence[Row]) -> Drawing:
        groups = by_group(rows)
        names = sorted({row[series] for row in rows}) if series else [None]
        symbols = dict(zip(names, dashes, strict=False))
        drawing = Drawing(legend=mover_legend(rows), is_partial=len(groups) > MOST_PANELS)
        drawing.legend += [
            (symbol * 2, FAINT, str(name)) for name, symbol in symbols.items() if series
        ]
        scale = alt.Scale(domain=[0, 1])
        for group in groups[:MOST_PANELS]:
            points = [
                {
                    "x": row[x], "y": row[y], "low": row.get("ci_low"), "high": row.get("ci_high"),
                    "colour": MOVERS[mover(row)], "series": row[series] if series else "",
                }
                for row in group
            ]  # fmt: skip
            base = chart_of(points).encode(
                x=alt.X("x:Q", scale=scale, axis=axis(titles[0], PERCENT)),
                y=alt.Y("y:Q", scale=scale, axis=axis(titles[1], PERCENT)),
                color=alt.Color("colour:N", scale=None),
            )
            diagonal = chart_of([{"x": 0, "y": 0}, {"x": 1, "y": 1}]).mark_line(
                color=FAINT, strokeWidth=0.7
            )
            layers = [base.mark_line(strokeWidth=1.6), diagonal.encode(x="x:Q", y="y:Q")]
            if series:
                pattern = alt.Scale(domain=names, range=list(dashes.values()))
                layers[0] = layers[0].encode(strokeDash=alt.StrokeDash("series:N", scale=pattern))
            else:
                spread = base.transform_filter("isValid(datum.low)").mark_rule()
                layers += [
                    base.mark_circle(opacity=1, size=30),
                    spread.encode(y="low:Q", y2="high:Q"),
                ]
            square = alt.layer(*layers).properties(width=_SQUARE - 40, height=_SQUARE - 60)
            drawing.panels.append(to_svg(square.properties(title=text_of(group[0], group_name))))
        return drawing

    return draw


def matrices(*measures: tuple[str, str, str]) -> Chart:
    """Actors by partners, for each (column, title, unit). Groups with few pairings are left out."""

    def draw(rows: Sequence[Row]) -> Drawing:
        groups = [g for g in by_group(rows) if 1 < len({row["actor"] for row in g}) < len(g) - 1]
        fitting = [group for group in groups if len({row["actor"] for row in group}) <= 12]
        drawing = Drawing(is_partial=len(fitting) < len(groups) or len(groups) > MOST_PANELS // 2)
        for group in fitting[: MOST_PANELS // 2]:
            for column, title, unit in measures:
                cells = [
                    {
                        "actor": text_of(row, "actor"), "partner": text_of(row, "partner"),
                        "value": row[column],
                        "text": f"{row[column] * (100 if unit else 1):.{0 if unit else 1}f}",
                    }
                    for row in group
                    if row[column] is not None
                ]  # fmt: skip
                top = max((cell["value"] for cell in cells), default=0) or 1
                base = chart_of(cells).encode(
                    x=alt.X(
                        "partner:N", axis=alt.Axis(title="partner", labelAngle=-40, labelLimit=90)
                    ),
                    y=alt.Y("actor:N", axis=alt.Axis(title="actor", labelLimit=90)),
                )
                shade = alt.Scale(domain=[0, top], range=["#f3f8fb", MOVERS["agents with agents"]])
                ink = (
                    alt.when(alt.datum.value > 0.65 * top)
                    .then(alt.value("white"))
                    .otherwise(alt.value(INK))
                )
                chart = base.mark_rect(stroke="white").encode(
                    color=alt.Color("value:Q", scale=shade)
                )
                chart += base.mark_text(fontSize=11).encode(text="text:N", color=ink)
                heading = f"{text_of(group[0], group_name)}: {title}"
                drawing.panels.append(
                    to_svg(chart.properties(width=_SQUARE, height=_SQUARE - 60, title=heading))
                )
        return drawing

    return draw
