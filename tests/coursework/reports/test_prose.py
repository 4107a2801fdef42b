"""Mathematics as JupyterLab shows it, and text that stays text."""

import re

import pytest

from coursework.reports import pages, prose


def drawn(html):
    """The characters of each formula, from the names of the glyphs that it uses."""
    return [
        "".join(chr(int(code, 16)) for code in re.findall(r'#MJX-[\w-]+-(\w+)"', svg))
        for svg in html.split('<span class="math')[1:]
    ]


@pytest.mark.parametrize(
    "source, characters",
    [
        (r"$a_1 * b_1 * c$", ["𝑎1∗𝑏1∗𝑐"]),
        (r"$\boldsymbol\sigma$", ["𝝈"]),
        ("So\n\\begin{align*}\na &= b \\\\\n- c &\\le d\n\\end{align*}", ["𝑎=𝑏−𝑐≤𝑑"]),
        ("$$\n\\begin{aligned}a\n\n=\n- b\\end{aligned}\n$$", ["𝑎=−𝑏"]),
        (r"$\newcommand{\E}{\mathbb E}$ so $\E X$", ["", "𝔼𝑋"]),
        (r"$\operatorname*{arg}_h$, \(x\) and \\[y\\]", ["argℎ", "𝑥", "𝑦"]),
        ("| a |\n|---|\n| $|x|$ |", ["|𝑥|"]),
        (r"$\text{if $x$}$", ["if\xa0𝑥"]),
        ("`$x$`, \\$5 and \\$6\n\n```\n$y$\n```\n\n    $z$", []),
        ("It costs $5.\n\nAnd $6.", []),
    ],
)
def test_formulas_are_drawn(source, characters):
    html = prose.render(source)
    assert [text.replace(" ", "\xa0") for text in drawn(html)] == characters
    assert prose.HELD not in html and 'class="tex"' not in html


def test_a_page_holds_the_outline_of_every_glyph():
    body = prose.render(r"$\aleph$") + prose.render(r"$\left(\frac12\right)$")
    used = set(re.findall(r'href="#([\w-]+)"', body))
    assert len(used) == 5
    page = pages.HTML.from_string(
        "{% extends 'base.html' %}{% block body %}{{ html | safe }}{% endblock %}"
    ).render(html=body, title="", script="")
    assert set(re.findall(r'<path id="([\w-]+)"', page)) == used


def test_macros_hold_in_a_notebook_and_in_no_other():
    macros = prose.definitions(["text", r"$$\def\R{\mathbb R} \renewcommand{\le}{>}$$"])
    assert drawn(prose.render(r"$\R \le$", macros)) == ["ℝ>"]
    assert drawn(prose.render(r"$\R \le$")) == ["\\R≤"]


@pytest.mark.parametrize("source", [r"$\frac{a$", r"$\def\a{\a}\a$"])
def test_a_broken_formula_shows_as_typed(source):
    assert f'<code class="tex">{source}</code>' in prose.render(f"{source} and $x$")


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script> <img src=x> [a](javascript:b) ![a](b.png)",
        r'$\text{<img src=x>} \href{javascript:b}{a} \color{" onload="b}{a}$',
        r'$\mmlToken{mi}[href="javascript:b" style="position:fixed"]{a}$',
        "$x$ \ue0007\ue000 &#xE000;9&#57344; &#xE0\ue00000;9&#xE0\ue00000;",
    ],
)
def test_markup_stays_text(source):
    html = re.sub(r'aria-label="[^"]*"', "", prose.render(source))
    assert not re.search(r'<(script|img|a)\b|onload="|position:', html)


def test_jupyter_is_given_no_html_outside_formulas():
    assert prose.inert("<b> $a<b$ `<i>`") == "&lt;b> $a<b$ `<i>`"
