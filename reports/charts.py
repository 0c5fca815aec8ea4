"""The report's kinds of chart. Each turns rows into panels narrow enough for a phone."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import altair as alt
import vl_convert
from markupsafe import Markup

from cgap.reports.pages import MOVERS, PERCENT, POINTS, group_name, mover
from cgap.store.database import GRAIN, Row

INK, FAINT, GRID = "#1f2328", "#59636e", "#e6e8eb"
# For categories that are not movers: Paul Tol's muted colours, light and dark by turns.
CATEGORY_COLOURS = ("#332288", "#DDCC77", "#117733", "#BBBBBB", "#882255", "#44AA99")
MOST_PANELS = 8
_SHAPES = {"●": "circle", "■": "square", "▲": "triangle-up", "▼": "triangle-down"}
_ROW_HEIGHT, _LABEL_WIDTH, _PLOT_WIDTH, _SQUARE = 19, 150, 190, 250
_ROWS_PER_PANEL, _MOST_ROWS = 14, 90
_CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal", "tickCount": 5,
        "labelColor": FAINT, "titleColor": FAINT, "gridColor": GRID, "domain": False,
        "ticks": False, "labelPadding": 5,
    },
    "title": {"fontSize": 12, "anchor": "start", "color": INK, "limit": 300},
    "text": {"fontSize": 12, "color": INK},
    "legend": {"disable": True},
    "aria": False,
}  # fmt: skip

# Checking each object against Vega-Lite's schema takes longer than drawing it.
alt.utils.schemapi.disable_debug_mode()


@dataclass
class Drawing:
    panels: list[Markup] = field(default_factory=list)
    # A symbol, its colour, and its meaning.
    legend: list[tuple[str, str, str]] = field(default_factory=list)
    is_partial: bool = False


Chart = Callable[[Sequence[Row]], Drawing]
Label = Callable[[Row], object] | str


def to_svg(chart: Any) -> Markup:
    spec = chart.to_dict(validate=False) | {"config": _CONFIG}
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    # Vega escapes the text that it draws. Long decimals and unused hooks only take room.
    svg = re.sub(r"<[^>]*>", lambda tag: _TRIMMED.sub(r"\1", tag[0]), svg)
    return Markup(svg)


_TRIMMED = re.compile(r'(\.\d\d)\d+| (?:class|role|aria-\w+|pointer-events)="[^"]*"')


def _data(rows: Iterable[Row]) -> Any:
    return alt.Chart({"values": list(rows)})


def _text(row: Row, label: Label) -> str:
    text = str(label(row) if callable(label) else row[label])
    return re.sub(r"[\x00-\x1f]", " ", text)


def _axis(title: str, unit: str, **more: Any) -> Any:
    hundredfold = "format(datum.value * 100, '~g')"
    labels = {POINTS: hundredfold, PERCENT: f"{hundredfold} + '%'"}.get(unit, "datum.label")
    return alt.Axis(title=f"{title} (pp)" if title and unit == POINTS else title, labelExpr=labels, **more)


def _grouped(rows: Sequence[Row], *more: str) -> list[list[Row]]:
    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row.get(name) for name in (*GRAIN, *more)), []).append(row)
    return list(groups.values())


def _mover_legend(rows: Sequence[Row]) -> list[tuple[str, str, str]]:
    present = {mover(row) for row in rows if "setting" in row}
    return [("●", colour, name) for name, colour in MOVERS.items() if name in present]


def _domain(values: Iterable[float | None]) -> list[float]:
    known = [0.0, *(value for value in values if value is not None)]
    margin = (max(known) - min(known)) * 0.04 or 0.01
    return [min(known) - margin * (min(known) < 0), max(known) + margin]


def _ladder(rows: Sequence[Row], label: Label) -> tuple[list[list[Row]], bool]:
    """Give each label a line under its group's heading, and share the groups out over panels."""
    blocks, n_lines = [], 0
    for group in _grouped(rows):
        labels = list(dict.fromkeys(_text(row, label) for row in group))
        kept = labels[: min(_MOST_ROWS // 3, max(0, _MOST_ROWS - n_lines))]
        if kept:
            blocks.append((group, kept))
            n_lines += len(kept) + 1
    is_partial = sum(len(kept) for _, kept in blocks) < len({(*map(r.get, GRAIN), _text(r, label)) for r in rows})
    panels: list[list[Row]] = [[]]
    height, line = max(_ROWS_PER_PANEL, n_lines / 2), 0.0
    for group, kept in blocks:
        if panels[-1] and len(panels) == 1 and line + len(kept) / 2 > height:
            panels.append([])
            line = 0
        if heading := _text(group[0], group_name):
            panels[-1].append({"line": line + 0.3, "heading": heading})
            line += 1.3
        for name in kept:
            panels[-1].append({"line": line, "label": name})
            panels[-1] += [{"line": line, "row": row} for row in group if _text(row, label) == name]
            line += 1
    return panels, is_partial


def _on_lines(lines: list[Row], marks: Sequence[Any], pitch: float) -> Markup:
    last = max(line["line"] for line in lines)
    y = alt.Y("line:Q", scale=alt.Scale(domain=[last + 0.6, -0.4], nice=False, zero=False), axis=None)
    labels = _data(line for line in lines if "label" in line).mark_text(align="right", limit=_LABEL_WIDTH - 8)
    headings = _data(line for line in lines if "heading" in line).mark_text(
        align="left", fontWeight="bold", limit=_LABEL_WIDTH + _PLOT_WIDTH
    )
    layers = [
        *marks,
        labels.encode(x=alt.value(-8), text="label:N"),
        headings.encode(x=alt.value(-_LABEL_WIDTH), text="heading:N"),
    ]
    chart = alt.layer(*(layer.encode(y=y) for layer in layers))
    padding = {"left": _LABEL_WIDTH + 2, "right": 14, "top": 4, "bottom": 40}
    size = {"width": _PLOT_WIDTH, "height": (last + 1) * pitch}
    return to_svg(chart.properties(**size, padding=padding, autosize="none"))


def dots(
    label: Label, value: str, title: str, unit: str, *, series: str | None = None, reference: str | None = None
) -> Chart:
    """An estimate and its interval on each line. `series` puts several on a line, by shape."""

    def draw(rows: Sequence[Row]) -> Drawing:
        rows = [row for row in rows if row[value] is not None]
        if not rows:
            return Drawing()
        names = list(dict.fromkeys(row[series] for row in rows)) if series else [None]
        shapes = dict(zip(names, _SHAPES, strict=False))
        extent = (row.get(c) for row in rows for c in (value, "ci_low", "ci_high", reference or value))
        scale = alt.Scale(domain=_domain(extent), nice=False)
        panels, is_partial = _ladder(rows, label)
        drawing = Drawing(legend=_mover_legend(rows), is_partial=is_partial)
        drawing.legend += [(shape, FAINT, str(name)) for name, shape in shapes.items() if series]
        if reference and any(row[reference] is not None for row in rows):
            drawing.legend.append(("◇", INK, "as printed in the paper"))
        for lines in panels:
            points = []
            for line in (line for line in lines if "row" in line):
                row = line["row"]
                name = row[series] if series else None
                points.append({
                    "line": line["line"] + (names.index(name) - (len(names) - 1) / 2) * 0.7 / len(names),
                    "x": row[value], "low": row.get("ci_low"), "high": row.get("ci_high"),
                    "reference": row[reference] if reference else None,
                    "colour": row.get("colour") or MOVERS[mover(row)], "shape": _SHAPES[shapes[name]],
                })  # fmt: skip
            base, colour = _data(points), alt.Color("colour:N", scale=None)
            x = alt.X("x:Q", scale=scale, axis=_axis(title, unit, gridColor=_ZERO_LINE))
            marks = [
                base.mark_point(filled=True, opacity=1, size=48).encode(
                    x=x, color=colour, shape=alt.Shape("shape:N", scale=None)
                ),
                _data(p for p in points if p["low"] is not None)
                .mark_rule(strokeWidth=2)
                .encode(x="low:Q", x2="high:Q", color=colour),
            ]
            if reference:
                marks.append(
                    _data(p for p in points if p["reference"] is not None)
                    .mark_point(shape="diamond", size=170, color=INK, strokeWidth=1, opacity=1)
                    .encode(x="reference:Q")
                )
            drawing.panels.append(_on_lines(lines, marks, _ROW_HEIGHT + 4 * (len(names) - 1)))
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


def strip(own: Row, others: Sequence[Row], unit: str) -> Markup:
    """One estimate with its interval, above a mark for each reference value."""
    if own["estimate"] is None:
        return Markup()
    shapes = {"human-human": "triangle-up", "human-ai": "triangle-down"}
    marks = [
        {"x": row["estimate"], "colour": MOVERS[mover(row)], "shape": shapes.get(row["setting"], "M-.15-1.2H.15V1.2H-.15Z")}
        for row in others
        if row["estimate"] is not None
    ]
    ours = {"x": own["estimate"], "low": own["ci_low"], "high": own["ci_high"]}
    scale = alt.Scale(domain=_domain([*ours.values(), *(mark["x"] for mark in marks)]), nice=False)
    x = alt.X("x:Q", scale=scale, axis=_axis("", unit, gridColor=_ZERO_LINE))
    top = _data([ours]).encode(y=alt.value(8))
    layers = [
        top.mark_point(shape="diamond", filled=True, color=INK, opacity=1, size=90).encode(x=x),
        top.transform_filter("isValid(datum.low)").mark_rule(strokeWidth=2, color=INK).encode(x="low:Q", x2="high:Q"),
        _data(marks).mark_point(filled=True, opacity=0.9, size=80).encode(
            x="x:Q", y=alt.value(24), color=alt.Color("colour:N", scale=None), shape=alt.Shape("shape:N", scale=None)
        ),
    ]
    padding = {"left": 14, "right": 14, "top": 2, "bottom": 18}
    return to_svg(alt.layer(*layers).properties(width=230, height=32, padding=padding, autosize="none"))


_ZERO_LINE: Any = {"condition": {"test": "datum.value === 0", "value": FAINT}, "value": GRID}


def stacks(label: Label, category: str, order: Sequence[str], value: str, title: str, unit: str) -> Chart:
    """One bar a line, in parts. Negative parts run left from zero."""
    colours = dict(zip(order, CATEGORY_COLOURS, strict=False))

    def draw(rows: Sequence[Row]) -> Drawing:
        panels, is_partial = _ladder(sorted_within_groups(rows), label)
        all_parts = [_stacked(lines, value, lambda row: colours[row[category]]) for lines in panels]
        scale = alt.Scale(domain=_domain(p["end"] for parts in all_parts for p in parts), nice=False)
        drawing = Drawing(
            legend=[("■", colour, name.replace("_", " ")) for name, colour in colours.items()],
            is_partial=is_partial,
        )
        for lines, parts in zip(panels, all_parts, strict=True):
            x = alt.X("start:Q", scale=scale, axis=_axis(title, unit, gridColor=_ZERO_LINE))
            bars = _data(parts).mark_rule(strokeWidth=13, strokeCap="butt")
            marks = [bars.encode(x=x, x2="end:Q", color=alt.Color("colour:N", scale=None))]
            drawing.panels.append(_on_lines(lines, marks, _ROW_HEIGHT))
        return drawing

    def sorted_within_groups(rows: Sequence[Row]) -> list[Row]:
        return [r for group in _grouped(rows) for r in sorted(group, key=lambda r: order.index(r[category]))]

    return draw


def _stacked(lines: Sequence[Row], value: str, colour_of: Callable[[Row], str]) -> list[Row]:
    reached: dict[tuple[float, bool], float] = {}
    parts = []
    for line in lines:
        if size := line.get("row", {}).get(value):
            side = (line["line"], size > 0)
            start = reached.get(side, 0.0)
            reached[side] = start + size
            parts.append({"line": line["line"], "start": start, "end": start + size, "colour": colour_of(line["row"])})
    return parts


def curves(x: str, y: str, titles: tuple[str, str], *, series: str | None = None) -> Chart:
    """A square for each group, with the diagonal. Without `series`, points and intervals too."""
    dashes = {"—": [1, 0], "╌": [6, 3], "┄": [1.5, 2]}

    def draw(rows: Sequence[Row]) -> Drawing:
        groups = _grouped(rows)
        names = sorted({row[series] for row in rows}) if series else [None]
        symbols = dict(zip(names, dashes, strict=False))
        drawing = Drawing(legend=_mover_legend(rows), is_partial=len(groups) > MOST_PANELS)
        drawing.legend += [(symbol * 2, FAINT, str(name)) for name, symbol in symbols.items() if series]
        scale = alt.Scale(domain=[0, 1])
        for group in groups[:MOST_PANELS]:
            points = [
                {
                    "x": row[x], "y": row[y], "low": row.get("ci_low"), "high": row.get("ci_high"),
                    "colour": MOVERS[mover(row)], "series": row[series] if series else "",
                }
                for row in group
            ]  # fmt: skip
            base = _data(points).encode(
                x=alt.X("x:Q", scale=scale, axis=_axis(titles[0], PERCENT)),
                y=alt.Y("y:Q", scale=scale, axis=_axis(titles[1], PERCENT)),
                color=alt.Color("colour:N", scale=None),
            )
            diagonal = _data([{"x": 0, "y": 0}, {"x": 1, "y": 1}]).mark_line(color=FAINT, strokeWidth=0.7)
            layers = [base.mark_line(strokeWidth=1.6), diagonal.encode(x="x:Q", y="y:Q")]
            if series:
                pattern = alt.Scale(domain=names, range=list(dashes.values()))
                layers[0] = layers[0].encode(strokeDash=alt.StrokeDash("series:N", scale=pattern))
            else:
                spread = base.transform_filter("isValid(datum.low)").mark_rule()
                layers += [base.mark_circle(opacity=1, size=30), spread.encode(y="low:Q", y2="high:Q")]
            square = alt.layer(*layers).properties(width=_SQUARE - 40, height=_SQUARE - 60)
            drawing.panels.append(to_svg(square.properties(title=_text(group[0], group_name))))
        return drawing

    return draw


def matrices(*measures: tuple[str, str, str]) -> Chart:
    """Actors by partners, for each (column, title, unit). Groups with few pairings are left out."""

    def draw(rows: Sequence[Row]) -> Drawing:
        groups = [g for g in _grouped(rows) if 1 < len({row["actor"] for row in g}) < len(g) - 1]
        fitting = [group for group in groups if len({row["actor"] for row in group}) <= 12]
        drawing = Drawing(is_partial=len(fitting) < len(groups) or len(groups) > MOST_PANELS // 2)
        for group in fitting[: MOST_PANELS // 2]:
            for column, title, unit in measures:
                cells = [
                    {
                        "actor": _text(row, "actor"), "partner": _text(row, "partner"),
                        "value": row[column],
                        "text": f"{row[column] * (100 if unit else 1):.{0 if unit else 1}f}",
                    }
                    for row in group
                    if row[column] is not None
                ]  # fmt: skip
                top = max((cell["value"] for cell in cells), default=0) or 1
                base = _data(cells).encode(
                    x=alt.X("partner:N", axis=alt.Axis(title="partner", labelAngle=-40, labelLimit=90)),
                    y=alt.Y("actor:N", axis=alt.Axis(title="actor", labelLimit=90)),
                )
                shade = alt.Scale(domain=[0, top], range=["#f3f8fb", MOVERS["agents with agents"]])
                ink = alt.when(alt.datum.value > 0.65 * top).then(alt.value("white")).otherwise(alt.value(INK))
                chart = base.mark_rect(stroke="white").encode(color=alt.Color("value:Q", scale=shade))
                chart += base.mark_text(fontSize=11).encode(text="text:N", color=ink)
                heading = f"{_text(group[0], group_name)}: {title}"
                drawing.panels.append(to_svg(chart.properties(width=_SQUARE, height=_SQUARE - 60, title=heading)))
        return drawing

    return draw


def timeline(plays: Sequence[Row], n_turns: int) -> Markup:
    """The running gap of one game. The viewer's cursor relies on this exact width and padding."""
    x = alt.X("turn:Q", scale=alt.Scale(domain=[0, max(1, n_turns)], nice=False), axis=alt.Axis(title="turn", grid=False, tickMinStep=1))
    scale = alt.Scale(domain=_domain(play["gap"] for play in plays))
    y = alt.Y("gap:Q", scale=scale, axis=_axis("gap so far", POINTS, gridColor=_ZERO_LINE, tickCount=4))
    base = _data(plays).encode(x=x, y=y)
    shape = alt.Shape("is_loss:N", scale=alt.Scale(domain=[False, True], range=["circle", "cross"]))
    size = alt.Size("is_loss:N", scale=alt.Scale(domain=[False, True], range=[22, 110]))
    chart = base.mark_line(interpolate="step-after", color=FAINT, strokeWidth=1.2)
    chart += base.mark_point(filled=True, opacity=1, color=INK, angle=45).encode(shape=shape, size=size)
    padding = {"left": 50, "right": 10, "top": 8, "bottom": 38}
    return to_svg(chart.properties(width=340, height=100, padding=padding, autosize="none"))
