"""Fill in the templates, which escape whatever they are given."""

import base64
import hashlib
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from coursework.marks.answers import content
from coursework.reports import prose
from coursework.running.result import Cell
from coursework.spreadsheet import number

FOLDER = Path(__file__).with_name("templates")
SPECIAL = re.compile(r"[^\w\s,.;:/'-]|(?<![^\W_])_")  # to Markdown


def _as_text(value: object) -> Markup:
    """Markdown that shows as this very text."""
    if isinstance(value, Markup):
        return value
    return Markup(SPECIAL.sub(lambda found: f"&#{ord(found[0])};", str(value)))


def _macros(cells: list[Cell]) -> tuple[prose.Formula, ...]:
    return prose.definitions(content(cell)[0] for cell in cells if not cell.code)


HTML = Environment(loader=FileSystemLoader(FOLDER), undefined=StrictUndefined)
HTML.autoescape = HTML.trim_blocks = HTML.lstrip_blocks = True
HTML.globals["content"] = content
HTML.filters |= {"markdown": prose.render, "inline": prose.inline, "number": number}
HTML.filters |= {"glyphs": prose.glyphs, "macros": _macros}
MARKDOWN = HTML.overlay(finalize=_as_text)


def render(template: str, script: str = "", **values: object) -> str:
    """A page can fetch nothing from the network, and run no script but this one."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    values |= {"script": Markup(script), "script_hash": Markup(digest)}
    templates = MARKDOWN if template.endswith(".md") else HTML
    return templates.get_template(template).render(values)
