"""Questions as the site shows them, and as coursework's quizzes get them."""

import re

from book.tools import ROOT, questions
from book.tools.site import question_html
from radlib import ask


def version(text="Half of @n?", why="@answer.", answer=lambda n: n / 2):
    slips = [(lambda n: n, "Halve.")]
    asked = ask.number(
        "n",
        text,
        given={"n": [1, 2, 3]},
        answer=answer,
        decimals=1,
        why=why,
        slips=slips,
    )
    return re.search(r'data-version="(\w+)"', question_html.question(asked, ""))[1]


def test_a_saved_answer_outlasts_new_words_but_not_a_new_right_answer():
    assert version() == version(text="Halve @n.", why="It is @answer.") == "vb3eec06a"
    assert version() != version(answer=lambda n: n / 5)


def test_coursework_uses_only_the_interface_for_quizzes():
    imports, names = set(), set()
    for file in (ROOT / "coursework").rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        if found := re.findall(r"^ *((?:from|import) book\b.*)", text, re.MULTILINE):
            imports.update(found)
            names.update(re.findall(r"(?<![\w.])questions\.(\w+)", text))
    template = ROOT / "coursework" / "reports" / "templates" / "moodle.xml"
    names.update(re.findall(r"\bbook\.(\w+)", template.read_text(encoding="utf-8")))
    sandbox = {line for line in imports if re.search(r"\b(live|deno)\b", line)}
    assert imports - sandbox == {"from book.tools import questions"}
    assert names == set(questions.__all__)
