"""What the page "Your table" says, against numbers that are found without radlib."""

import contextlib
import io
import itertools
import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

from book.tools.live import controls, samples
from book.tools.live.inpage import messages, requests

FORM = {
    "method": "union",
    "delta": 0.05,
    "low": 0,
    "high": 1,
    "marks": False,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def ask(table, question, name="it's mine.csv", **choices):
    pd.DataFrame(table).to_csv(name, index=False)
    form = FORM | {"path": name, "name": name, "question": question} | choices
    return json.loads(requests.answer(json.dumps(["work out", form]), print))


def words(found):
    return " ".join([found["headline"], *found["sentences"]])


@pytest.mark.parametrize("sample", samples.SAMPLES, ids=lambda sample: sample.file)
@pytest.mark.parametrize("marks", [False, True])
def test_the_python_under_an_answer_prints_that_answer(sample, marks):
    table = sample.make()
    choices = sample.choices | {"label": list(table)[-1], "marks": marks}
    found = ask(table, sample.question, **choices)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec("\n".join(found["code"]), {})
    for shown in found["printouts"].values():
        assert " ".join(shown.split()) in " ".join(printed.getvalue().split())


def test_the_stump_and_its_picture_agree_with_brute_force():
    x, y = np.arange(10), np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1])
    rules = np.array([(x > t) ^ flip for t in range(-1, 10) for flip in (False, True)])
    coins = np.array(list(itertools.product([0, 1], repeat=10)))
    least = (coins[:, None] != rules).mean(axis=2).min(axis=1)
    found = ask({"x": x, "y": y}, "stump", label="y", groups=False)
    assert found["headline"] == "To predict y: 1 if x > 6 else 0"
    assert "wrong on 1 of your 10 rows" in words(found)
    bound = beta.ppf(1 - 0.05 / 20, 2, 9)  # there are 20 different stumps
    marks = {mark["kind"]: mark["value"] for mark in found["picture"]["marks"]}
    assert (marks["own"], marks["plain"]) == (0.1, 0.4) and marks["bound"] >= bound
    assert f"at most {math.ceil(10_000 * marks['bound']) / 100}%" in words(found)
    assert "promises nothing" in words(found)
    bars = found["picture"]["bars"]
    assert sum(count for *_, count in bars) == 1000
    for left, right, count in bars:
        chance = np.mean((left < least) & (least < right))
        assert abs(count - 1000 * chance) <= 4 * math.sqrt(1000 * chance * (1 - chance))
    as_low = sum(count for _, right, count in bars if right < 0.2)
    assert f"as low as yours on {as_low} of them" in found["picture"]["caption"]


def test_a_rare_label_does_not_pass_for_a_discovery():
    table = {"x": np.arange(1000) % 7, "y": np.arange(1000) < 30}
    assert "does not show that the rule beats" in words(ask(table, "stump", label="y"))


def test_the_chosen_certificate_is_the_one_quoted():
    for method, title in [("union", "union"), ("rademacher", "Rademacher")]:
        found = ask(samples.biopsies(), "stump", label="diagnosis", method=method)
        (printout,) = [
            text for name, text in found["printouts"].items() if title in name
        ]
        mark = found["picture"]["marks"][-1]
        up = math.ceil(10_000 * mark["value"])
        assert f"risk   {up / 10_000}" in printout and f"{up / 100}%" in mark["label"]
        assert f"at most {up / 100}%" in words(found) and "rule works" in words(found)


def test_marks_get_a_lower_bound_in_their_own_units():
    rows = np.arange(200)
    table = {
        "case": [f"c{i}" for i in rows],
        "a": 1 + 4 * (rows < 100),
        "b": 1 + 4 * (rows < 180),
    }
    found = ask(table, "best_of", marks=True, low=1, high=5)
    exact = 1 + 4 * beta.ppf(0.05 / 2, 180, 21)
    _, (name, mean, bound, contends), other = found["rows"]
    assert (name, mean, contends, other[-1]) == ("b", "4.6", "yes", "no")
    assert exact - 0.001 < float(bound) <= exact
    assert f"at least {bound}," in words(found) and "'case'" in found["notes"][-1]
    assert "clear winner: every" in words(found)
    assert "has 5.0" in ask(table, "best_of", marks=True, high=4)["problems"][0]["text"]


