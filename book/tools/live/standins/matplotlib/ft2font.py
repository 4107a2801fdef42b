"""Outlines, sizes and kerning of glyphs, read with fontTools. It makes no bitmaps.

Text that no font has, such as Japanese, is left to the fonts of the reader's browser.
Such a piece of text counts as one glyph, with an index of FIRST_FOREIGN or more.
As in FreeType, lengths are in 64ths of a pixel.
"""

import enum
import itertools
import logging
import os
import unicodedata
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from fontTools.pens.basePen import BasePen  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

from ._outline import CLOSE, LINE, MOVE, QUADRATIC

CharacterCodeType = GlyphIndexType = int
Glyph = SimpleNamespace
Kerning = enum.Enum("Kerning", "DEFAULT UNFITTED")
LoadFlags = enum.Flag("LoadFlags", "DEFAULT NO_HINTING")
StyleFlags = enum.Flag("StyleFlags", "ITALIC BOLD")

# It would tell the reader that the dates in some fonts are odd.
logging.getLogger("fontTools").setLevel(logging.ERROR)

ABOVE = 230  # Unicode's class of the accents that stand above a letter
FIRST_FOREIGN = 0x10000
foreign_texts: list[str] = []
Point = tuple[float, float]


class LayoutItem(NamedTuple):
    ft_object: "FT2Font"
    char: str
    glyph_index: int
    x: float
    y: float
    prev_kern: float


class _Shape(NamedTuple):
    """A glyph, in the font's own units."""

    points: Any
    codes: Any
    box: list[float]
    advance: float


class _Pen(BasePen):  # type: ignore[misc]
    """Collects a glyph's outline. TrueType fonts have no cubic curves."""

    def __init__(self, glyphs: Any) -> None:
        super().__init__(glyphs)
        self.drawn: list[tuple[int, Point]] = []

    def _moveTo(self, point: Point) -> None:
        self.start = point
        self.drawn.append((MOVE, point))

    def _lineTo(self, point: Point) -> None:
        self.drawn.append((LINE, point))

    def _qCurveToOne(self, *points: Point) -> None:
        self.drawn += [(QUADRATIC, point) for point in points]

    def _closePath(self) -> None:
        self.drawn.append((CLOSE, self.start))


@cache
def _foreign_index(text: str) -> int:
    foreign_texts.append(text)
    return FIRST_FOREIGN + len(foreign_texts) - 1


def _is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF"


def _guess_width(char: str) -> float:
    """As a fraction of the font's size. It is exact for Japanese and Chinese."""
    return 1 if _is_wide(char) else 0.3 if char == " " else 0.55


class _Face:
    """A font file. Its tables are read when first needed."""

    def __init__(self, path: str) -> None:
        self.tables = TTFont(path, lazy=True)
        self.em: int = self.tables["head"].unitsPerEm
        self.shape = cache(self._shape)

    @cached_property
    def characters(self) -> dict[int, str]:
        return dict(self.tables.getBestCmap())

    @cached_property
    def kerning(self) -> dict[tuple[str, str], int]:
        tables = self.tables["kern"].kernTables if "kern" in self.tables else []
        return {pair: by for table in tables for pair, by in table.kernTable.items()}

    @cached_property
    def glyphs(self) -> Any:
        return self.tables.getGlyphSet()

    def _shape(self, index: int) -> _Shape:
        pen = _Pen(self.glyphs)
        if index >= FIRST_FOREIGN:
            text = foreign_texts[index - FIRST_FOREIGN]
            advance = self.em * sum(map(_guess_width, text))
            box = [0, -0.1 * self.em, advance, 0.85 * self.em]
            return _Shape(np.empty((0, 2)), np.empty(0, np.uint8), box, advance)
        glyph = self.glyphs[self.tables.getGlyphName(index)]
        glyph.draw(pen)
        points = np.array([point for _, point in pen.drawn], float).reshape(-1, 2)
        codes = np.array([code for code, _ in pen.drawn], np.uint8)
        box = points.min(0).tolist() + points.max(0).tolist() if pen.drawn else [0] * 4
        return _Shape(points, codes, box, glyph.width)


_open = cache(_Face)


