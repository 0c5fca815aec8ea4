"""The template environment."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from cgap.base.words import count
from cgap.reports.names import group_name
from cgap.reports.numbers import number


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": number, "counted": count, "group_name": group_name}
    templates.globals["version"] = version("cgap")
    return templates


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(**context)
