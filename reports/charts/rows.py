"""Charts with one labelled row for each subject, under the heading of its group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cgap.base.sql import Row
from cgap.reports.charts.base import (
    APART,
    FAINT,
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
from cgap.reports.names import PUBLISHED, mark_of

_LINE_HEIGHT, _GAP, _LETTER, _SPACING = 12, 6, 5.7, 10
# Larger, so that it shows from under a measured value that equals it.
_AS_PUBLISHED = {"mark": PUBLISHED.meaning, "size": 190}


class _Layout:
    """Where each label and heading stands."""

    def __init__(self, lines: Sequence[Line], most_letters: int, width: int) -> None:
        self.middles: dict[tuple[str, str], float] = {}
        self._labels: list[Row] = []
        self._headings: list[Row] = []
        self.width, self.height, heading = width, 0.0, ""
        for line in lines:
            if line[:2] in self.middles:
                continue
            if line.heading != heading:
                self.height += _GAP * bool(self.height)
                self._place(self._headings, wrapped(heading := line.heading, int(width / 6.6)))
            parts = wrapped(line.label, most_letters)
            self.middles[line[:2]] = self._place(self._labels, parts, line.row.get("is_own"))
        longest = max(len(part) for row in self._labels for part in row["text"].split("\n"))
        self.label_width = longest * _LETTER + 10

    def _place(self, texts: list[Row], parts: list[str], is_own: bool | None = None) -> float:
        top = self.height + (_GAP + _LINE_HEIGHT) / 2
        texts.append({"y": top, "text": "\n".join(parts), "is_own": bool(is_own)})
        self.height += len(parts) * _LINE_HEIGHT + _GAP
        return top + (len(parts) - 1) * _LINE_HEIGHT / 2

    def legend(self, n_entries: int, below: float) -> Spec:
        return {
            "orient": "none", "legendX": -self.label_width, "legendY": self.height + below,
            "columns": 2 if self.width == NARROW else 3 if n_entries > 5 else n_entries,
        }  # fmt: skip

    def beside(self, panels: Sequence[Spec], spacing: float = 0) -> Spec:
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
        return {"hconcat": sized, "bounds": "flush", "spacing": spacing}


@dataclass
class _Numbers:
    """A column of text beside a panel: one field of each point."""

    points: Sequence[Row]
    field: str
    heading: str = ""

    @property
    def width(self) -> float:
        longest = max([len(self.heading), *(len(point[self.field]) for point in self.points)])
        return longest and longest * (5.2 if self.field == "interval" else _LETTER) + 8


def dots(lines: Sequence[Line], columns: Sequence[Column], width: int) -> Spec:
    """Estimates with their intervals: a panel for each of the first two columns that have one.

    A column of published values is drawn in the first panel, each on the row that it belongs to.
    """
    published = [column for column in columns if column.name == "published"]
    columns = [column for column in columns if column.interval is not None][:2]
    is_crowded = len(columns) > 1 or (published and width == NARROW)
    layout = _Layout(lines, width // (17 if is_crowded else 12), width)
    points = [_points(lines, column, layout) for column in columns]
    # Only a wide chart has room for intervals.
    fields = ("value", "interval") if width > NARROW else ("value",)
    listed = [[_Numbers(own, field) for field in fields] for own in points]
    for column in published:
        theirs = [point | _AS_PUBLISHED for point in _points(lines, column, layout)]
        listed[0][0].heading = "Here"
        listed[0].append(_Numbers(theirs, "value", "Paper"))
        points[0] = theirs + points[0]
    margin = max(sum(numbers.width for numbers in own) for own in listed) + _SPACING
    plot = (width - layout.label_width + _SPACING) / len(columns) - margin
    present = {mark_of(line.row, column.kind).meaning for line in lines for column in columns}
    present |= {point["mark"] for point in points[0]}
    marks = marked(present, **layout.legend(len(present), 30 + 12 * len(columns)))
    panels = []
    for column, own, numbers in zip(columns, points, listed, strict=True):
        values = (point[name] for point in own for name in ("x", "low", "high"))
        x = position("x", wrapped(column.title, int(plot / _LETTER) + 6), column.unit, values)
        x["axis"]["tickCount"] = max(3, round(plot / 50))
        ranges = [point | {"x": point["low"]} for point in own if point["low"] is not None]
        layers = [
            layer(
                own,
                "point",
                {"filled": True, "opacity": 1},
                x=x, y="y", size="size", description="tip", **marks,
            ),
            layer(ranges, "rule", {"strokeWidth": 2}, x=x, x2="high", y="y", color="colour"),
            *_number_layers(numbers, plot),
        ]  # fmt: skip
        panels.append({"layer": layers, "width": plot} | APART)
        marks = {name: spec | {"legend": None} for name, spec in marks.items()}
    return layout.beside(panels, margin) | APART


def _points(lines: Sequence[Line], column: Column, layout: _Layout) -> list[Row]:
    decimals = column.decimals([line.row for line in lines])

    def point(line: Line) -> Row:
        row, (low, high) = line.row, column.ends(line.row)
        mark, (value, interval) = mark_of(row, column.kind), column.texts(row, decimals)
        over = f", over {row['unit']}" if low is not None and row.get("unit") else ""
        return {
            "x": row[column.name], "low": low, "high": high, "y": layout.middles[line[:2]],
            "mark": mark.meaning, "colour": mark.colour, "size": 55,
            "value": value, "interval": interval and f"({interval})",
            "tip": f"{line.label}. {column.title}: {column.told(row)}{over}",
        }  # fmt: skip

    return [point(line) for line in lines if line.row.get(column.name) is not None]


def _number_layers(listed: Sequence[_Numbers], left: float) -> Iterator[Spec]:
    for numbers in listed:
        right = left + numbers.width
        style: Spec = {"align": "right", "x": right}
        if numbers.field == "interval":
            style = {"align": "left", "x": left + 5, "color": FAINT}
        yield layer(numbers.points, "text", style, y="y", text=numbers.field)
        if numbers.heading:
            title = [{"y": (_GAP + _LINE_HEIGHT) / 2, "text": numbers.heading}]
            yield layer(title, "text", style | {"fontWeight": "bold"}, y="y", text="text")
        left = right


def stacks(part: str, colours: Mapping[str, tuple[str, str]]) -> Chart:
    """One bar a row, split by the column `part`, whose values each have words and a colour.

    Negative parts run left from zero.
    """

    def draw(lines: Sequence[Line], columns: Sequence[Column], width: int) -> Spec:
        column, layout = columns[0], _Layout(lines, width // 15, width)
        reached: dict[tuple[float, bool], float] = {}
        parts = []
        for line in sorted(lines, key=lambda line: list(colours).index(line.row[part])):
            if size := line.row[column.name]:
                y, words = layout.middles[line[:2]], colours[line.row[part]][0]
                start = reached.get((y, size > 0), 0.0)
                reached[y, size > 0] = start + size
                tip = f"{line.label}, {words}: {column.told(line.row)}"
                parts.append({"x": start, "end": start + size, "y": y, "part": words, "tip": tip})
        legend = layout.legend(len(colours), 42)
        bars = layer(
            parts,
            "rule",
            {"strokeWidth": 12, "strokeCap": "butt", "aria": True},
            x=position("x", column.title, column.unit, reached.values()),
            x2="end", y="y", description="tip",
            color=keyed("part", dict(colours.values()), symbolStrokeWidth=9, **legend),
        )  # fmt: skip
        return layout.beside([{"layer": [bars], "width": width - layout.label_width}])

    return draw
