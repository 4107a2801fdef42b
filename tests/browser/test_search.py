"""Search on the built site, served and opened from a file."""

import posixpath
import re

import pytest
from playwright.sync_api import expect

from book.tools import ROOT, contents
from book.tools.source import markup, notebooks
from book.tools.translation import languages

from .server import SITE
from .visits import DESKTOP, HANDS, press

pytestmark = pytest.mark.site

KINDS = {
    "en": "Definition Lemma Proposition Theorem Corollary Exercise",
    "ja": "定義 補題 命題 定理 系 演習",
    "zh": "定义 引理 命题 定理 推论 习题",
}
# The first results of each query, until they hold its places or number `most`.
FIRST_RESULTS = """all => Promise.all(all.map(async ([query, places, most]) => {
    const found = [];
    for await (const {url} of bookIndex.find(query)) {
        // A heading with an apostrophe has two ids. The sources link to the second.
        found.push(new URL(url.replace(/-s(?=-|$)/g, "s"), location).href);
        if (found.length === most || places.every(p => found.includes(p))) break;
    }
    return found;
}))"""


@pytest.fixture(scope="module")
def page(tabs, served):
    """One search page, for the tests that only ask. A file spares many requests."""
    with tabs.open((SITE / "search.html").as_uri(), DESKTOP) as opened:
        yield opened


def ask(page, query):
    """The addresses of the results."""
    field = page.locator(".bd-search-container input")
    field.fill(query)
    field.press("Enter")
    quoted = re.compile(f"[“「]{re.escape(query)}[”」]")
    expect(page.locator(".search-summary")).to_contain_text(quoted)
    links = page.locator("#search-results li > a")
    return links.evaluate_all("links => links.map(a => a.getAttribute('href'))")


@pytest.mark.parametrize("hand", HANDS)
def test_a_search_leads_to_the_passage(read, hand):
    page = read(
        "book/bibliography.html", hand, formulas="some" if hand == "finger" else "none"
    )
    if hand == "keyboard":
        page.keyboard.press("ControlOrMeta+k")
    else:
        press(page.locator(".search-button__button:visible").last, hand)
    form = page.locator("dialog[open] form")
    letters_start = form.locator("input").evaluate(
        "i => i.getBoundingClientRect().x + parseFloat(getComputedStyle(i).paddingLeft)"
    )
    magnifier = form.locator(".fa-magnifying-glass").bounding_box()
    assert magnifier["x"] + magnifier["width"] < letters_start
    page.keyboard.type("Hoeffding's lemma")
    page.keyboard.press("Enter")
    press(page.locator("#search-results li > a").first, hand)
    expect(page.locator(":target")).to_contain_text("Hoeffding’s lemma")
    expect(page.locator(":target")).to_be_in_viewport()


def test_the_right_passage_comes_first(page):
    for query in ["McDiarmid's inequality", "McDiarmid’s inequality", "mcdiarmid"]:
        assert re.search("background.html#.*mcdiarmid", ask(page, query)[0])
    for name in ["Figure 1.1", "Figure 11.1"]:
        ask(page, name)
        first = page.locator("#search-results li > a").first
        expect(first).to_have_text(re.compile(rf"^{name}( \(|$)"))
    assert ask(page, "stump_complexity")[0].endswith("#radlib.stump_complexity")
    for query in ["対称", "对称", "補題"]:
        assert "glossary.html" in ask(page, query)[0]
    assert ask(page, "Ｔｈｅｏｒｅｍ　４．２") == ask(page, "Theorem 4.2")


def test_american_spellings_find_the_same(page):
    for american, british in [
        ("symmetrization", "symmetrisation"),
        ("generalize", "generalise"),
        ("neighbor", "neighbour"),
        ("labeled points", "labelled points"),
        ("labelling", "labeling"),
        ("centered", "centred"),
        ("color", "colour"),
    ]:
        assert ask(page, american) == ask(page, british) != []
    assert ask(page, "sample size") != []


