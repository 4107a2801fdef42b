"""Each check can fail: a sound page passes, and each fault put into it is named."""

import json
import os

import pytest
from PIL import Image

from .audit import MOST_BYTES, Auditor
from .server import SITE, serve
from .visits import DESKTOP, PHONE

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>A page</title>
<meta name="viewport" content="width=device-width">
<style>body { margin: 16px }
@media (prefers-color-scheme: dark) { body { background: #111; color: #eee }
a { color: #9cf } img { filter: invert(1) brightness(4) } }</style>
<article><h1 id="top">A page</h1><p><a href="#top">Up</a> <code>$ make :::</code></p>
<div tabindex="0" style="overflow-x: auto"><p style="width: 2000px">Wide.</p></div>
<details><summary>Folded</summary>CONTENT</details></article></html>"""
SHOW = "show(image, this.value)"


def figure(script=SHOW):
    return (
        """<script>function show(image, name) {
            const next = Object.assign(image.cloneNode(), {src: name + ".png"});
            next.decode().then(() => image.replaceWith(next));
        }</script>"""
        '<figure class="explore"><input type="range" max="2" value="1" aria-label="n" '
        f"oninput=\"const image = this.parentNode.querySelector('img'); {script}\">"
        '<div class="panels"><img src="1.png" alt="A coloured square."></div></figure>'
    )


# Faults of different kinds share a page, since a page costs more than a fault.
FAULTY = [
    {
        "outside request": '<script src="https://example.invalid/a.js"></script>',
        "script error": "<script>missing()</script>",
        "broken link": '<a href="nowhere.html">A link</a>',
        "broken anchor": '<a href="#nowhere">A link</a>',
        "formula": "<mjx-merror>Undefined control sequence</mjx-merror>",
        "raw markup": "<p>:::{prf:theorem} Massart</p>",
        "alt text": '<img src="0.png" alt="0.png">',
        "sideways scroll": '<p style="width: 500px">Too wide for a phone.</p>',
        "axe": '<p style="color: #222">Unreadable in the dark theme.</p>',
    },
    {
        "missing file": '<script src="/0.png"></script>',  # ignores the sub-path
        "broken link": '<a href="/0.png">Ignores the sub-path</a>',
        "script error": "<script>console.error('caught')</script>",
        "formula": '<span class="math">x^2</span>',
        "raw markup": "<p>See [chapter 5](05-counting.ipynb).</p>",
        "too heavy": f"<!--{'x' * MOST_BYTES}-->",
        "dead control": figure("show(image, 1)"),
    },
    {
        "formula": "<p>A stray $x here.</p>",
        "sideways scroll": '<div style="overflow: clip"><pre style="width: 500px">'
        "Cut off.</pre></div>",
        "no margin": "<style>body { margin-inline: 0 }</style>",
        "missing frame": """<div data-frames='["lost"]'></div>""",
        "dead control": "<button>Nothing happens</button>",
        "picture jumps": figure(f"image.width = 50; {SHOW}"),
    },
    {
        "picture blanks": figure(
            "image.style.opacity = 0; requestAnimationFrame(() => setTimeout(() => "
            f"{{ image.style.opacity = 1; {SHOW} }}, 50))"
        ),
    },
    {
        "faint colour": "<style>.panels img { filter: invert(0.8) }</style>",
        "shared state": figure() + figure(f"document.images[0].remove(); {SHOW}"),
    },
    {
        "English left": "<script>document.documentElement.lang = 'ja'</script>",
        "wrapped table": '<div class="cell_output"><pre style="white-space: pre-wrap; '
        f'line-height: 20px">a  b\n{"1  " * 30}</pre></div>',
        "no download": '<div class="live-jupyter">This cell needs Jupyter.</div>',
        "out of reach": '<div class="tag_task"><p style="height: 900px">A task.</p>'
        '<a data-do="run">Run</a></div>',
        "needless scroll": '<span class="wide-math">x</span>',
        "broken image": '<img src="page.html" alt="Not an image at all.">',
        "dead control": figure(""),
    },
]


@pytest.fixture(scope="module")
def auditor(browser):
    """One for all the pages, as in test_site.py: a sound page must hide no fault."""
    return Auditor(browser)


@pytest.fixture
def faults(auditor, tmp_path):
    for name, grey in [("0", 0), ("1", 100), ("2", 200)]:
        Image.new("L", (20, 20), grey).save(tmp_path / f"{name}.png")

    def kinds(content, screen=PHONE, also_on=None, base=None, patience=20_000):
        (tmp_path / "page.html").write_text(PAGE.replace("CONTENT", content))
        with serve(tmp_path) as served:
            address = base or served
            found = auditor.audit(
                tmp_path, address, "page.html", screen, also_on, patience
            )
        return {fault.partition(":")[0] for fault in found}

    return kinds


@pytest.mark.parametrize(
    "screens", [[DESKTOP], [PHONE, DESKTOP]], ids=["desktop", "phone"]
)
def test_a_sound_page_passes(faults, screens):
    assert faults(figure() * 2, *screens) == set()


@pytest.mark.parametrize("planted", FAULTY, ids=lambda planted: [*planted][0])
def test_each_fault_is_found(faults, planted):
    patience = 200 if "<figure" in planted.get("dead control", "") else 20_000
    assert faults("".join(planted.values()), patience=patience) == set(planted)


@pytest.mark.parametrize(
    "odd",
    [
        '<div><p style="color: #222">Faint.</p></div>',
        '<div style="background: #ddd"><p>Faint.</p></div>',
        '<div style="opacity: 0.2"><p>Faint.</p></div>',
        '<div><p style="color: #222">Faint.</p></div>' * 5,
        '<style>.faint { color: #222 }</style><div><p class="faint">Faint.</p></div>',
        '<div><p>A <a href="#top"></a> link with no name.</p></div>',
        '<div><p><span role="img">A picture</span> with no name.</p></div>',
        '<table><tr><td>Sound.<tr><td style="color: #222">Faint.<tr><td>Sound.</table>',
    ],
    ids=["ink", "paper", "opacity", "many", "class", "link", "role", "row"],
)
def test_axe_finds_a_fault_among_longer_texts_that_are_sound(faults, odd):
    sound = "<div><p>A longer text, which is easy to read.</p></div>" * 5
    assert faults(sound + odd + sound) == {"axe"}


@pytest.mark.parametrize(
    "query, style, kind",
    [
        ("prefers-color-scheme: light", "color: #ddd", "axe"),
        ("min-width: 960px", "opacity: 0.2", "axe"),
        ("min-width: 960px", "width: 2000px", "sideways scroll"),
    ],
)
def test_a_fault_on_the_second_screen_alone_is_found_each_time(
    faults, query, style, kind
):
    text = (
        "<p>A longer text, which is easy to read.</p>" * 3 + '<p class="odd">Odd.</p>'
    )
    assert faults(text, also_on=DESKTOP) == set()
    for _ in range(2):
        rule = f"<style>@media ({query}) {{ .odd {{ {style} }} }}</style>"
        assert faults(rule + text, also_on=DESKTOP) == {kind}


def test_a_fault_that_only_the_second_screen_shows_is_found(faults):
    rule = "<style>@media (max-width: 960px) { .odd { display: none } }</style>"
    sound = '<p>A <a href="#top">link</a> and a <span>word</span>.</p>'
    assert faults(sound + "<p>A <span></span> gap.</p>", also_on=DESKTOP) == set()
    nameless = '<p class="odd">A <span role="img"></span> picture.</p>'
    assert faults(rule + sound + nameless, also_on=DESKTOP) == {"axe"}


def test_one_faint_character_does_not_hide_a_faint_text(faults):
    faint = '<p style="color: #333">{}</p>'
    assert faults(faint.format("x")) == set()
    assert faults(faint.format("Faint.")) == {"axe"}


@pytest.mark.site
@pytest.mark.parametrize(
    "tex, found",
    [(r"\(\frac13\)", []), (r"\({\frac1\)", ["formula"]), (r"\frac13", ["formula"])],
)
def test_a_formula_that_need_not_be_drawn_is_read(faults, served, tmp_path, tex, found):
    (tmp_path / "mathjax").symlink_to(SITE / "_static" / "mathjax")
    mathjax = (
        "<script>MathJax = {loader: {load: ['input/tex', 'output/chtml']}}</script>"
        '<script defer src="mathjax/startup.js"></script>'
    )
    formula = '<p><span class="math">{}</span></p>'
    both = formula.format(r"\(\frac12\)") + formula.format(tex)
    assert faults(mathjax + both) == set(found)


@pytest.mark.parametrize(
    "needs, name, found",
    [([0], "a", []), ([], "a", ["looks current"]), ([0], "z", ["edit left out"])],
)
def test_a_cell_that_an_edit_would_miss_is_found(faults, tmp_path, needs, name, found):
    def cell(name, code, needs):
        return (
            f'<div class="cell"><div class="cell_input"><pre>{code}</pre></div>'
            f'<div class="live-bar" data-cell="{name}" data-needs="{needs}"></div>'
            '<div class="cell_output"><pre>3</pre></div></div>'
        )

    notebook = {"cells": [{"id": name, "source": ["import numpy as np"]}]}
    (tmp_path / "page.ipynb").write_text(json.dumps(notebook))
    content = cell("a", "import numpy as np", []) + cell("b", "x = np.pi", needs)
    content += '<p><a download href="page.ipynb">Download</a></p>'
    assert faults(content, base=f"{tmp_path.as_uri()}/") == set(found)


def test_a_file_that_the_browser_has_cached_still_counts(auditor, tmp_path):
    (tmp_path / "large.js").write_text(f"//{'x' * MOST_BYTES}")
    os.utime(tmp_path / "large.js", (0, 0))  # a browser caches an old file for longer
    page = PAGE.replace("CONTENT", '<script src="large.js"></script>')
    (tmp_path / "page.html").write_text(page)
    with serve(tmp_path) as base:
        for _ in range(2):
            [fault] = auditor.audit(tmp_path, base, "page.html", PHONE)
            assert fault.startswith("too heavy")


def test_a_page_that_needs_a_server_fails_from_a_file(faults, tmp_path):
    content = figure() + "<script>fetch('0.png')</script>"
    assert faults(content) == set()
    assert faults(content, base=f"{tmp_path.as_uri()}/") == {"script error"}
