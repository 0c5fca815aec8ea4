"""Charts with one labelled line for each subject."""

from collections.abc import Callable, Sequence
from typing import Any

import altair as alt
from markupsafe import Markup

from cgap.base.definitions import GAME_GRAIN
from cgap.base.sql import Row
from cgap.reports.charts.base import (
    FAINT,
    INK,
    ZERO_LINE,
    Chart,
    Drawing,
    Label,
    axis,
    by_group,
    chart_of,
    domain_of,
    mover_legend,
    text_of,
    to_svg,
)
from cgap.reports.pages import MOVERS, POINTS, group_name, mover, number

# For categories that are not movers: Paul Tol's muted colours, light and dark by turns.
CATEGORY_COLOURS = ("#332288", "#DDCC77", "#117733", "#BBBBBB", "#882255", "#44AA99")
# For bands of an ordered quantity, low to high.
ORDERED_COLOURS = ("#3b3b3b", "#d9f0a3", "#addd8e", "#78c679", "#31a354", "#006837")
_SHAPES = {"●": "circle", "■": "square", "▲": "triangle-up", "▼": "triangle-down"}
_ROW_HEIGHT, _LABEL_WIDTH, _PLOT_WIDTH = 19, 168, 175
_ROWS_PER_PANEL, _MOST_ROWS = 14, 90


def dots(
    label: Label,
    value: str,
    title: str,
    unit: str,
    *,
    series: Label | None = None,
    reference: str | None = None,
) -> Chart:
    """An estimate and its interval on each line. `series` puts several on a line, by shape."""

    def draw(rows: Sequence[Row]) -> Drawing:
        rows = [row for row in rows if row[value] is not None]
        if not rows:
            return Drawing()
        names = list(dict.fromkeys(text_of(row, series) for row in rows)) if series else [""]
        shapes = dict(zip(names, _SHAPES, strict=False))
        offsets = {name: 0.7 * ((n + 0.5) / len(names) - 0.5) for n, name in enumerate(names)}
        extent = (
            row.get(c) for row in rows for c in (value, "ci_low", "ci_high", reference or value)
        )
        scale = alt.Scale(domain=domain_of(extent), nice=False)
        panels, is_partial = _lines(rows, label)
        drawing = Drawing(legend=mover_legend(rows), is_partial=is_partial)
        drawing.legend += [
            (shape, FAINT, name.replace("_", " ")) for name, shape in shapes.items() if series
        ]
        if any(row.get("ci_low") is None for row in rows):
            drawing.legend.append(("○", FAINT, "too few for an interval"))
        if reference and any(row[reference] is not None for row in rows):
            drawing.legend.append(("◇", INK, "as printed in the paper"))
        for lines in panels:
            points = []
            for line in (line for line in lines if "row" in line):
                row = line["row"]
                name = text_of(row, series) if series else ""
                points.append({
                    "line": line["line"] + offsets[name],
                    "x": row[value], "low": row.get("ci_low"), "high": row.get("ci_high"),
                    "reference": row[reference] if reference else None,
                    "colour": MOVERS[mover(row)], "shape": _SHAPES[shapes[name]],
                    "fill": "white" if row.get("ci_low") is None else MOVERS[mover(row)],
                    "text": "" if series else number(row[value], unit),
                })  # fmt: skip
            base, colour = chart_of(points), alt.Color("colour:N", scale=None)
            x = alt.X("x:Q", scale=scale, axis=axis(title, unit, gridColor=ZERO_LINE))
            marks = [
                base.mark_point(opacity=1, size=34, strokeWidth=1.3).encode(
                    x=x,
                    stroke=alt.Stroke("colour:N", scale=None),
                    fill=alt.Fill("fill:N", scale=None),
                    shape=alt.Shape("shape:N", scale=None),
                ),
                chart_of(p for p in points if p["low"] is not None)
                .mark_rule(strokeWidth=2)
                .encode(x="low:Q", x2="high:Q", color=colour),
            ]
            if not series:
                values = base.mark_text(align="right", fontSize=11, color=FAINT)
                marks.append(values.encode(x=alt.value(_PLOT_WIDTH + 40), text="text:N"))
            if reference:
                marks.append(
                    chart_of(p for p in points if p["reference"] is not None)
                    .mark_point(shape="diamond", size=170, color=INK, strokeWidth=1, opacity=1)
                    .encode(x="reference:Q")
                )
            drawing.panels.append(_on_lines(lines, marks, _ROW_HEIGHT + 3 * (len(names) - 1)))
        return drawing

    return draw


