import math
from fractions import Fraction

import numpy as np
import pytest
from ipywidgets import widget_serialization

from radlib import ask
from radlib.ask import jupyter


def quarter(**changes):
    options = {
        "given": {"n": range(1, 61)},
        "answer": lambda n: n / 4,
        "decimals": 2,
        "why": r"$\frac{@n}{4}=@answer$",
        "slips": [(lambda n: 4 / n, "Upside down, with @{n}s.")],
    }
    return ask.number("q-quarter", "What is @n over 4?", **(options | changes))


@pytest.mark.parametrize(
    "reply, right",
    [
        *(
            (r, True)
            for r in ["0.25", ".25", "0,25", "1/4", " 1 / 4", "25%", "０．２５"]
        ),
        *((r, True) for r in ["2.5e-1", "0.245", "0.255"]),
        *((r, False) for r in ["0.24", "0.26", "0.2551", "−0.25", "25"]),
    ],
)
def test_a_reply_is_read_as_people_type_it(reply, right):
    assert quarter(given={"n": [1]}).public[0].mark(reply)[0] is right


@pytest.mark.parametrize(
    "value, right",
    [
        (0.6, ["0.600"]),
        (0.6004, ["0.600"]),
        (-0.6006, ["-0.601"]),
        (0.6005, ["0.600", "0.601"]),
    ],
)
def test_only_the_nearest_reply_is_right_or_either_at_a_tie(value, right):
    variant = quarter(answer=lambda n: value, decimals=3).public[0]
    near = [f"{variant.answer + k / 1000:.3f}" for k in range(-2, 3)]
    assert [reply for reply in near if variant.mark(reply)[0]] == right
    assert variant.mark(str(value))[0]
    assert "last digit" in variant.mark(near[3])[1]


@pytest.mark.parametrize("reply", ["", "a quarter", "1/0", "nan", "inf", "1.2.3"])
def test_a_reply_that_is_no_number_is_not_marked(reply):
    with pytest.raises(ValueError, match="Type a number"):
        quarter().public[0].mark(reply)


def test_a_whole_number_must_be_exact_and_may_have_commas():
    [variant] = quarter(given={"n": [4800]}, decimals=0).public
    assert [variant.mark(r)[0] for r in ("1,200", "1201", "1200.4")] == [1, 0, 0]


def test_a_slip_is_explained_unless_it_lands_on_the_answer():
    [variant] = quarter(given={"n": [8]}).public
    assert variant.mark("0.5") == (False, "Upside down, with 8s.")
    assert variant.mark("2") == (True, r"$\frac{8}{4}=2.00$")
    assert quarter(given={"n": [4]}).public[0].slips == ()


@pytest.mark.parametrize(
    "value, written", [(0.125, "0.13"), (1.005, "1.01"), (-0.001, "0.00")]
)
def test_answers_are_rounded_as_by_hand(value, written):
    variant = quarter(answer=lambda n: value).public[0]
    assert variant.written(variant.answer) == written


def test_given_values_are_written_without_stray_digits():
    given = {"n": [0.1 + 0.2, 1e-5, np.int64(10**6)]}
    texts = {variant.text.split()[2] for variant in quarter(given=given).public}
    assert texts == {"0.3", "0.00001", "1000000"}


def test_private_variants_differ_from_each_other_and_from_the_books():
    question = quarter()
    every = question.private(57, seed=1) + question.public
    assert sorted(variant.given["n"] for variant in every) == list(range(1, 61))
    assert question.private(5, 1) == question.private(5, 1) != question.private(5, 2)
    with pytest.raises(ValueError, match="57 variants"):
        question.private(58, seed=1)


def test_a_faulty_question_names_its_fault():
    with pytest.raises(ValueError, match="no value for 'm'"):
        _ = quarter(why="@m").public
    with pytest.raises(ValueError, match="all different"):
        ask.choice("q", "?", right=("1", "a"), wrong=[("1", "b")])


def test_the_right_option_is_equally_often_in_each_place():
    wrong = [("b", ""), ("c", "")]
    asked = [ask.choice(f"q{i}", "?", right=("a", ""), wrong=wrong) for i in range(900)]
    counts = np.sum([[o.right for o in q.options] for q in asked], axis=0)
    assert np.abs(counts - 300).max() < 4 * math.sqrt(900 * 2 / 9)


@pytest.mark.parametrize(
    "function, printed",
    [
        (lambda v: Fraction(sum(v), len(v)), "All 1 checks pass."),
        (lambda v: None, "returns nothing yet"),
        (lambda v: sum(v), "it gave 3, not 1.5. Divide by n."),
        (lambda v: math.nan, "it gave nan, not 1.5."),
        (lambda v: [1.5, 1.5], "an array of shape (2,), not one number"),
        (lambda v: "1.5", "it gave a str"),
    ],
)
def test_a_check_says_what_is_wrong(function, printed, capsys):
    ask.check(function, [ask.Case("two", ([1, 2],), 1.5, slips={3: "Divide by n."})])
    assert printed in capsys.readouterr().out


def test_an_error_is_shown_once_with_its_line(capsys):
    code = {}
    exec("def third(v):\n    v = list(v)\n    return v[2]", code)
    short = [ask.Case("one", ([1],), 0), ask.Case("two", ([1, 2],), 0)]
    ask.check(code["third"], [*short, ask.Case("three", ([1, 2, 3],), 3)])
    assert capsys.readouterr().out == (
        "Wrong for one, and for two: line 3 raised IndexError: "
        "list index out of range\n1 of 3 checks pass.\n"
    )
    with pytest.raises(IndexError):
        ask.check(code["third"], short)
    assert capsys.readouterr().out == ""


def test_the_same_fault_in_two_cases_is_shown_once(capsys):
    ask.check(str, [ask.Case("one", (1,), 1), ask.Case("two", (2,), 2)])
    assert capsys.readouterr().out == (
        "Wrong for one, and for two: it gave a str, not one number.\n"
        "0 of 2 checks pass.\n"
    )


def test_a_function_cannot_spoil_the_cases():
    case = ask.Case("two", ([1, 2],), 2)
    ask.check(list.pop, [case])
    assert case.arguments == ([1, 2],)


def widgets_of(question, monkeypatch):
    """The prompt, the row of controls and the reply that Jupyter would be sent."""
    sent = []
    monkeypatch.setattr(jupyter, "display", lambda bundle, raw: sent.append(bundle))
    question._ipython_display_()
    model = sent[0]["application/vnd.jupyter.widget-view+json"]["model_id"]
    return widget_serialization["from_json"](f"IPY_MODEL_{model}", None).children


def text_of(area):
    return "".join(output["data"]["text/markdown"] for output in area.outputs)


def test_in_jupyter_a_guess_waits_to_be_revealed(monkeypatch):
    guess = ask.choice("q", "?", right=("a", "yes"), wrong=[("b", "no")], guess=True)
    _, row, reply = widgets_of(guess, monkeypatch)
    row.children[[o.right for o in guess.options].index(False)].click()
    assert "Your guess is" in text_of(reply)
    row.children[-1].click()
    assert text_of(reply) == "**Not quite.** no"


def test_in_jupyter_a_number_is_marked_against_the_numbers_on_show(monkeypatch):
    prompt, row, reply = widgets_of(quarter(), monkeypatch)
    entry, check, _, other = row.children
    other.click()
    entry.value = f"{text_of(prompt).split()[3]}/4"
    check.click()
    assert text_of(reply).startswith("**Right.**")
