"""What every chart shares."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert
from markupsafe import Markup

from cgap.base.definitions import GAME_GRAIN
from cgap.base.errors import CgapError
from cgap.base.output import replacing
from cgap.base.sql import Row
from cgap.reports.pages import MOVERS, PERCENT, POINTS, mover

INK, FAINT, GRID = "#1f2328", "#59636e", "#e6e8eb"
ZERO_LINE: Any = {"condition": {"test": "datum.value === 0", "value": FAINT}, "value": GRID}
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
_TRIMMED = re.compile(r'(\.\d\d)\d+| (?:class|role|aria-\w+|pointer-events)="[^"]*"')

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


def save(chart: Any, path: Path) -> None:
    writers: dict[str, Any] = {".svg": str.encode, ".pdf": vl_convert.svg_to_pdf}
    writers[".png"] = partial(vl_convert.svg_to_png, scale=2)
    if path.suffix.lower() not in writers:
        raise CgapError(f"a chart's file ends in {', '.join(writers)}; {path.name} does not")
    with replacing(path) as draft:
        draft.write_bytes(writers[path.suffix.lower()](str(to_svg(chart))))


def chart_of(rows: Iterable[Row]) -> Any:
    return alt.Chart({"values": list(rows)})


def text_of(row: Row, label: Label) -> str:
    text = str(label(row) if callable(label) else row[label])
    return re.sub(r"[\x00-\x1f]", " ", text)


def axis(title: str, unit: str, **more: Any) -> Any:
    hundredfold = "format(datum.value * 100, '~g')"
    labels = {POINTS: hundredfold, PERCENT: f"{hundredfold} + '%'"}.get(unit, "datum.label")
    return alt.Axis(
        title=f"{title} (pp)" if title and unit == POINTS else title, labelExpr=labels, **more
    )


def by_group(rows: Sequence[Row], *more: str) -> list[list[Row]]:
    groups: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row.get(name) for name in (*GAME_GRAIN, *more)), []).append(row)
    return list(groups.values())


def mover_legend(rows: Sequence[Row]) -> list[tuple[str, str, str]]:
    present = {mover(row) for row in rows if "setting" in row}
    return [("●", colour, name) for name, colour in MOVERS.items() if name in present]


def domain_of(values: Iterable[float | None]) -> list[float]:
    known = [0.0, *(value for value in values if value is not None)]
    margin = (max(known) - min(known)) * 0.04 or 0.01
    return [min(known) - margin * (min(known) < 0), max(known) + margin]
