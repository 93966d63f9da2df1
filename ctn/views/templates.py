"""Fills the templates in assets/. Whatever goes into one is escaped."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

ASSETS = Path(__file__).with_name("assets")


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, /, **values: Any) -> str:
    """Return a template's text."""
    return _environment().get_template(template).render(values)