class FT2Font:
    scalable, num_faces, face_index = True, 1, 0

    def __init__(
        self, filename: Any, *, _fallback_list: list["FT2Font"] | None = None, **_: Any
    ) -> None:
        self.fname = os.fsdecode(filename)
        # The Last Resort font has only boxes. The browser's fonts do better.
        self._face = _open(self.fname.replace("LastResortHE-Regular", "DejaVuSans"))
        self._fallbacks = _fallback_list or []
        self.units_per_EM = self._face.em
        names = self._face.tables["name"]
        self.family_name = names.getDebugName(1)
        self.style_name = names.getDebugName(2)
        self.postscript_name = names.getDebugName(6)
        style = self._face.tables["head"].macStyle
        self.style_flags = StyleFlags((style & 1) << 1 | (style & 2) >> 1)
        self._scale = 12 / self._face.em  # pixels to a unit of the font

    def set_size(self, ptsize: float, dpi: float) -> None:
        for font in (self, *self._fallbacks):
            font._scale = ptsize * dpi / 72 / font.units_per_EM

    def clear(self, *_: object) -> None:
        """Nothing: there is no bitmap, no transform, and one table of characters."""

    set_charmap = _set_transform = clear

    def get_sfnt(self) -> dict[tuple[int, int, int, int], bytes]:
        return {
            (name.platformID, name.platEncID, name.langID, name.nameID): name.toBytes()
            for name in self._face.tables["name"].names
            if name.string
        }

    def get_sfnt_table(self, name: str) -> dict[str, Any] | None:
        tables = self._face.tables
        return vars(tables[name]) if name in tables else None

    def get_char_index(self, codepoint: int) -> int:
        if name := self._face.characters.get(codepoint):
            return int(self._face.tables.getGlyphID(name))
        return _foreign_index(chr(codepoint)) if _is_wide(chr(codepoint)) else 0

    def get_kerning(self, left: int, right: int, mode: Kerning) -> int:
        if max(left, right) >= FIRST_FOREIGN:
            return 0
        name = self._face.tables.getGlyphName
        pixels = self._face.kerning.get((name(left), name(right)), 0) * self._scale
        return 64 * round(pixels) if mode is Kerning.DEFAULT else round(64 * pixels)

    def load_char(self, charcode: int, flags: object = None) -> Glyph:
        return self.load_glyph(self.get_char_index(charcode))

    def load_glyph(self, glyphindex: int, flags: object = None) -> Glyph:
        self._loaded = shape = self._face.shape(glyphindex)
        left, bottom, right, top = (round(64 * self._scale * x) for x in shape.box)
        return Glyph(
            bbox=(left, bottom, right, top),
            width=right - left,
            height=top - bottom,
            horiBearingX=left,
            horiBearingY=top,
            horiAdvance=round(64 * self._scale * shape.advance),
            linearHoriAdvance=round(65536 * self._scale * shape.advance),
        )

    def get_path(self) -> tuple[Any, Any]:
        return self._loaded.points * self._scale, self._loaded.codes

    def _font_with(self, char: str) -> "FT2Font | None":
        fonts = (self, *self._fallbacks)
        return next(
            (font for font in fonts if ord(char) in font._face.characters), None
        )

    def _layout(self, text: str, flags: object = None, **_: object) -> list[LayoutItem]:
        items: list[LayoutItem] = []
        x = 0.0
        owners = [self._font_with(char) for char in text]
        for i in range(1, len(text) - 1):  # the browser must order the words of Arabic
            if text[i] == " " and owners[i - 1] is owners[i + 1] is None:
                owners[i] = None
        for owner, pairs in itertools.groupby(zip(text, owners), lambda pair: pair[1]):
            run = [char for char, _ in pairs]
            font, previous = owner or self, 0
            for piece in run if owner else ["".join(run)]:
                index = (
                    font.get_char_index(ord(piece)) if owner else _foreign_index(piece)
                )
                if owner and items and unicodedata.combining(piece) == ABOVE:
                    items.append(font._accent(piece, index, items[-1]))
                    continue
                kern = font.get_kerning(previous, index, Kerning.UNFITTED) / 64
                items.append(LayoutItem(font, piece, index, x + kern, 0.0, kern))
                x += kern + font._face.shape(index).advance * font._scale
                previous = index
        return items

    def _accent(self, char: str, index: int, letter: LayoutItem) -> LayoutItem:
        """Centre an accent over its letter, and raise it over a tall one."""
        under = letter.ft_object.load_glyph(letter.glyph_index).bbox
        own = self.load_glyph(index).bbox
        short = self.load_char(ord("x")).bbox[3]
        x = (under[0] + under[2] - own[0] - own[2]) / 2 / 64
        y = max(0, under[3] - short) / 64
        return LayoutItem(self, char, index, letter.x + x, letter.y + y, 0)

    def set_text(self, string: str, angle: float = 0, flags: object = None) -> None:
        items = self._layout(string)
        ends, heights = [0], []
        for item in items:
            glyph = item.ft_object.load_glyph(item.glyph_index)
            ends.append(round(64 * item.x) + glyph.horiAdvance)
            heights += [round(64 * item.y) + glyph.bbox[k] for k in (1, 3)]
        self._width: int = max(ends)
        self._bottom: int = min(heights, default=0)
        self._top: int = max(heights, default=0)

    def get_width_height(self) -> tuple[int, int]:
        return self._width, self._top - self._bottom

    def get_descent(self) -> int:
        return -self._bottom
