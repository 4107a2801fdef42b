"""Cutting pages into passages, and holding the translations to their originals."""

import re

import pytest
from babel.messages import Catalog
from nbformat import v4

from book.tools import ROOT, TITLE, contents, questions
from book.tools.source import notebooks
from book.tools.translation import __main__ as command
from book.tools.translation import agreement, catalogue, languages
from book.tools.translation.passages import NOT_PROSE, Translator
from radlib import words

each_language = pytest.mark.parametrize(
    "language", languages.known().values(), ids=languages.known()
)

PAGE = r"""<div>

## A title

The mean is $1/n$.

:::{prf:theorem} Its name
:label: thm-one

1. First item.

$$
x \text{ and } y
$$
:::

| symbol | $n$ |

```python
print("code stays")
```"""
GERMAN = {
    ("heading", "A title"): "Ein Titel",
    ("c", "The mean is $1/n$."): "Das Mittel ist $1/n$.",
    ("c", "Its name"): "Sein Name",
    ("c", "First item."): "Erster Punkt.",
    ("formula", " and "): " und ",
    ("c", "symbol"): "Zeichen",
}


def translator(tmp_path, entries):
    known = Catalog()
    for (context, english), text in entries.items():
        known.add(english, text, context=context)
    catalogue.write(known, tmp_path / "de" / "page.po")
    found = catalogue.Catalogue(tmp_path / "de" / "page.po")
    return Translator(found, "[stale]", lambda hashes, _, text: f"{hashes} {text}")


def test_prose_is_translated_and_the_rest_is_kept(tmp_path):
    expected = PAGE
    for (_, english), text in GERMAN.items():
        expected = expected.replace(english, text)
    assert translator(tmp_path, GERMAN).markdown(PAGE, "c") == expected


def test_a_changed_passage_shows_in_english_and_is_named(tmp_path):
    german = translator(tmp_path, GERMAN)
    text = german.markdown(PAGE.replace("1/n", "2/n"), "c")
    assert "The mean is $2/n$. [stale]" in text and text.count("[stale]") == 1
    assert german.catalogue.stale(german.catalogue.requested) == ["The mean is $2/n$."]


def test_a_translation_with_a_wrong_formula_is_never_shown(tmp_path):
    wrong = GERMAN | {("c", "The mean is $1/n$."): "Das Mittel ist $2/n$."}
    assert "The mean is $1/n$. [stale]" in translator(tmp_path, wrong).markdown(
        PAGE, "c"
    )


def test_a_question_keeps_its_label_and_its_arithmetic(tmp_path):
    source = """ask.number("q-half", "σ: half " "of @n?", given={"nn": [1], "n": [4]},
        answer=lambda n, nn: n / 2, decimals=0, why=r"It is $\\frac n2$.")"""
    entries = {
        ("q-half", "σ: half of @n?"): "σ: @{n}の半分は？",
        ("q-half", r"It is $\frac n2$."): r"$\frac n2$ です。",
    }
    cell = v4.new_code_cell(translator(tmp_path, entries).question(source))
    [shown] = questions.of_cell(cell).public
    assert (shown.label, shown.text, shown.answer) == ("q-half", "σ: 4の半分は？", 2)


@pytest.mark.parametrize(
    "english, translation, fault",
    [
        ("It is $a$.", "$b$ だ。", "formulas"),
        ("It is 0.25.", "0.52 だ。", "numbers"),
        ("Twelve points.", "13 点。", "numbers"),
        ("See [it](a.md#x).", "[それ](a.md#y)", "links"),
        ("Call `sup`.", "`max` を呼ぶ。", "code"),
        ("By {prf:ref}`thm-a`.", "{prf:ref}`thm-b` より。", "references"),
        ("Best of {0}", "最良", "blanks"),
        ("It is @n.", "@m だ。", "blanks"),
        ("A **word**.", "これは**「語」**です。", "emphasis"),
    ],
)
def test_a_difference_from_the_original_is_found(english, translation, fault):
    assert agreement.faults(english, translation)[0].startswith(fault)


def test_order_and_spelled_numbers_may_differ():
    english = "Twelve of two hundred have $a$ above $b$, in 1,000 draws."
    assert (
        agreement.faults(english, "1000 回で、$b$ より $a$ が大きいのは 200 中 12。")
        == []
    )


@pytest.mark.parametrize(
    "text, template",
    [
        ("Best of 20: −0.25, or 2/3", "Best of {0}: {1}, or {2}"),
        ("最良 20 と S_1", "最良 {0} と S_1"),
        ("x[0] has 95% of $10^{3}$", "x[0] has {0} of $10^{3}$"),
    ],
)
def test_a_figures_numbers_are_taken_out_and_put_back(text, template):
    found, numbers = words.without_numbers(text)
    assert (found, words.fill(found, numbers)) == (template, text)


def test_a_number_is_filled_in_straight_after_a_letter_of_any_script():
    assert words.fill("最良の{0}個, n{1}", (20, 3)) == "最良の20個, n3"


@each_language
def test_formulas_numbers_and_links_equal_the_originals(language):
    assert list(command.faults(language)) == []


@pytest.mark.site
@each_language
def test_no_passage_is_stale(language):
    """docs/translating.md says how to mend what this names."""
    stale = list(command.stale(language))
    assert not stale, "\n".join(stale)


@each_language
def test_the_glossarys_terms_are_the_ones_in_use(language):
    """A page that keeps using a term must use the glossary's word for it."""
    glossary = (ROOT / "book" / "glossary.md").read_text(encoding="utf-8")
    pattern = rf'\*\*([^*]+)\*\*.*?<span lang="{language.code}[\w-]*">([^<]+)'
    terms = re.findall(pattern, glossary)
    assert len(terms) > 30
    unused = []
    for file in (languages.FOLDER / language.code).glob("*.po"):
        passages = [(prose(m.id), m.string) for m in catalogue.read(file) if m.id]
        for english, listed in terms:
            term = english.partition(" (")[0].partition(",")[0].lower()
            whole = re.compile(rf"\b{re.escape(term)}\b")
            uses = [
                text
                for source, text in passages
                if term in source and whole.search(source)
            ]
            forms = [form for form in re.split("[（）、，／]", listed) if form]
            found = sum(
                any(f in text.replace(" ", "") for f in map(squeezed, forms))
                for text in uses
            )
            if len(uses) >= 3 and found < len(uses) / 2:
                unused.append(
                    f"{file.name}: {english} is {listed} in {found} of {len(uses)}"
                )
    assert unused == []


def prose(english):
    """A passage without the book's name, its links' targets and its code."""
    return NOT_PROSE.sub(" ", english.replace(TITLE, "")).lower()


def squeezed(text):
    return text.replace(" ", "")


@pytest.mark.site
@each_language
def test_an_editions_code_is_the_english_code(language):
    def code(folder, name):
        cells = notebooks.code_cells(notebooks.read(folder / "downloads" / name))
        own = [cell for cell in cells if not notebooks.is_question(cell)]
        return [re.sub(r"^# @title .*\n", "", cell.source) for cell in own]

    site = ROOT / "_build" / "html"
    for page in contents.chapters():
        if page.name in languages.translated_pages():
            translated = code(site / language.code, page.path.name)
            assert translated[2:] == code(site, page.path.name)[1:]
