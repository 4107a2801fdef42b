"""Each stand-in for a compiled part of matplotlib, against the real one."""

import importlib
import io
import re

import kiwisolver
import matplotlib
import numpy as np
import PIL.Image
import pytest
from matplotlib import _image, _layoutgrid, _path, font_manager, ft2font
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from book.tools import ROOT
from book.tools.live import runtime


def standin(name):
    return importlib.import_module(f"book.tools.live.standins.{name}")


our_path, our_image = standin("matplotlib._path"), standin("matplotlib._image")
our_fonts = standin("matplotlib.ft2font")
TURN = Affine2D().rotate(0.3).scale(2, 3).translate(1, -1)
SEEDS = range(40)


def random_path(seed, gaps=False):
    """A zigzag, closed if the seed is odd."""
    points = np.random.default_rng(seed).normal(size=(3 + seed % 7, 2)) * 5
    if gaps:
        points[1 + seed % (len(points) - 2)] = np.nan
    return Path([*points, points[0]], closed=True) if seed % 2 else Path(points)


def random_box(seed):
    return Bbox(np.random.default_rng([seed, 1]).normal(size=(2, 2)) * 5)


def test_the_page_has_the_versions_that_are_installed():
    def pins(path):
        return set(re.findall(r"(?m)^([\w-]+==[\w.]+)", path.read_text()))

    shipped = pins(runtime.BUNDLE / "plots.txt")
    assert f"matplotlib=={matplotlib.__version__}" in shipped
    assert shipped <= pins(ROOT / "requirements.txt")


@pytest.mark.parametrize("shape", [(2,), (0, 2), (9, 2)])
def test_affine_transform(shape):
    points = np.random.default_rng(0).normal(size=shape)
    ours, real = (m.affine_transform(points, TURN) for m in (our_path, _path))
    np.testing.assert_allclose(ours, real, strict=True)


def drawn(module, path, clip):
    """Each line or curve in the path's SVG, as its start and its other points."""
    codes = [b"M", b"L", b"Q", b"C", b"z"]
    text = module.convert_to_string(path, TURN, clip, False, None, 6, codes, False)
    found, here, start = [], [], []
    for code, numbers in re.findall(r"([MLQCz])([^MLQCz]*)", text.decode()):
        xy = start if code == "z" else [float(number) for number in numbers.split()]
        if code == "M":
            start = xy
        elif not np.allclose(here, xy[-2:]):
            found += here + xy
        here = xy[-2:]
    return found


@pytest.mark.parametrize(
    ("clip", "gaps"), [(None, False), (None, True), ((-6, -9, 8, 7), False)]
)
def test_svg_path_data(clip, gaps):
    paths = [random_path(seed, gaps) for seed in SEEDS]
    for path in [*paths, Path.circle(radius=0.5), Path(np.empty((0, 2)))]:
        ours, real = (drawn(module, path, clip) for module in (our_path, _path))
        np.testing.assert_allclose(ours, real, atol=1e-3)


def test_a_long_line_is_thinned_but_keeps_every_spike():
    y = np.random.default_rng(0).standard_cauchy(50_000)
    points = np.column_stack([np.arange(len(y)) / 1000, y])
    points[777] = np.nan
    arguments = (Path(points), None, True, None, False, 1, True, False, None)
    kept, codes = (part[:-1] for part in our_path.cleanup_path(*arguments))
    assert len(kept) < 2100
    assert (codes == Path.MOVETO).sum() == 2
    for column, heights in enumerate(points[:, 1].reshape(50, -1)):
        here = kept[np.floor(kept[:, 0]) == column, 1]
        assert (here.min(), here.max()) == (np.nanmin(heights), np.nanmax(heights))


def test_cleanup_and_polygons():
    for path in [*map(random_path, SEEDS), Path.circle()]:
        arguments = (path, TURN, True, None, False, 1, False, True, None)
        ours, real = (m.cleanup_path(*arguments) for m in (our_path, _path))
        np.testing.assert_array_equal(ours[1], real[1])
        used = ~np.isin(real[1], [Path.CLOSEPOLY, Path.STOP])
        np.testing.assert_allclose(ours[0][used], real[0][used])
    for path in map(random_path, SEEDS):
        for closed in (True, False):
            arguments = (path, TURN, 0, 0, closed)
            np.testing.assert_allclose(
                our_path.convert_path_to_polygons(*arguments),
                _path.convert_path_to_polygons(*arguments),
            )


@pytest.mark.parametrize(
    "name", ["clip_path_to_rect", "path_in_path", "path_intersects_path"]
)
def test_geometry_that_draws_nothing_is_refused(name):
    with pytest.raises(NotImplementedError, match="open it in Jupyter"):
        getattr(our_path, name)(Path.circle(), Path.circle(), True)


@pytest.mark.parametrize("counts", [(1, 0, 0), (1, 1, 9), (3, 2, 7), (5, 0, 2)])
def test_extents_of_a_collection(counts):
    paths = [random_path(seed, gaps=seed == 2) for seed in range(counts[0])]
    scales = [Affine2D().scale(k + 2).get_matrix() for k in range(counts[1])]
    offsets = np.random.default_rng(0).normal(size=(counts[2], 2))
    arguments = (TURN, paths, np.reshape(scales, (-1, 3, 3)), offsets, TURN)
    ours, real = (m.get_path_collection_extents(*arguments) for m in (our_path, _path))
    np.testing.assert_allclose(np.vstack(ours), np.vstack(real))