def test_excerpts_are_readable_and_there_are_more(read):
    page = read("search.html?q=supremum", formulas="none")
    excerpts = page.locator("#search-results li p")
    expect(excerpts).to_have_count(10)
    page.get_by_role("button", name="Show more").click()
    expect(excerpts).to_have_count(20)
    assert not re.search(r"[\\$]|&[lg]t;|&amp;", "".join(excerpts.all_inner_texts()))
    marked = page.locator("#search-results mark").all_inner_texts()
    assert len(marked) >= 15 and all("suprem" in word.lower() for word in marked)


def test_a_miss_says_so_and_a_query_stays_text(page):
    for query in ["xylophone", "<b>giraffe</b>", "Theorem 99.9", "(((", "\\"]:
        assert ask(page, query) == []
        expect(page.locator(".search-summary")).to_contain_text("Nothing matches")


def glossary(language):
    """Yield each term in that language, with the addresses of its entry and place."""
    text = (ROOT / "book" / "glossary.md").read_text(encoding="utf-8")
    entries = re.findall(r'^<a id="(.+?)"></a>(.+)\n.*\]\((.+)\)', text, re.MULTILINE)
    assert len(entries) == text.count("<a id=") > 100
    for anchor, head, link in entries:
        terms = re.sub(r"<.*?>|[*\\]", "", head).split(" · ")
        place = posixpath.normpath(f"book/{re.sub('[.](md|ipynb)', '.html', link)}")
        for term in re.split("[(),（）、]", terms[list(KINDS).index(language)]):
            if term.strip():
                yield term.strip(), {f"book/glossary.html#{anchor}", place}


def numbered_results(language):
    """Yield each number, such as "Theorem 4.2", with the address of its result.

    An edition renames the results of its English pages by rule, so one of a kind does.
    """
    renamed = set()
    kinds = dict(zip(KINDS["en"].split(), KINDS[language].split()))
    for page in contents.pages():
        if page.number:
            prose = notebooks.prose(notebooks.read(page.path))
        else:
            prose = page.path.read_text(encoding="utf-8")
        for label, name in markup.names(prose, page.number).items():
            kind, number = name.split()
            if language != "en" and page.name not in languages.translated_pages():
                if kind in renamed:
                    continue
                renamed.add(kind)
            space = "" if language == "zh" else " "
            yield f"{kinds[kind]}{space}{number}", {f"{page.name}.html#{label}"}


@pytest.mark.parametrize("language", KINDS)
def test_every_term_and_numbered_result_comes_first(read, language):
    folder = "" if language == "en" else f"{language}/"
    files = f"{SITE.as_uri()}/"  # which spares hundreds of requests
    page = read(f"{folder}search.html", base=files, formulas="none")

    def address(place):
        translated = place.partition(".")[0] in languages.translated_pages()
        return files + folder * translated + place

    # Two entries can share a term, and a heading can have it as its title.
    searches = [
        (query, [*map(address, places)], most)
        for named, most in [(glossary, 5), (numbered_results, 1)]
        for query, places in named(language)
    ]
    missed = {
        query: found
        for (query, places, _), found in zip(
            searches, page.evaluate(FIRST_RESULTS, searches)
        )
        if not set(places) <= set(found)
    }
    assert missed == {}


@pytest.mark.parametrize(
    "language, queries",
    [
        ("ja", "ラデマッハ複雑度|ヘフディングの不等式|積率母関数|マッハ複雑"),
        ("zh", "Hoeffding 引理|经验误差|定理2.1"),
    ],
    ids=["ja", "zh"],
)
def test_an_edition_finds_and_marks_words(read, language, queries):
    page = read(f"{language}/search.html", formulas="none")
    for query in queries.split("|"):
        assert [url for url in ask(page, query) if not url.startswith("../")], query
        marked = "".join(page.locator("#search-results mark").all_inner_texts())
        assert query.replace(" ", "") in marked
        assert "\u2063" not in page.locator("#search-results").text_content()
