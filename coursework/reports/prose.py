"""Markdown with mathematics, as HTML that needs no script and no font.

Formulas are lifted out before the Markdown is read and are drawn by MathJax, as in
JupyterLab. HTML, links and images that somebody typed stay text.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from coursework.reports import mathjax
from coursework.reports.mathjax import Formula as Formula

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
MARKDOWN.disable(["image", "link", "autolink", "reference"])
PIECE = re.compile(
    r"""
      ^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n.*?(?:^[ ]*(?P=fence)|\Z)  # code
    | (?P<ticks>`{1,3})(?:(?!\n\n).){1,2000}?(?P=ticks)
    | \\\$
    | \$\$(?P<display>.{1,20000}?)\$\$
    | \\\\?\[(?P<bracketed>(?:(?!\n\n).){1,5000}?)\\\\?\]
    | (?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.{0,20000}?\\end\{(?P=name)\})
    | \$(?P<inline>(?:\\text\{[^{}]*\}|\\.|(?!\n[ ]*\n)[^$\\]){1,2000}+)\$
    | \\\\?\((?P<round>(?:(?!\n\n).){1,2000}?)\\\\?\)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
DEFINES = re.compile(r"\\((re)?new(command|environment)|def|let|Declare\w+)\b")
HELD = "\ue000"  # a private-use character, on both sides of a lifted formula's number
NUMBERED = re.compile(rf"{HELD}(\d+){HELD}")
MOST_CHARACTERS = 100_000
_TEMPLATES = Environment(loader=PackageLoader("coursework.reports"), autoescape=True)
TAGS: Any = _TEMPLATES.get_template("tags.html").module


def _formula(piece: re.Match[str]) -> Formula:
    """The TeX is empty if the piece is code."""
    display = piece["display"] or piece["bracketed"] or piece["environment"]
    return display or piece["inline"] or piece["round"] or "", bool(display)


def definitions(sources: Iterable[str]) -> tuple[Formula, ...]:
    """The formulas that define macros, which hold throughout a notebook."""
    texts = (source[:MOST_CHARACTERS] for source in sources if DEFINES.search(source))
    found = (_formula(piece) for text in texts for piece in PIECE.finditer(text))
    return tuple(formula for formula in found if DEFINES.search(formula[0]))


@cache  # an answer shows on a marking page, and again in the feedback
def render(source: str, macros: tuple[Formula, ...] = ()) -> Markup:
    """HTML for Markdown. A formula with an error in it shows as it was typed."""
    lifted: list[re.Match[str]] = []

    def lift(piece: re.Match[str]) -> str:
        if not _formula(piece)[0]:
            return piece[0]
        lifted.append(piece)
        return f"{HELD}{len(lifted) - 1}{HELD}"

    def put_back(found: re.Match[str]) -> str:
        if not found[1]:  # code holds no mathematics
            return NUMBERED.sub(lambda held: escape(lifted[int(held[1])][0]), found[0])
        piece, svg = lifted[int(found[1])], drawn[int(found[1])]
        tex, display = _formula(piece)
        if not svg:
            return str(TAGS.typed_formula(piece[0]))
        return str(TAGS.formula(svg, tex.strip(), display))

    text = re.sub(rf"(?i){HELD}|&#(x0*e000|0*57344);", "?", source[:MOST_CHARACTERS])
    html = MARKDOWN.render(PIECE.sub(lift, text))
    drawn = mathjax.typeset(list(map(_formula, lifted)), macros) if lifted else []
    html = Markup(re.sub(rf"(?s){NUMBERED.pattern}|<code.*?</code>", put_back, html))
    rest = source[MOST_CHARACTERS:]
    return html + Markup(TAGS.plain_text(rest)) if rest else html


def inline(source: str, macros: tuple[Formula, ...] = ()) -> Markup:
    """One line of Markdown. It is read as a heading, so that "1." starts no list."""
    html = render("# " + " ".join(source.split()), macros)
    return html.strip().removeprefix("<h1>").removesuffix("</h1>")


def glyphs(html: str) -> Markup:
    """The outlines of the symbols in rendered text, which its page must hold once."""
    ids = sorted(set(re.findall(r'xlink:href="#(MJX-[\w-]+)"', html)))
    return Markup("".join(mathjax.outlines.get(name, "") for name in ids))


def inert(source: str) -> str:
    """Markdown in which Jupyter will find no HTML."""
    either = re.compile(PIECE.pattern + "|<", PIECE.flags)
    return either.sub(lambda found: "&lt;" if found[0] == "<" else found[0], source)