@pytest.mark.parametrize(
    ("returns", "said"),
    [
        (np.random.default_rng(0).normal(1, size=100), "hard to put down to luck"),
        ([1, -1, -2, 3, -1] * 20, "within reach of luck"),
        ([1, 2, 3], "too few rows"),
        ([0] * 80, "within reach of luck"),
    ],
)
def test_the_verdict_on_luck(returns, said):
    assert said in ask({"a": returns}, "luck")["headline"]


def test_a_preview_ignores_what_an_option_can_mend(folder):
    (folder / "t.csv").write_text("Rows;2\nmass;kind;x\n1,200;a;\n980;b;5\n")
    seen = json.loads(requests.answer('["preview", {"path": "t.csv"}]', print))
    assert seen["columns"] == ["mass", "kind", "x"] and seen["sheets"] == []
    assert seen["rows"][0] == ["1,200", "a", ""] and "line 1" in seen["notes"][0]


def test_a_table_with_no_numbers_has_no_scores():
    (problem,) = ask({"a": list("pqr"), "b": list("stu")}, "luck")["problems"]
    assert "only numbers" in problem["text"]


def test_one_column_of_mistakes_by_passage():
    table = {"passage": np.arange(300) // 10, "wrong": np.arange(300) < 40}
    found = ask(table, "best_of", groups="passage")
    up = math.ceil(10_000 * beta.isf(0.05, 5, 26)) / 10_000  # 4 wrong of 30
    assert found["headline"] == f"The expected loss of 'wrong' is at most {up}"
    assert "your 30 groups" in words(found)


def test_a_rule_for_patients_counts_the_patients():
    found = ask(samples.visits(), "stump", label="state", groups="patient")
    assert "of 150 rows, one from each group" in words(found)


def test_the_page_asks_what_1_means():
    (problem,) = ask(samples.models(), "best_of", marks=None)["problems"]
    assert (problem["option"], problem["choices"]) == ("marks", [False, True])


ROWS = np.arange(60)
NOISE = np.random.default_rng(0).normal(size=60)
COPIES = {"a": NOISE.repeat(5), "b": NOISE[::-1].repeat(5), "y": ROWS.repeat(5) % 2}


@pytest.mark.parametrize(
    ("table", "question", "choices", "said"),
    [
        ({"no": ROWS, "y": ROWS > 30}, "stump", {}, "'no'.*drop that.*“Person or"),
        (COPIES, "stump", {}, "Only 60 .* separate case, choose .*“Person or group”"),
        (COPIES, "stump", {"groups": "y"}, "'y' is the label.*“Person or group”"),
        ({"g": ["a", None], "y": [0, 1]}, "stump", {"groups": "g"}, "empty in 1 of"),
        ({"a": ["NA", 1, 2], "y": [0, 1, 1]}, "stump", {}, "“Marks for a missing"),
        ({"a": NOISE, "y": ROWS % 3}, "stump", {}, "has 3 .*“Against the rest”"),
        ({"a": ["1/2/2020", "3/4/2020"], "y": [0, 1]}, "stump", {}, "under “Dates”"),
        ({"a": ROWS, "b": ROWS}, "best_of", {}, "between 0 and 1.*“Greatest possible”"),
        ({k: [0, 1] for k in "abc"}, "best_of", {}, "Transpose.*“Wide table”"),
        ({"a": 1 + NOISE / 50}, "luck", {}, "never loses.*“Return with no skill”"),
        ({"a": ROWS - 30}, "luck", {}, "like a price.*“Rows in a block”"),
        ({"a": NOISE}, "luck", {"block": 99}, "more than 99 rows.*“Rows in a block”"),
    ],
)
def test_messages_name_controls_and_not_arguments(table, question, choices, said):
    found = ask(table, question, label="y", **choices)
    texts = [problem["text"] for problem in found.get("problems", [])]
    text = " ".join([*texts, *found.get("notes", [])])
    assert re.search(said, text) and not re.search(r"=|\b[Pp]ass ", text)


def test_each_piece_of_advice_names_its_control():
    form = controls.table_form(working=True)
    for name, advice in messages.ADVICE.items():
        title = "(" + "|".join(re.findall("“(.*?)”", advice)) + ")"
        labelled = rf'<span>{title}</span><\w+ name="{name}"'
        assert re.search(rf'{labelled}|name="{name}">\s*<legend>{title}<', form)


def test_words_from_the_file_are_not_reworded():
    text = "Read column 'a; pass sep=1' as text."
    assert messages.reworded(text) == text
