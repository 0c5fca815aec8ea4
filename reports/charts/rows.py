"""Charts with one labelled row for each subject, under the heading of its group."""

from collections.abc import Mapping, Sequence

from cgap.base.sql import Row
from cgap.reports.charts.base import (
    APART,
    FAINT,
    WIDTH,
    Chart,
    Spec,
    keyed,
    layer,
    marked,
    position,
    wrapped,
)
from cgap.reports.lines import Column, Line
from cgap.reports.names import mark_of

_LINE_HEIGHT, _GAP, _LETTER, _VALUE_WIDTH = 12, 6, 5.7, 36


class _Layout:
    """Where each label and heading stands."""

    def __init__(self, lines: Sequence[Line], most_letters: int) -> None:
        self.middles: dict[tuple[str, str], float] = {}
        self._labels: list[Row] = []
        self._headings: list[Row] = []
        self.height, heading = 0.0, ""
        for line in lines:
            if line[:2] in self.middles:
                continue
            if line.heading != heading:
                self.height += _GAP * bool(self.height)
                self._place(self._headings, wrapped(heading := line.heading, 50))
            parts = wrapped(line.label, most_letters)
            self.middles[line[:2]] = self._place(self._labels, parts, line.row.get("is_own"))
        longest = max(len(part) for row in self._labels for part in row["text"].split("\n"))
        self.label_width = longest * _LETTER + 10

    def _place(self, texts: list[Row], parts: list[str], is_own: bool | None = None) -> float:
        top = self.height + (_GAP + _LINE_HEIGHT) / 2
        texts.append({"y": top, "text": "\n".join(parts), "is_own": bool(is_own)})
        self.height += len(parts) * _LINE_HEIGHT + _GAP
        return top + (len(parts) - 1) * _LINE_HEIGHT / 2

    def beside(self, panels: Sequence[Spec]) -> Spec:
        own, others = ([row for row in self._labels if row["is_own"] == b] for b in (True, False))
        # A halo keeps the grid from running through a heading.
        halo = {"stroke": "white", "strokeWidth": 5, "strokeJoin": "round"}
        left = {"align": "left", "fontWeight": "bold", "x": -self.label_width}
        right = {"align": "right", "x": -8}
        texts = [
            layer(rows, "text", style, y="y", text="text")
            for rows, style in (
                (self._headings, left | halo),
                (self._headings, left),
                (others, right),
                (own, right | {"fontWeight": "bold"}),
            )
            if rows
        ]
        sized: list[Spec] = [panel | {"height": self.height} for panel in panels]
        sized[0]["layer"] += texts
        if len(sized) == 1:
            return sized[0]
        return {"hconcat": sized, "bounds": "flush", "spacing": _VALUE_WIDTH + 10}


def dots(lines: Sequence[Line], columns: Sequence[Column]) -> Spec:
    """Estimates with their intervals: a panel for each of the first two columns that have one."""
    columns = [column for column in columns if column.interval is not None][:2]
    layout = _Layout(lines, 28 if len(columns) == 1 else 18)
    width = (WIDTH - layout.label_width + 10) / len(columns) - _VALUE_WIDTH - 10
    below = layout.height + 30 + 12 * len(columns)
    present = (mark_of(line.row, column.kind) for line in lines for column in columns)
    marks = marked(present, orient="none", legendX=-layout.label_width, legendY=below)
    panels = []
    for column in columns:
        points = [_point(line, column, layout) for line in lines]
        points = [point for point in points if point["x"] is not None]
        values = (point[name] for point in points for name in ("x", "low", "high"))
        x = position("x", wrapped(column.title, int(width / _LETTER) + 6), column.unit, values)
        x["axis"]["tickCount"] = 4 if len(columns) == 1 else 2
        ranges = [point | {"x": point["low"]} for point in points if point["low"] is not None]
        value_style = {"align": "right", "color": FAINT, "x": width + _VALUE_WIDTH}
        layers = [
            layer(ranges, "rule", {"strokeWidth": 2}, x=x, x2="high", y="y", color="colour"),
            layer(
                points,
                "point",
                {"filled": True, "opacity": 1, "size": 55},
                x=x, y="y", description="tip", **marks,
            ),
            layer(points, "text", value_style, y="y", text="text"),
        ]  # fmt: skip
        panels.append({"layer": layers, "width": width} | APART)
        marks = {name: spec | {"legend": None} for name, spec in marks.items()}
    return layout.beside(panels) | APART


def _point(line: Line, column: Column, layout: _Layout) -> Row:
    mark, (low, high) = mark_of(line.row, column.kind), column.ends(line.row)
    over = f", over {line.row['unit']}" if low is not None and line.row.get("unit") else ""
    return {
        "x": line.row.get(column.name), "low": low, "high": high, "y": layout.middles[line[:2]],
        "mark": mark.meaning, "colour": mark.colour, "text": column.texts(line.row)[0],
        "tip": f"{line.label}. {column.title}: {column.told(line.row)}{over}",
    }  # fmt: skip


def stacks(part: str, colours: Mapping[str, tuple[str, str]]) -> Chart:
    """One bar a row, split by the column `part`, whose values each have words and a colour.

    Negative parts run left from zero.
    """

    def draw(lines: Sequence[Line], columns: Sequence[Column]) -> Spec:
        column, layout = columns[0], _Layout(lines, 22)
        reached: dict[tuple[float, bool], float] = {}
        parts = []
        for line in sorted(lines, key=lambda line: list(colours).index(line.row[part])):
            if size := line.row[column.name]:
                y, words = layout.middles[line[:2]], colours[line.row[part]][0]
                start = reached.get((y, size > 0), 0.0)
                reached[y, size > 0] = start + size
                tip = f"{line.label}, {words}: {column.told(line.row)}"
                parts.append({"x": start, "end": start + size, "y": y, "part": words, "tip": tip})
        place = {"orient": "none", "legendX": -layout.label_width, "legendY": layout.height + 42}
        bars = layer(
            parts,
            "rule",
            {"strokeWidth": 12, "strokeCap": "butt", "aria": True},
            x=position("x", column.title, column.unit, reached.values()),
            x2="end", y="y", description="tip",
            color=keyed("part", dict(colours.values()), columns=2, symbolStrokeWidth=9, **place),
        )  # fmt: skip
        return layout.beside([{"layer": [bars], "width": WIDTH - layout.label_width}])

    return draw
