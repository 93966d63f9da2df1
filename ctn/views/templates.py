"""Fills the templates in assets/. Whatever goes into one is escaped."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

ASSETS = Path(__file__).with_name("assets")

_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def showable(text: str) -> str:
    """Return text with a space for each character that XML or a font has no place for."""
    return _UNSHOWABLE.sub(" ", text)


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
