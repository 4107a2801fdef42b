"""Exported quizzes, read back as their formats' documentation describes them."""

import io
import re
import zipfile
from dataclasses import replace
from functools import cache
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from book.tools import contents, questions
from coursework.__main__ import main
from coursework.authoring import quiz
from coursework.reports import prose
from radlib import ask

EVERY = f"1-{contents.chapters()[-1].number}"
QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}


@pytest.fixture(autouse=True, scope="module")
def each_chapter_is_read_once():
    with patch.object(questions, "of_chapter", cache(questions.of_chapter)):
        yield


def export(out, form, chapters="1", variants=3, seed="7"):
    options = ["--format", form, "--variants", str(variants), "--seed", seed]
    assert main(["quiz", *chapters.split(), *options, "--out", str(out)]) == 0
    return {file.name: file.read_bytes() for file in out.iterdir()}


def drawn(chapters):
    return [s for item in quiz.draw([chapters], 3, "7") for s in item.variants]


def near(shown):
    """The answer, and the replies that are one or two off in the last place."""
    unit = 10.0**-shown.decimals
    return [shown.written(shown.answer + k * unit) for k in range(-2, 3)]


def raw_markup(html):
    """Dollars, stars or blanks that are left outside formulas and code."""
    text = re.sub(
        r"\\\(.*?\\\)|\\\[.*?\\\]|<code>.*?</code>|<img[^>]*>", "", html, flags=re.S
    )
    return re.findall(r".{0,20}(?:\$|\*\*|@\w|\\[a-z]).{0,20}", text)


@pytest.mark.parametrize("form", ["moodle", "qti", "paper"])
def test_a_seed_gives_the_same_files_and_another_seed_others(
    form, tmp_path, monkeypatch
):
    first = export(tmp_path / "a", form)
    monkeypatch.setattr("time.time", lambda: 2e9)  # another day
    assert (
        export(tmp_path / "b", form) == first != export(tmp_path / "c", form, seed="8")
    )


def test_no_variant_is_one_that_the_book_shows():
    for page in contents.chapters():
        asked = questions.of_chapter(page.path)
        shown = {v.text for q in asked if isinstance(q, ask.Number) for v in q.public}
        for item in quiz.draw([str(page.number)], quiz.MOST_VARIANTS, "7"):
            texts = [variant.text for variant in item.variants]
            assert len(set(texts)) == len(texts) and not shown & set(texts), item.title


def moodle_mark(question, value):
    """Moodle gives the fraction of the first answer whose range holds the value."""
    for answer in question.iter("answer"):
        text, room = answer.findtext("text"), float(answer.findtext("tolerance"))
        if text == "*" or abs(float(text) - value) <= room + 1e-12:
            return answer.get("fraction") == "100"
    return False


def test_moodle_marks_as_the_book_does(tmp_path):
    [data] = export(tmp_path, "moodle", EVERY).values()
    root = ElementTree.fromstring(data)
    found = [question for question in root if question.get("type") != "category"]
    for question, shown in zip(found, drawn(EVERY), strict=True):
        if isinstance(shown, ask.Choice):
            assert question.get("type") == "multichoice"
            right = [a.get("fraction") == "100" for a in question.iter("answer")]
            assert right == [option.right for option in shown.options]
        else:
            for typed in near(shown):
                assert moodle_mark(question, float(typed)) == shown.mark(typed)[0]
        assert all(a.findtext("feedback/text") for a in question.iter("answer"))
        assert [
            m for text in question.iter("text") for m in raw_markup(text.text)
        ] == []


def test_in_moodle_each_numerical_question_has_a_category_of_its_own(tmp_path):
    [data] = export(tmp_path, "moodle", "1 2").values()
    categories = {}
    for question in ElementTree.fromstring(data):
        if place := question.findtext("category/text"):
            assert place.startswith("$course$/top/")
            current = categories.setdefault(place, [])
        else:
            current.append(question.get("type"))
    numerical = [kinds for kinds in categories.values() if "numerical" in kinds]
    assert len(numerical) >= 4 and all(
        kinds == ["numerical"] * 3 for kinds in numerical
    )


