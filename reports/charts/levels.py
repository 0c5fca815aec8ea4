"""Small panels of a gap over the levels of Off-Belief Learning, each beside the paper's."""

from collections.abc import Mapping, Sequence

from cgap.base.sql import Row
from cgap.reports.charts.base import NARROW, Spec, keyed, layer, position, wrapped
from cgap.reports.lines import Column, Line
from cgap.reports.names import AGENTS, PUBLISHED

_OURS, _THEIRS = "retrained for cgap", "the paper's agents"
_COLOURS = {_OURS: AGENTS.colour, _THEIRS: PUBLISHED.colour}
_SHAPES = {_OURS: AGENTS.shape, _THEIRS: PUBLISHED.shape}
_HINTS = {"0": "Cards with no hint", "1": "With one hint", "2+": "With more hints"}
# Widths: of what a row of panels needs for its axes and margins, and of a letter.
_AXES, _LETTER = 66, 5.5

# Its lines, by their labels on the horizontal axis.
Panel = Mapping[str, Line]


def ladder(lines: Sequence[Line], columns: Sequence[Column], width: int) -> Spec:
    """The lines are rows of `offbelief_ladder`, and the columns the gap and the paper's."""

    room, height = width - _AXES, 100 if width == NARROW else 120

    def panel(comparison: str, hint_count: str = "any") -> dict[str, Line]:
        return {
            str(line.row["level"]): line
            for line in lines
            if (line.row["comparison"], line.row["hint_count"]) == (comparison, hint_count)
        }

    def draw(own: Panel, title: str, across: str, share: float, scale: Sequence[Panel]) -> Spec:
        """Panels with one `scale` share their range, and only the first has its numbers."""
        points = [point for other in scale for point in _points(other, columns)]
        values = (point[name] for point in points for name in ("y", "low", "high"))
        y = position("y", columns[0].title, columns[0].unit, values)
        y["axis"] |= {"labels": own is scale[0], "minExtent": 16 * (own is scale[0])}
        if across != "Level" or own is not scale[0]:
            y["axis"]["title"] = None
        heading = {"text": wrapped(title, int(share * room / _LETTER) + 3), "frame": "group"}
        layers = _layers(_points(own, columns), across, y)
        return {"layer": layers, "title": heading, "width": share * room, "height": height}

    levels = panel("level")
    by_seeds = {"one": levels, "two": panel("seeds")}
    seeds = {label: own["1"] for label, own in by_seeds.items() if "1" in own}
    partners = {level: line for level, line in levels.items() if level == "1"} | panel("partner")
    by_hints = [panel("hints", hint_count) for hint_count in _HINTS]
    top = [
        draw(levels, "Each level with itself", "Level", 0.35, [levels]),
        draw(seeds, "Level 1 by seeds", "Seeds", 0.2, [seeds, partners]),
        draw(partners, "Level 1 with higher levels", "Partner's level", 0.35, [seeds, partners]),
    ]
    bottom = [
        draw(own, title, "Level", 1 / 3, by_hints)
        for own, title in zip(by_hints, _HINTS.values(), strict=True)
    ]
    return {"vconcat": [{"hconcat": row, "spacing": 10} for row in (top, bottom)], "spacing": 14}


def _points(panel: Panel, columns: Sequence[Column]) -> list[Row]:
    """The paper's come first, so that they hide none of the measured ones."""
    return [
        {
            "x": place, "y": line.row[column.name], "whose": whose,
            **dict(zip(("low", "high"), column.ends(line.row), strict=True)),
            "tip": f"{line.heading}, {line.label}. {column.title}: {column.told(line.row)}",
        }
        for whose, column in ((_THEIRS, columns[1]), (_OURS, columns[0]))
        for place, line in panel.items()
    ]  # fmt: skip


def _layers(points: Sequence[Row], across: str, y: Spec) -> list[Spec]:
    x = {"field": "x", "type": "ordinal", "axis": {"title": across, "labelAngle": 0}}
    colour, shape = keyed("whose", _COLOURS), keyed("whose", _SHAPES)
    ranges = [point | {"y": point["low"]} for point in points if point["low"] is not None]
    style = {"filled": True, "opacity": 1, "size": 36}
    return [
        layer(points, "line", {"strokeWidth": 1, "opacity": 0.45}, x=x, y=y, color=colour),
        layer(ranges, "rule", {"strokeWidth": 1.5}, x=x, y=y, y2="high", color=colour),
        layer(points, "point", style, x=x, y=y, color=colour, shape=shape, description="tip"),
    ]
