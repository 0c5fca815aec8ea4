"""What every chart shares. A chart is a Vega-Lite specification, drawn as SVG."""

import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from cgap.base.errors import CgapError
from cgap.base.output import replacing
from cgap.base.sql import Row
from cgap.reports.lines import Column, Line
from cgap.reports.names import MARKS
from cgap.reports.numbers import PERCENT, POINTS

Spec = dict[str, Any]
# From lines, columns and a width.
Chart = Callable[[Sequence[Line], Sequence[Column], int], Spec]

# A narrow chart fits a phone, and one column of a paper. A wide one fills a laptop's page, or A4.
NARROW, WIDE = 330, 680
INK, FAINT, GRID = "#1f2328", "#59636e", "#e6e8eb"
# Some layers take their colours as they are, and each of the others has its own legend.
APART = {"resolve": {"scale": dict.fromkeys(("color", "shape", "strokeDash"), "independent")}}
_ZERO_LINE = {"condition": {"test": "datum.value === 0", "value": FAINT}, "value": GRID}
_CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "padding": 3,
    "axis": {
        "labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal", "tickCount": 4,
        "labelColor": FAINT, "titleColor": FAINT, "gridColor": GRID, "domain": False,
        "ticks": False, "labelPadding": 5, "labelLimit": 0, "aria": False,
    },
    "legend": {
        "labelFontSize": 11, "labelLimit": 0, "orient": "bottom", "title": None, "offset": 8,
        "aria": False, "symbolOpacity": 1,
    },
    "title": {"fontSize": 11, "anchor": "start", "color": INK, "aria": False},
    "text": {"fontSize": 11, "color": INK, "lineBreak": "\n", "lineHeight": 12, "aria": False},
    "rule": {"aria": False},
    "line": {"aria": False},
}  # fmt: skip
_DESCRIBED = re.compile(r'<(path|line) aria-label="([^"]*)"([^>]*)/>')
_TRIMMED = re.compile(r'(\.\d\d)\d+| (?:class|role|aria-\w+|pointer-events)="[^"]*"')


def to_svg(spec: Spec) -> Markup:
    import vl_convert

    svg = vl_convert.vegalite_to_svg(spec | {"config": _CONFIG}, allowed_base_urls=[])
    # Vega escapes its text. A mark's description becomes its tooltip, which needs no script.
    svg = _DESCRIBED.sub(r"<\1\3><title>\2</title></\1>", svg)
    # Long decimals and unused hooks only take room.
    return Markup(re.sub(r"<[^>]*>", lambda tag: _TRIMMED.sub(r"\1", tag[0]), svg))


def to_altair(spec: Spec) -> Any:
    import altair

    return altair.Chart.from_dict(spec | {"config": _CONFIG})


def save(svg: str, path: Path) -> None:
    import vl_convert

    writers: dict[str, Any] = {".svg": str.encode, ".pdf": vl_convert.svg_to_pdf}
    writers[".png"] = partial(vl_convert.svg_to_png, scale=2)
    if path.suffix.lower() not in writers:
        raise CgapError(f"a chart's file ends in {', '.join(writers)}; {path.name} does not")
    with replacing(path) as draft:
        draft.write_bytes(writers[path.suffix.lower()](str(svg)))


def layer(rows: Iterable[Row], mark: str, style: Spec | None = None, **encoding: Any) -> Spec:
    """An encoding given as text is the field of that name, with its values taken as they are."""
    channels = {
        name: _as_is(name, how) if isinstance(how, str) else how for name, how in encoding.items()
    }
    if "description" in channels:
        channels["tooltip"] = channels["description"]
    return {
        "data": {"values": list(rows)},
        "mark": {"type": mark, **(style or {})},
        "encoding": channels,
    }


def _as_is(channel: str, field: str) -> Spec:
    if channel in ("x2", "y2"):
        return {"field": field}
    if channel in ("x", "y", "size"):
        return {"field": field, "type": "quantitative", "scale": None}
    return {"field": field, "type": "nominal"} | ({"scale": None} if channel == "color" else {})


def position(field: str, title: str | list[str], unit: str, values: Iterable[float | None]) -> Spec:
    """An axis that holds `values`, and zero."""
    known = [0.0, *(value for value in values if value is not None)]
    margin = (max(known) - min(known)) * 0.04 or 0.01
    domain = [min(known) - margin * (min(known) < 0), max(known) + margin]
    hundredfold = "format(datum.value * 100, '~g')"
    labels = {POINTS: hundredfold, PERCENT: f"{hundredfold} + '%'"}.get(unit, "datum.label")
    return {
        "field": field,
        "type": "quantitative",
        "scale": {"domain": domain, "nice": False},
        "axis": {"title": title, "labelExpr": labels, "gridColor": _ZERO_LINE},
    }


def keyed(field: str, values: dict[str, Any], **legend: Any) -> Spec:
    """A colour, shape or dash for each meaning, and its legend."""
    scale = {"domain": list(values), "range": list(values.values())}
    legend = {"labelExpr": "split(datum.label, '\\n')", **legend}
    return {"field": field, "type": "nominal", "scale": scale, "legend": legend}


def marked(meanings: Collection[str], **legend: Any) -> dict[str, Spec]:
    """The colour and shape of the field `mark`."""
    marks = [mark for mark in MARKS if mark.meaning in meanings]
    legend = {"columns": 2, **legend}
    channels = {
        "color": keyed("mark", {mark.meaning: mark.colour for mark in marks}, **legend),
        "shape": keyed("mark", {mark.meaning: mark.shape for mark in marks}, **legend),
    }
    is_plain = marks == [MARKS[-1]]
    return {name: spec | {"legend": None} if is_plain else spec for name, spec in channels.items()}


def wrapped(text: str, width: int) -> list[str]:
    """A label is never cut, however long."""
    text = re.sub(r"[\x00-\x1f]", " ", text)
    has_long_word = any(len(word) > width for word in text.split())
    return textwrap.wrap(text, width, break_on_hyphens=has_long_word) or [""]
