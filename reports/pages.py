"""The template environment."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from cgap.base.words import count
from cgap.reports.names import group_name, in_words
from cgap.reports.numbers import number

_PAPER = Markup(
    '<a href="https://arxiv.org/abs/2609.11489" rel="noreferrer">Fukushima, Xiong and Moradi Pari '
    "(2026), <i>The Convention Gap</i>, arXiv 2609.11489</a>"
)


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": number, "counted": count}
    templates.filters |= {"group_name": group_name, "in_words": in_words}
    templates.globals |= {"version": version("cgap"), "the_paper": _PAPER}
    return templates


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(**context)