def test_canvas_is_asked_for_no_more_than_the_four_places_that_it_keeps():
    item = next(
        i for i in quiz.draw(["1"], 1, "7") if isinstance(i.variants[0], ask.Variant)
    )
    fine = replace(item.variants[0], answer=0.123471, exact=0.123471, decimals=6)
    data = quiz.canvas([item._replace(variants=[fine])], "A quiz")
    package = zipfile.ZipFile(io.BytesIO(data))
    text = "".join(package.read(name).decode() for name in package.namelist())
    assert "Give 4 decimal places" in text
    assert re.findall(r"<var[gl]te[^>]*>([^<]*)", text) == ["0.123421", "0.123521"]


def test_the_canvas_package_marks_as_the_book_does(tmp_path):
    [name] = export(tmp_path, "qti", EVERY)
    package = zipfile.ZipFile(tmp_path / name)
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    files = [file.get("href") for file in manifest.iterfind(".//{*}file")]
    assert set(files) <= set(package.namelist())
    root, meta = (ElementTree.fromstring(package.read(file)) for file in files)
    marks = len(quiz.draw([EVERY], 3, "7"))
    assert float(meta.findtext("{*}points_possible")) == marks
    assert meta.findtext("{*}show_correct_answers") == "false"
    for item, shown in zip(root.iterfind(".//item", QTI), drawn(EVERY), strict=True):
        [scoring] = item.iterfind(".//respcondition[setvar='100']/conditionvar", QTI)
        if isinstance(shown, ask.Choice):
            labels = [x.get("ident") for x in item.iterfind(".//response_label", QTI)]
            right = [label == scoring.findtext("varequal", "", QTI) for label in labels]
            assert right == [option.right for option in shown.options]
        else:
            low, high = (
                float(scoring.find(f".//var{k}", QTI).text) for k in ("gte", "lte")
            )
            for typed in near(shown):
                assert (low <= float(typed) <= high) == shown.mark(typed)[0]
        texts = [text.text for text in item.iterfind(".//mattext", QTI)]
        assert [m for text in texts for m in raw_markup(text)] == []
    for group in root.iterfind(".//section/section", QTI):
        assert group.findtext(".//selection_number", "", QTI) == "1"
        assert len(group.findall("item", QTI)) == 3


def test_each_scheme_answers_its_own_paper(tmp_path):
    files = export(tmp_path, "paper")
    pages = {name: BeautifulSoup(data, "html.parser") for name, data in files.items()}
    items, keys = quiz.draw(["1"], 3, "7"), set()
    for i, letter in enumerate("ABC"):
        paper, scheme = (pages[f"quiz-1-{letter}{end}.html"] for end in ("", "-scheme"))
        assert paper.select_one(".code").text == scheme.select_one(".code").text
        answers = [li.strong.text[:-1] for li in scheme.select(".paper > li")]
        keys.add(tuple(answers))
        for item, problem, answer in zip(
            items, paper.select(".paper > li"), answers, strict=True
        ):
            shown = item.variants[i % len(item.variants)]
            if isinstance(shown, ask.Variant):
                assert shown.mark(answer)[0]
                continue
            [right] = [option.text for option in shown.options if option.right]
            printed = problem.find("strong", string=f"{answer}.").parent
            assert str(printed).partition("</strong> ")[2] == option_html(right)
    assert len(keys) == 3


def option_html(text):
    return str(BeautifulSoup(prose.render(text), "html.parser").p).removeprefix("<p>")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("99 --format moodle --variants 2 --seed 1", "no chapter 99"),
        ("stumps --format moodle --variants 2 --seed 1", "by number"),
        ("1 --format moodle --variants 0 --seed 1", "from 1 to 40"),
        ("1 --format qti --variants 1000000000 --seed 1", "from 1 to 40"),
        ("1 --format paper --variants 27 --seed 1", "from 1 to 26"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause, tmp_path, capsys):
    assert main(["quiz", *arguments.split(), "--out", str(tmp_path / "out")]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_another_quiz_is_never_overwritten(tmp_path, capsys):
    first = export(tmp_path, "moodle")
    options = ["--format=moodle", "--variants=3", "--seed=8", f"--out={tmp_path}"]
    assert main(["quiz", "1", *options]) == 1
    assert "holds another quiz" in capsys.readouterr().err
    assert export(tmp_path, "moodle") == first
