"""matplotlib in the page's Python draws what it draws in CPython."""

import base64
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from book.tools.live.inpage import plots
from tests.live import page_python

from . import plot_gallery

HERE = Path(__file__).parent
LINE = "plt.plot(X)"
REFUSED = {
    "plt.plot(X); plt.savefig('a.png')": "any format but SVG",
    "plt.Figure().savefig('a.pdf')": "any format but SVG",
    "from matplotlib.backends.backend_pdf import PdfPages as P; P('a')": "but SVG",
    "plt.imread('a.png')": "image files",
    "plt.imsave('a.png', HEIGHT)": "image files",
    "plt.imshow(HEIGHT, interpolation='sinc')": "'sinc'",
    "plt.tricontour(*normal(3, 9))": "triangles",
    "plt.rcParams['text.usetex'] = True; plt.plot(X)": "LaTeX",
    "plt.rcParams['path.sketch'] = 1, 100, 2; plt.plot(X)": "sketched",
    "import matplotlib.animation as a; a.FuncAnimation(plt.gcf(), id)": "animation",
}
SAME_AS_LINE = [  # they run after REFUSED, whose settings must not last
    "plt.plot(X); plt.show(); plt.clf()",
    "plt.plot(X); plt.gcf().show(); plt.gcf().canvas.draw()",
    "import matplotlib; matplotlib.use('TkAgg'); plt.plot(X)",
    "from pylab import *; plot(X)",
    "plt.plot(X); plt.savefig('a.svg'); assert '</svg>' in open('a.svg').read()",
]
TWO = "plt.plot(X); plt.show(); plt.plot(-X)"
ODD_TEXT = r"plt.title('\beta </text> & --> 図 <b>')"
BLOCK = 6  # pixels
#: How far the mean colour of a block may be off, of 255. Smoothing of edges differs.
TOLERANCE = 40
DRAW = """async (src) => {
    const image = Object.assign(new Image(), {src});
    await image.decode();
    const [width, height] = [480, Math.round((480 * image.height) / image.width)];
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    const pen = canvas.getContext("2d", {willReadFrequently: true});
    pen.fillStyle = "white";
    pen.fillRect(0, 0, width, height);
    pen.drawImage(image, 0, 0, width, height);
    return canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture(scope="module")
def results():
    attempts = [LINE, *REFUSED, *SAME_AS_LINE, TWO, ODD_TEXT]
    files = {
        "plot_gallery.py": (HERE / "plot_gallery.py").read_bytes(),
        "attempts.json": json.dumps(attempts).encode(),
    }
    script = (HERE / "plots_in_page.py").read_text(encoding="utf-8")
    return json.loads(page_python.run(script, files, ("packages.zip", "plots.zip")))


@pytest.fixture(scope="module")
def pixels(browser):
    """A function that draws SVG as an image, as the page does."""
    page = browser.new_page()

    def shown(svg):
        address = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
        png = base64.b64decode(page.evaluate(DRAW, address))
        picture = Image.open(io.BytesIO(png))
        return np.asarray(picture.convert("RGB").reduce(BLOCK), int)

    yield shown
    page.close()


@pytest.mark.parametrize("draw", plot_gallery.PICTURES, ids=lambda draw: draw.__name__)
def test_the_picture_is_that_of_real_matplotlib(draw, results, pixels):
    with plt.rc_context():
        plots.restyle()
        plt.rcParams["text.hinting"] = "no_hinting"  # or Agg rounds widths for layouts
        draw()
        real = plots.svg(plt.gcf())
        plt.close("all")
    ours, real = pixels(results[draw.__name__]), pixels(real)
    assert np.abs(real - 255).max() > TOLERANCE  # so an empty picture would fail
    assert np.abs(ours - real).max() < TOLERANCE


@pytest.mark.parametrize("code", REFUSED)
def test_what_cannot_be_drawn_gets_a_plain_message(code, results):
    assert results[code].startswith("CannotDraw: Python in the browser cannot")
    assert REFUSED[code] in results[code]


@pytest.mark.parametrize("code", SAME_AS_LINE)
def test_habits_from_scripts_give_one_picture(code, results):
    assert len(results[LINE]) == 1
    assert results[code] == results[LINE]


def test_show_ends_a_figure(results):
    first, second = results[TWO]
    assert [first] == results[LINE] != [second]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_any_label_gives_valid_svg(results):
    assert texts(*results[ODD_TEXT]) == ["\N{REPLACEMENT CHARACTER}", "図"]


def test_an_edition_leaves_its_characters_to_the_browser(results):
    assert sorted(texts(results["edition"])) == sorted(["回数", "平", "均"])
    assert 'xml:lang="ja"' in results["edition"]