def paired_dots(label: Label, title: str, **sides: tuple[str, str]) -> Chart:
    """Two estimates from each row. A side is a column and the prefix of its interval's columns."""
    chart = dots(label, "value", title, POINTS, series="side")
    return lambda rows: chart(
        [
            row
            | {"side": name.replace("_", " "), "value": row[column]}
            | {end: row[prefix + end] for end in ("ci_low", "ci_high")}
            for row in rows
            for name, (column, prefix) in sides.items()
        ]
    )


def stacks(
    label: Label,
    category: str,
    order: Sequence[str],
    value: str,
    title: str,
    unit: str,
    palette: Sequence[str] = CATEGORY_COLOURS,
) -> Chart:
    """One bar a line, in parts. Negative parts run left from zero."""
    colours = dict(zip(order, palette, strict=False))

    def draw(rows: Sequence[Row]) -> Drawing:
        panels, is_partial = _lines(sorted_within_groups(rows), label)
        all_parts = [_stacked(lines, value, lambda row: colours[row[category]]) for lines in panels]
        scale = alt.Scale(
            domain=domain_of(p["end"] for parts in all_parts for p in parts), nice=False
        )
        drawing = Drawing(
            legend=[("■", colour, name.replace("_", " ")) for name, colour in colours.items()],
            is_partial=is_partial,
        )
        for lines, parts in zip(panels, all_parts, strict=True):
            x = alt.X("start:Q", scale=scale, axis=axis(title, unit, gridColor=ZERO_LINE))
            bars = chart_of(parts).mark_rule(strokeWidth=13, strokeCap="butt")
            marks = [bars.encode(x=x, x2="end:Q", color=alt.Color("colour:N", scale=None))]
            drawing.panels.append(_on_lines(lines, marks, _ROW_HEIGHT))
        return drawing

    def sorted_within_groups(rows: Sequence[Row]) -> list[Row]:
        return [
            r
            for group in by_group(rows)
            for r in sorted(group, key=lambda r: order.index(r[category]))
        ]

    return draw


def _stacked(lines: Sequence[Row], value: str, colour_of: Callable[[Row], str]) -> list[Row]:
    reached: dict[tuple[float, bool], float] = {}
    parts = []
    for line in lines:
        if size := line.get("row", {}).get(value):
            side = (line["line"], size > 0)
            start = reached.get(side, 0.0)
            reached[side] = start + size
            parts.append(
                {
                    "line": line["line"],
                    "start": start,
                    "end": start + size,
                    "colour": colour_of(line["row"]),
                }
            )
    return parts


def _lines(rows: Sequence[Row], label: Label) -> tuple[list[list[Row]], bool]:
    """Give each label a line under its group's heading, and share the groups out over panels."""
    blocks, n_lines = [], 0
    for group in by_group(rows):
        labels = list(dict.fromkeys(text_of(row, label) for row in group))
        kept = labels[: min(_MOST_ROWS // 3, max(0, _MOST_ROWS - n_lines))]
        if kept:
            blocks.append((group, kept))
            n_lines += len(kept) + 1
    is_partial = sum(len(kept) for _, kept in blocks) < len(
        {(*map(r.get, GAME_GRAIN), text_of(r, label)) for r in rows}
    )
    panels: list[list[Row]] = [[]]
    height, line = max(_ROWS_PER_PANEL, n_lines / 2), 0.0
    for group, kept in blocks:
        if panels[-1] and len(panels) == 1 and line + len(kept) / 2 > height:
            panels.append([])
            line = 0
        if heading := text_of(group[0], group_name):
            panels[-1].append({"line": line + 0.3, "heading": heading})
            line += 1.3
        for name in kept:
            panels[-1].append({"line": line, "label": name})
            panels[-1] += [
                {"line": line, "row": row} for row in group if text_of(row, label) == name
            ]
            line += 1
    return panels, is_partial


def _on_lines(lines: list[Row], marks: Sequence[Any], pitch: float) -> Markup:
    last = max(line["line"] for line in lines)
    y = alt.Y(
        "line:Q", scale=alt.Scale(domain=[last + 0.6, -0.4], nice=False, zero=False), axis=None
    )
    labels = chart_of(line for line in lines if "label" in line).mark_text(
        align="right", limit=_LABEL_WIDTH - 8
    )
    headings = chart_of(line for line in lines if "heading" in line).mark_text(
        align="left", fontWeight="bold", limit=_LABEL_WIDTH + _PLOT_WIDTH
    )
    layers = [
        *marks,
        labels.encode(x=alt.value(-8), text="label:N"),
        headings.encode(x=alt.value(-_LABEL_WIDTH), text="heading:N"),
    ]
    chart = alt.layer(*(layer.encode(y=y) for layer in layers))
    padding = {"left": _LABEL_WIDTH + 2, "right": 42, "top": 4, "bottom": 40}
    size = {"width": _PLOT_WIDTH, "height": (last + 1) * pitch}
    return to_svg(chart.properties(**size, padding=padding, autosize="none"))
