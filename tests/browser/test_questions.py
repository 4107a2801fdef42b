"""Answering a chapter's questions on the website."""

import json

import pytest
from playwright.sync_api import expect

from book.tools import contents, questions
from book.tools.site import question_html
from radlib import ask

from .visits import DESKTOP, LIGHT, SETTLED

pytestmark = pytest.mark.site

CHAPTER = contents.chapters()[0]
PAGE = f"{CHAPTER.name}.html"
GUESS, *ASKED = questions.of_chapter(CHAPTER.path)
CHOICE = next(q for q in ASKED if isinstance(q, ask.Choice))
NUMBER = next(q for q in ASKED if isinstance(q, ask.Number) and q.decimals)
RIGHT = [option.right for option in CHOICE.options]


@pytest.fixture(scope="module")
def page(tabs, served):
    """One page, for the tests that mind neither earlier answers nor later ones."""
    with tabs.open(served + PAGE, DESKTOP | LIGHT) as opened:
        opened.evaluate(SETTLED)
        yield opened


def reply(page, question):
    return page.locator(f"#{question.label} .question-reply")


def options(page, question):
    return page.locator(f"#{question.label} .question-option")


def type_in(page, text):
    page.locator(f"#{NUMBER.label} input").fill(text)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("hand", ["mouse", "keyboard", "finger"])
def test_a_choice_is_marked(page, read, hand):
    if hand == "finger":
        page = read(PAGE, hand, formulas="none")
    for right, verdict in [(False, "Not quite."), (True, "Right.")]:
        option = options(page, CHOICE).nth(RIGHT.index(right))
        if hand == "keyboard":
            option.press("Space")
        else:
            option.tap() if hand == "finger" else option.click()
        expect(reply(page, CHOICE)).to_contain_text(verdict)
        expect(option).to_have_attribute("aria-pressed", "true")


def test_the_page_reads_a_number_as_jupyter_does(page):
    shown = NUMBER.public[0]
    answer, unit = shown.answer, 10.0**-shown.decimals
    replies = [shown.written(answer + k * unit) for k in (0, 1, -1, 2, -2)]
    replies += [replies[0].replace(".", ","), f"{answer * 4}/4", f"{answer * 100}%"]
    replies += [shown.written(shown.slips[0][0]), "−1e3", "half", "1/0", "", "<b>1"]
    for typed in replies:
        try:
            verdict = "Right." if shown.mark(typed)[0] else "Not quite."
        except ValueError as error:
            verdict = str(error)
        type_in(page, typed)
        expect(reply(page, NUMBER).locator("> b").first).to_have_text(verdict)


def test_answers_and_a_hidden_guess_survive_a_reload_until_they_are_cleared(read):
    page, second = read(PAGE, formulas="none"), NUMBER.public[1]
    options(page, GUESS).nth([o.right for o in GUESS.options].index(True)).click()
    expect(reply(page, GUESS)).to_contain_text("Your guess is kept")
    expect(reply(page, GUESS)).not_to_contain_text("Right.")
    options(page, CHOICE).nth(RIGHT.index(True)).click()
    page.locator(f"#{NUMBER.label}").get_by_text("Other numbers").click()
    type_in(page, second.written(second.answer))
    page.evaluate("localStorage.setItem('another site', 'kept')")
    page.reload()
    reply(page, GUESS).get_by_role("button", name="Reveal").press("Enter")
    for question in (GUESS, CHOICE, NUMBER):
        expect(reply(page, question)).to_contain_text("Right.")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Clear my answers and edits").click()
    for question in (GUESS, CHOICE, NUMBER):
        expect(reply(page, question)).to_be_empty()
    assert page.evaluate("localStorage.getItem('another site')") == "kept"


def test_answers_that_format_2_saved_still_open(read):
    page, second = read(PAGE, formulas="none"), NUMBER.public[1]
    typed = {"variant": 1, "typed": second.written(second.answer), "checked": True}
    stored = {
        f"fitting-noise:question:{question.label}:8d7f6531": json.dumps(state)
        for question, state in [
            (CHOICE, {"chosen": RIGHT.index(True)}),
            (NUMBER, typed),
        ]
    }
    page.evaluate("items => { Object.assign(localStorage, items) }", stored)
    for _ in range(2):
        page.reload()
        for question in (CHOICE, NUMBER):
            expect(reply(page, question)).to_contain_text("Right.")


def test_on_paper_the_answers_end_the_chapter(page):
    answers = page.locator(".question-answers")
    expect(answers).to_be_hidden()
    page.emulate_media(media="print")
    expect(answers.get_by_role("link")).to_have_count(1 + len(ASKED))
    expect(page.locator(f"#{NUMBER.label} input")).to_be_hidden()
    page.emulate_media(media="null")


def test_every_formula_of_every_variant_is_valid(page):
    """The audit sees only what a page shows before it is answered."""
    html = ""
    for chapter in contents.chapters():
        for question in questions.of_chapter(chapter.path):
            for shown in getattr(question, "public", [question]):
                html += questions.prompt(shown) + question_html.explained(shown)
    page.wait_for_function("Boolean(window.MathJax?.tex2mml)")
    broken = page.evaluate(
        """async html => {
            const box = Object.assign(document.createElement("div"), {innerHTML: html});
            const all = [...box.querySelectorAll(".math")];
            const tex = all.map(math => math.textContent.trim().slice(2, -2));
            all.forEach(math => math.remove());
            const bad = [];
            for (const t of new Set(tex)) {
                if ((await MathJax.tex2mmlPromise(t)).includes("merror")) bad.push(t);
            }
            return bad.concat(box.textContent.match(/.{0,30}[$\\\\@].{0,30}/g) ?? []);
        }""",
        html,
    )
    assert broken == []
