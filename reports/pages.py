"""The template environment, and how numbers and groups are written."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from cgap.base.sql import Row
from cgap.hanabi.game import STANDARD_VARIANT, usual_hand_size

# One colour for each kind of mover, in every chart. From Okabe and Ito's colour-blind-safe set.
MOVERS = {
    "humans with humans": "#D55E00",
    "humans with agents": "#CC79A7",
    "agents with humans": "#56B4E9",
    "agents with agents": "#0072B2",
    "unlabelled": "#767676",
}
POINTS, PERCENT, PLAIN, P_VALUE = "pp", "%", "", "p"


def mover(row: Row) -> str:
    if row.get("setting") == "human-ai":
        is_agent = row.get("actor_kind", row.get("actor", "human")) != "human"
        return "agents with humans" if is_agent else "humans with agents"
    settings = {"human-human": "humans with humans", "ai-ai": "agents with agents"}
    return settings.get(row.get("setting", ""), "unlabelled")


def group_name(row: Row) -> str:
    """The dataset, and whatever about its games is not the usual."""
    parts = [row.get("dataset", "")]
    if row.get("n_players", 2) != 2:
        parts.append(f"{row['n_players']} players")
    if row.get("variant", STANDARD_VARIANT) != STANDARD_VARIANT:
        parts.append(row["variant"])
    if "hand_size" in row and row["hand_size"] != usual_hand_size(row["n_players"]):
        parts.append(f"hands of {row['hand_size']}")
    return ", ".join(parts)


def number(value: Any, unit: str = PLAIN) -> str:
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return str(value)
    if unit == POINTS:
        text = f"{100 * value:+.1f}" if round(100 * value, 1) else "0.0"
    elif unit == PERCENT:
        text = f"{100 * value:.1f}%"
    elif unit == P_VALUE:
        text = f"{value:.2g}" if value > 1e-15 else "< 1e-15"
    elif value == int(value):
        text = f"{int(value):,}"
    else:
        text = f"{value:,.2f}" if abs(value) >= 1 else f"{value:#.3g}"
    return text.replace("-", "−", text.startswith("-"))


def interval(low: float | None, high: float | None, unit: str) -> str:
    if low is None:
        return "too few for an interval"
    return f"{number(low, unit)} to {number(high, unit)}"


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": number, "group_name": group_name, "mover": mover}
    templates.globals |= {"interval": interval, "movers": MOVERS, "version": version("cgap")}
    return templates


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(**context)
