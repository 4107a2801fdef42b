"""The parts of `make pdf`. test_course_site.py prints a whole one and reads it back."""

import re

import pytest

from book.tools import SUBTITLE, TITLE, contents, pdf

pytestmark = pytest.mark.site


def test_the_books_own_cover_has_its_title_and_subtitle():
    assert f"<h1>{TITLE}</h1><p>{SUBTITLE}</p>" in pdf._front_matter([])


def test_letters_are_not_rounded_to_whole_pixels(browser, served):
    page = browser.new_page()
    page.goto(f"{served}search.html")
    small, large = page.evaluate(
        """async () => {
            await document.fonts.load('14px "Source Serif 4"');
            return [14, 140].map(size => {
                const line = document.body.appendChild(document.createElement("nobr"));
                line.style = `position: absolute; font: ${size}px "Source Serif 4"`;
                line.textContent = "a".repeat(100);
                return line.getBoundingClientRect().width / size;
            });
        }"""
    )
    page.close()
    assert small == pytest.approx(large, rel=0.002)


def test_every_page_but_the_table_is_printed_and_each_part_opens_once():
    names, parts = zip(*pdf.order())
    assert {page.name for page in contents.pages()} - set(names) == {"book/your-table"}
    captions = dict.fromkeys(page.part for page in contents.pages() if page.part)
    assert [part for part in parts if part] == list(captions)


def test_the_contents_keep_the_formulas_of_headings(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "SITE", tmp_path)
    (tmp_path / "page.html").write_text(
        r'<article><section id="top"><h1>Title</h1><section id="root"><h2>And '
        r'<span class="math">\(\sqrt d\)</span> larger<a class="headerlink">#</a></h2>'
    )
    assert pdf.headings_of("page") == [("top", "Title"), ("root", "And √d larger")]


def test_folded_code_is_printed_when_the_text_refers_to_it(browser):
    def cell(name):
        code = f"<pre>\n\ndef {name}(): pass</pre>"
        return f'<div class="cell"><details class="hide">{code}</details></div>'

    page = browser.new_page()
    page.set_content(
        '<article class="bd-article"><p>The folded cell boosts.</p>'
        f"<p>Wait.</p>{cell('boost')}<p>Look.</p>{cell('draw')}{cell('gap')}"
        '<p>Use <code class="literal">gap(x, y)</code>.</p></article>'
    )
    page.add_style_tag(path=pdf.ROOT / "book" / "_static" / "print.css")
    page.emulate_media(media="print")
    page.evaluate(pdf.PREPARE, ["file:///site/", "", []])
    assert re.findall(r"def (\w+)", page.inner_text("article")) == ["boost", "gap"]
    page.close()