POINTS = np.random.default_rng(0).normal(size=(200, 2))
QUESTIONS = {
    "points_in_path": lambda s: (5 * POINTS, 0, random_path(s), TURN),
    "point_in_path": lambda s: (*POINTS[s], s % 3 - 1, Path.circle(), None),
    "path_intersects_rectangle": lambda s: (
        random_path(s),
        *random_box(s).extents / 3,
        s % 3 == 0,
    ),
    "count_bboxes_overlapping_bbox": lambda s: (
        random_box(s),
        np.array([random_box(k) for k in range(s + 1, s + 4)]),
    ),
    "is_sorted_and_has_non_nan": lambda s: (
        np.where(POINTS[s] > 0, np.nan, POINTS[s + 1]),
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_questions_about_paths(name):
    ours, real = (
        [getattr(module, name)(*QUESTIONS[name](seed)) for seed in SEEDS]
        for module in (our_path, _path)
    )
    assert len(np.unique(real)) > 1
    np.testing.assert_array_equal(ours, real)


@pytest.mark.parametrize("name", ["nearest", *our_image._FILTERS])
@pytest.mark.parametrize(
    "transform",
    [Affine2D().scale(3, 5), Affine2D().scale(-0.4, 0.4).translate(8, 0)],
    ids=["larger", "smaller"],
)
def test_resample(name, transform):
    source = np.random.default_rng(0).random((20, 20, 4))
    source[..., 3] = 1
    width, height = np.abs(transform.get_matrix().diagonal()[:2] * 20).astype(int)
    ours, real = np.zeros((2, height, width, 4))
    for module, out in [(our_image, ours), (_image, real)]:
        kind = getattr(module, name.upper())
        module.resample(source, out, transform, kind, True, 1, True, 4)
    # Agg rounds positions to 1/256 of a pixel.
    np.testing.assert_allclose(ours, real, atol=0.01)


def test_png():
    pixels = np.random.default_rng(0).integers(0, 256, (7, 5, 4), np.uint8)
    standin("PIL.Image").fromarray(pixels).save(file := io.BytesIO(), format="png")
    np.testing.assert_array_equal(PIL.Image.open(file), pixels)


def both_fonts(pattern):
    path = font_manager.findfont(pattern, fallback_to_default=False)
    fonts = our_fonts.FT2Font(path), ft2font.FT2Font(path)
    for font in fonts:
        font.set_size(100, 72)
    return fonts


@pytest.mark.parametrize(
    "pattern", ["DejaVu Sans", "DejaVu Sans:bold:oblique", "STIXGeneral", "cmr10"]
)
def test_glyphs(pattern):
    ours, real = both_fonts(pattern)
    for name in ("family_name", "style_name", "postscript_name", "units_per_EM"):
        assert getattr(ours, name) == getattr(real, name)
    assert ours.style_flags.value == real.style_flags.value
    assert ours.get_sfnt() == real.get_sfnt()
    for code in map(ord, "Ag2(%é√"):
        assert ours.get_char_index(code) == real.get_char_index(code)
        if not real.get_char_index(code):
            continue
        glyph = real.load_char(code, ft2font.LoadFlags.NO_HINTING)
        for name, value in vars(ours.load_char(code)).items():
            assert value == pytest.approx(getattr(glyph, name), abs=2, rel=1e-4), name
        grid = np.random.default_rng(0).uniform(-20, 90, (2000, 2))
        inside = [Path(*f.get_path()).contains_points(grid) for f in (ours, real)]
        assert (inside[0] != inside[1]).sum() < 0.02 * inside[1].sum()


@pytest.mark.parametrize("text", ["AVA To Wave", "slope −½", " x ", "ℓ₁ ≤ √n", ""])
def test_size_of_a_text(text):
    sizes = []
    for font in both_fonts("DejaVu Sans"):
        font.set_text(text, 0, flags=ft2font.LoadFlags.NO_HINTING)
        sizes.append(np.array([*font.get_width_height(), font.get_descent()]) / 64)
    np.testing.assert_allclose(*sizes, atol=0.1)  # a thousandth of the font's size


@pytest.mark.parametrize("text", ["R\u0302", "x\u0304", "θ\u0303"])
def test_an_accent_stands_just_above_its_letter(text):
    font = both_fonts("DejaVu Sans")[0]
    letter, accent = (
        Bbox.from_extents(
            np.divide(font.load_glyph(item.glyph_index).bbox, 64)
        ).translated(item.x, item.y)
        for item in font._layout(text)
    )
    assert 0 < accent.y0 - letter.y1 < 15
    assert accent.intervalx.mean() == pytest.approx(letter.intervalx.mean())


def test_text_that_no_font_has_is_one_glyph_for_the_browser():
    items = both_fonts("DejaVu Sans")[0]._layout("n 個の点 n")
    assert [item.char for item in items] == ["n", " ", "個の点", " ", "n"]
    assert items[3].x - items[2].x == pytest.approx(300)


def constrained_positions():
    figure = Figure(layout="constrained")
    FigureCanvasAgg(figure)
    left, right = figure.subfigures(1, 2, width_ratios=[2, 1])
    axes = left.subplot_mosaic("AB;AC", height_ratios=[1, 3])
    axes["C"].set(xlabel="x", ylabel="two\nlines", title="title")
    right.colorbar(right.subplots().pcolormesh([[1, 2]]), location="bottom")
    figure.suptitle("above")
    figure.draw_without_rendering()
    return [ax.bbox.extents for ax in figure.axes]


def test_constrained_layout(monkeypatch):
    assert _layoutgrid.kiwi is kiwisolver
    real = constrained_positions()
    monkeypatch.setattr(_layoutgrid, "kiwi", standin("kiwisolver"))
    np.testing.assert_allclose(constrained_positions(), real, atol=1e-3)
