"""Charts with two axes."""

from collections import Counter
from collections.abc import Sequence

from cgap.reports.charts.base import (
    APART,
    FAINT,
    INK,
    NARROW,
    Chart,
    Spec,
    keyed,
    layer,
    marked,
    position,
    wrapped,
)
from cgap.reports.lines import Column, Line
from cgap.reports.matrices import Matrix
from cgap.reports.names import AGENTS, mark_of
from cgap.reports.numbers import PERCENT, POINTS, number

_DASHES = ([1, 0], [6, 3], [1.5, 2], [8, 2, 1.5, 2], [3, 3], [10, 5])
# A curve passes by a point that rests on fewer moves than this.
FEWEST_ON_A_CURVE = 10
_LEGEND_WIDTH = 220


def curves(
    x: Column,
    *,
    count: Column | None = None,
    has_diagonal: bool = False,
    level: float | None = None,
    title: str = "",
) -> Chart:
    """A curve of the first column over `x` for each label. A dot's area shows its `count`."""

    def draw(lines: Sequence[Line], columns: Sequence[Column], width: int) -> Spec:
        y, is_wide = columns[0], width > NARROW
        points = [_point(line, x, y) for line in lines]
        for point, line in zip(points, lines, strict=True):
            name = ": ".join(filter(None, line[:2]))
            point["curve"] = "\n".join(wrapped(name, 32 if is_wide else 46))
        joined = _weigh(points, lines, count) if count else points
        colours = {point["curve"]: point["colour"] for point in points}
        # Curves of one colour differ in their dashes.
        dashes = {
            name: _DASHES[list(colours.values())[:place].count(colour) % len(_DASHES)]
            for place, (name, colour) in enumerate(colours.items())
        }
        whole = [1] * (y.unit == PERCENT)
        axes = {
            "x": position("x", x.title, x.unit, [p["x"] for p in points] + whole * has_diagonal),
            "y": position("y", y.title, y.unit, [p["y"] for p in points] + whole),
        }
        legend = {"direction": "vertical", "symbolSize": 400, "rowPadding": 4}
        legend["orient"] = "right" if is_wide else "bottom"
        series = {"color": keyed("curve", colours, **legend)}
        series["strokeDash"] = keyed("curve", dashes, **legend)
        if len(colours) == 1:
            series = {name: spec | {"legend": None} for name, spec in series.items()}
        ranges = [point | {"y": point["low"]} for point in points if point["low"] is not None]
        looks = {"color": "colour", "size": "size", "description": "tip"}
        layers = [
            layer(joined, "line", {"strokeWidth": 1.6}, **axes, **series),
            layer(ranges, "rule", {"opacity": 0.35}, **axes, y2="high", color="colour"),
            layer(points, "circle", {"opacity": 1}, **axes, **looks),
        ]
        if has_diagonal:
            layers.append(_diagonal(0, 1, axes))
        if level is not None:
            layers.append(layer([{"y": level}], "rule", {"color": FAINT}, y=axes["y"]))
        size = _size(width, _LEGEND_WIDTH * (is_wide and len(colours) > 1))
        return {"layer": layers, **APART, **size} | ({"title": wrapped(title, 50)} if title else {})

    return draw


def _weigh(points: Sequence[Spec], lines: Sequence[Line], count: Column) -> list[Spec]:
    """Size each point against the largest of its curve. Returns those that the curves join."""
    counts, most = [line.row[count.name] for line in lines], Counter[str]()
    for point, n in zip(points, counts, strict=True):
        most[point["curve"]] = max(most[point["curve"]], n)
    for point, n in zip(points, counts, strict=True):
        point["size"] = 6 + 110 * n / most[point["curve"]]
        point["tip"] += f". {count.title}: {n:,}"
    return [point for point, n in zip(points, counts, strict=True) if n >= FEWEST_ON_A_CURVE]


def _size(width: int, legend_width: int = 0) -> Spec:
    return {"width": width - 60 - legend_width, "height": 210 if width == NARROW else 260}


