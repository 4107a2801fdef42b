"""Translate the texts in figures and questions.

A translated notebook calls `use` in its first cell. Until then everything is English.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

_MATH = re.compile(r"\$[^$]*\$")
_NUMBER = re.compile(rf"{_MATH.pattern}|((?<![\w\[])[-−+]?\d+(?:[.,/]\d+)*%?)")
_BLANK = re.compile(rf"{_MATH.pattern}|\{{(\d)\}}")

catalogue: dict[str, str] = {}
_font = ""


def use(translations: Mapping[str, str], font: str = "") -> None:
    """Use these translations from now on. `font` names a face of Noto Sans CJK."""
    global _font
    catalogue.clear()
    catalogue.update(translations)
    _font = font


def fill(template: str, values: tuple[object, ...]) -> str:
    """Put `values` in place of {0}, {1} and so on, but not within mathematics."""
    return _BLANK.sub(lambda m: str(values[int(m[1])]) if m[1] else m[0], template)


def tr(text: str, *values: object) -> str:
    """Translate `text`, and put `values` in place of {0}, {1} and so on."""
    found = catalogue.get(text, text)
    return fill(found, values) if values else found


def has_words(text: str) -> bool:
    """Return True if `text` has two letters in a row outside mathematics."""
    return bool(re.search("[A-Za-z]{2}", _MATH.sub("", text)))


def without_numbers(text: str) -> tuple[str, tuple[str, ...]]:
    """Split "Best of 20" into "Best of {0}" and its numbers."""
    numbers: list[str] = []

    def blank(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        numbers.append(match[1])
        return f"{{{len(numbers) - 1}}}"

    return _NUMBER.sub(blank, text), tuple(numbers)


class FigureTranslator:
    """Translates one figure's texts, and records them for the translation files."""

    def __init__(self) -> None:
        #: Each English text, with an example in which its numbers are filled in.
        self.source_strings: dict[str, str] = {}

    def fixed(self, text: str) -> str:
        """Translate a text that is the same at every position of the sliders."""
        if has_words(text):
            self.source_strings.setdefault(text, text)
        return tr(text)

    def numbered(self, text: str) -> str:
        """Translate a text whose numbers may change as a slider moves."""
        template, numbers = without_numbers(text)
        if has_words(template):
            self.source_strings.setdefault(template, text)
        return tr(template, *numbers) if template in catalogue else text

    def figure(self, figure: Any) -> Any:
        """Translate every text of a matplotlib figure, and return the figure."""
        from matplotlib.text import Text

        if not _font:
            return figure
        texts = set(figure.findobj(Text))
        for axis in [axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)]:
            old = [label.get_text() for label in axis.get_ticklabels()]
            if (new := list(map(self.numbered, old))) != old:
                axis.set_ticks(axis.get_ticklocs(), new, family=_families(""))
            texts -= set(axis.get_ticklabels())
        for text in texts:
            if (translated := self.numbered(text.get_text())) != text.get_text():
                text.set(text=translated, family=_families(translated))
        return figure


def _families(text: str) -> list[str]:
    # Matplotlib falls back on a second font only in texts without mathematics.
    font = _register_font(_font)
    return [font] if "$" in text else ["DejaVu Sans", font]


@cache
def _register_font(font: str) -> str:
    from matplotlib.font_manager import fontManager
    from noto_cjk_sans_otc import FONT_PATH

    fontManager.addfont(str(FONT_PATH))
    # Before version 3.11, matplotlib reads only the collection's first font.
    return font if font in fontManager.get_font_names() else "Noto Sans CJK JP"
