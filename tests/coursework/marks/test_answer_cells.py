"""Which cells a marker reads as an answer, and which changes ask for a new mark."""

from dataclasses import replace

import pytest
from marks_kit import submission, upload, written

from coursework.marks.answers import Answer, content
from coursework.notes import Kind, Note
from coursework.running.batch import Work
from coursework.running.result import Cell, Result

PHOTO = "data:image/png;base64,AAAA"
LONG = "The number 2x is even, since it is two times the whole number x, as we saw."
CHECK = Cell("test", "doubling", True, "assert double(1) == 2")
TEXT = Cell("text", "", False, f"Prove this. {LONG}")
PROOF = written("proof", "It is even.")


def added(source, code=False, images=()):
    return Cell("own", "", code, source, list(images))


def answer(*cells, **handed_in):
    return Answer(Work(submission(**handed_in), Result(list(cells))), "proof")


@pytest.mark.parametrize(
    "pasted, attached",
    [
        (f"![photo]({PHOTO})", []),
        (f'<img width="90" src="{PHOTO}">', []),
        ("![photo](attachment:a.png)", [PHOTO]),
        ('<img src="attachment:a.png">', [PHOTO]),
    ],
)
def test_a_pasted_image_is_shown_once_and_not_as_text(pasted, attached):
    cell = added(f"**Answer: proof**\n\nSee:\n{pasted}", images=attached)
    assert content(cell) == ("See:", [PHOTO])


def test_the_marker_sees_that_an_attachment_is_missing():
    text = "See ![photo](attachment:a.png)"
    assert content(added(text)) == (text, [])


def test_an_answer_has_the_student_s_cells_since_the_question_before():
    earlier = Cell("answer", "double_code", True, "def double(x): ...")
    plot = Cell("answer", "plot", True, "plt.plot(x)")
    above, below, photo = added("First,"), added("So."), added("", images=[PHOTO])
    cells = [earlier, CHECK, TEXT, plot, above, PROOF, added(" \n"), below, photo]
    found = answer(*cells, TEXT, added("Thanks!"))
    assert found.own == [plot, above, PROOF, below, photo]


@pytest.mark.parametrize(
    "cell, is_shown",
    [
        (added(LONG), True),
        (added("x" * 61), True),
        (added("x" * 60), False),
        (added("Mine:", images=[PHOTO]), True),
        (added(f'"""{LONG}"""', code=True), True),
        (added(f"# {LONG}\n# That is all.", code=True), True),
        (added(f"# {LONG}\nx = 2", code=True), False),
        (TEXT, False),
    ],
)
def test_prose_from_elsewhere_is_read_before_a_blank_gets_0(cell, is_shown):
    found = answer(cell, CHECK, written("proof"))
    assert found.elsewhere == ([cell] if is_shown else [])
    assert found.blank is not is_shown


def test_prose_beside_a_written_answer_is_not_from_elsewhere():
    other = [written("second", "Odd."), added(LONG)]
    assert answer(PROOF, added(LONG), TEXT, *other).elsewhere == []


@pytest.mark.parametrize("length, is_short", [(200, True), (201, False)])
def test_a_short_answer_may_point_to_another(length, is_short):
    other = written("second", "y" * (401 - length))
    assert answer(written("proof", "x" * length), other).short is is_short


def test_an_unfilled_cell_is_short_however_long_its_prompt():
    assert answer(replace(written("proof"), source=LONG * 3)).short


def test_the_other_answers_are_the_written_ones_and_the_photos():
    code = Cell("answer", "double_code", True, "def double(x): ...")
    second, photo = written("second", "Odd."), added(f"![both]({PHOTO})")
    cells = [code, CHECK, PROOF, TEXT, second, photo, TEXT, written("third")]
    assert answer(*cells).others == [second, photo]


def test_an_answer_is_blank_only_if_it_can_be_nowhere():
    unfilled = written("proof")
    two_notebooks = Note(Kind.SEVERAL_NOTEBOOKS, ("a.ipynb", "b.ipynb"))
    assert answer(TEXT, unfilled, written("second")).blank
    assert not answer(PROOF).blank
    assert not answer(unfilled, written("second", "Both are even.")).blank
    assert not answer(unfilled, beside=[upload("proof.html", "Even.")]).blank
    assert not answer(unfilled, notes=[two_notebooks]).blank


def test_a_change_to_what_the_marker_read_needs_a_new_mark():
    versions = [
        answer(PROOF),
        answer(written("proof", "It is odd.")),
        answer(replace(PROOF, images=[PHOTO])),
        answer(PROOF, added("Or odd.")),
        answer(added(LONG), CHECK, PROOF),
        answer(PROOF, beside=[upload("a.jpg", "a photo")]),
        answer(PROOF, beside=[upload("a.jpg", "another photo")]),
    ]
    assert len({version.hash for version in versions}) == len(versions)


def test_any_other_change_keeps_the_mark():
    versions = [
        answer(written("proof", "**Answer: proof**\n\nIt is even.  \n")),
        answer(replace(PROOF, outputs=[["text", "2"]])),
        answer(PROOF, added("")),
        answer(PROOF, added("# Check: doubling\nassert double(2)", code=True)),
        answer(PROOF, written("second", "Odd.")),
        answer(PROOF, beside=[upload("data.csv", "1,2")]),
    ]
    assert {version.hash for version in versions} == {answer(PROOF).hash}