def scatter(lines: Sequence[Line], columns: Sequence[Column], width: int) -> Spec:
    """The first column over the second, which should be equal."""
    y, x = columns[:2]
    points = [_point(line, x, y) for line in lines]
    values = [0, *(point[name] for point in points for name in "xy")]
    axes = {name: position(name, c.title, c.unit, values) for name, c in (("x", x), ("y", y))}
    marks = marked({point["mark"] for point in points})
    style = {"filled": True, "opacity": 0.8, "size": 40}
    dots = layer(points, "point", style, **axes, **marks, description="tip")
    return {"layer": [_diagonal(min(values), max(values), axes), dots], **_size(width)}


def _point(line: Line, x: Column, y: Column) -> Spec:
    mark, (low, high) = mark_of(line.row), y.ends(line.row)
    tip = f"{line.label}. {x.title}: {x.told(line.row)}. {y.title}: {y.told(line.row)}"
    return {
        "x": line.row[x.name], "y": line.row[y.name], "low": low, "high": high,
        "mark": mark.meaning, "colour": mark.colour, "size": 30, "tip": tip.removeprefix(". "),
    }  # fmt: skip


def _diagonal(low: float, high: float, axes: dict[str, Spec]) -> Spec:
    ends = [{"x": end, "y": end} for end in (low, high)]
    return layer(ends, "line", {"color": FAINT, "strokeWidth": 0.7}, **axes)


def heat_map(matrix: Matrix, width: int = NARROW) -> Spec:
    column = matrix.column
    top = max((abs(row[column.name]) for row in matrix.cells.values()), default=0) or 1
    names, column_labels = matrix.labels(room=(width - 90) // (6 * len(matrix.across)))
    labels = [wrapped(name, width // 16) for name in names]
    label_width = max(len(part) for parts in labels for part in parts) * 5.7 + 10
    step = max(20, (width - label_width) / len(matrix.across))
    pitch = max(22, 12 * max(map(len, labels)) + 4)
    cells, decimals = [], int(step > 28 and column.unit != PERCENT)
    for (down, across), row in matrix.cells.items():
        x, y = matrix.across.index(across) * step, matrix.down.index(down) * pitch
        value = row[column.name]
        cells.append({
            "x": x, "x2": x + step, "y": y, "y2": y + pitch, "value": value,
            "mid_x": x + step / 2, "mid_y": y + pitch / 2,
            "text": number(value, column.unit, decimals).rstrip("%"),
            "ink": "white" if abs(value) > 0.65 * top else INK,
            "tip": f"{down}, {across}. {column.title}: {column.told(row)}",
        })  # fmt: skip
    shade = position("value", column.title, column.unit, [])["axis"]
    is_signed, top = column.unit == POINTS, float(f"{top:.2g}")
    ends = [-top] * is_signed + [0, top]
    colour = {
        "field": "value",
        "type": "quantitative",
        "scale": {
            "domain": ends,
            "range": ["#b35806"] * is_signed + ["#f3f8fb", AGENTS.colour],
            "interpolate": "rgb",
        },
        "legend": {
            "title": column.title, "titleFontWeight": "normal", "titleColor": FAINT,
            "values": ends, "labelExpr": shade["labelExpr"],
            "gradientLength": 140, "gradientThickness": 8,
        },
    }  # fmt: skip
    downs = [
        {"y": (place + 0.5) * pitch - 6 * (len(parts) - 1), "text": "\n".join(parts)}
        for place, parts in enumerate(labels)
    ]
    heads = [{"x": (n + 0.5) * step, "text": text} for n, text in enumerate(column_labels)]
    box = {name: name for name in ("x", "x2", "y", "y2")}
    layers = [
        layer(cells, "rect", {"stroke": "white"}, **box, color=colour, description="tip"),
        layer(cells, "text", {"opacity": 1}, x="mid_x", y="mid_y", text="text", color="ink"),
        layer(downs, "text", {"align": "right", "x": -6}, y="y", text="text"),
        layer(heads, "text", {"y": -9}, x="x", text="text"),
    ]
    return {
        "layer": layers,
        "title": wrapped(matrix.heading, width // 8),
        "width": step * len(matrix.across),
        "height": pitch * len(matrix.down),
        **APART,
    }
