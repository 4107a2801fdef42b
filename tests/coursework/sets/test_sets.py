"""Every set in coursework/sets, through release and grading. Pick one with -k."""

import ast
import json
import math
import re
import tomllib
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from html import unescape
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
import pytest
from course_kit import (
    ROOT,
    SANDBOXES,
    V1,
    can_isolate,
    code,
    hand_in,
    need,
    place,
    run_grade,
    set_named,
    solved,
)
from running_kit import unchecked

from coursework.authoring import markers
from coursework.authoring.release import TELLING_LENGTH, release, secrets, student_copy
from coursework.intake.restore import restore
from coursework.limits import Limits
from coursework.problem_set import LAST_CELL, SETS, name_of, role
from coursework.running.processes import Pair
from coursework.running.questions import questions
from coursework.running.result import FAILS, Outcome
from coursework.running.run import Sitting
from coursework.running.sandbox import Sandbox

ANOTHER_STREAM = """
import numpy
def shifted(seed=None, make=numpy.random.default_rng):
    if isinstance(seed, numpy.random.Generator):
        return seed
    return make(make(seed).integers(2**62))
numpy.random.default_rng = shifted
"""
# A process gets a new Notebook or Examiner, and the usual stream.
START_AFRESH = """
import numpy.random
numpy.random.default_rng = numpy.random._generator.default_rng
display.__self__.__init__(display.__self__.link)
"""


class SharedPair(Pair):
    """A sandbox's two processes, which serve one notebook after another.

    Starting them and importing matplotlib takes longer than most notebooks do.
    """

    def start(self, *_):
        self.deadline = math.inf
        assert self.notebook.do("run", START_AFRESH)
        assert self.examiner.do("run", START_AFRESH)

    def __exit__(self, *_):
        self.deadline = math.inf


@pytest.fixture(scope="module")
def pair_in():
    with (
        # A watchdog lists every process at each tick, and mostly has nothing to see.
        patch("coursework.running.processes.TICK", 3),
        # These processes last long enough to repay all of Deno's optimising.
        patch("coursework.running.sandbox.QUICK", "--wasm-inlining"),
        ExitStack() as stack,
    ):

        @cache
        def started(name):
            pair = SharedPair(Event())
            stack.callback(Pair.__exit__, pair, None, None, None)
            Pair.start(pair, need(name) if name else Sandbox(), {}, Limits().memory_mb)
            return pair

        yield started


@pytest.fixture(scope="module", params=sorted(p.stem for p in SETS.glob("*.ipynb")))
def problem_set(request):
    return set_named(request.param)


@pytest.fixture(scope="module")
def answers(problem_set):
    path = Path(__file__).parents[1] / "answers" / f"{problem_set.name}.toml"
    return tomllib.loads(path.read_text("utf-8"))


@pytest.fixture(scope="module")
@unchecked()
def graded(problem_set, answers, pair_in, tmp_path_factory):
    folder, out = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    release(problem_set, folder).rename(folder / "blank.ipynb")
    # The test of the kept answers runs the solutions with the seeds as written.
    model = json.loads(problem_set.path.read_bytes())
    model["cells"].insert(
        0, code(ANOTHER_STREAM) | {"id": "s", "execution_count": None}
    )
    path = hand_in(tmp_path_factory.mktemp("set"), problem_set.path.name, model)
    problem_set = set_named(str(path))
    hand_in(folder, "solved.ipynb", solved(problem_set))
    notebook = solved(problem_set)
    for question, entry in {e["question"]: e for e in answers["wrong"]}.items():
        notebook["cells"].insert(place(notebook, question), code(entry["code"]))
    del notebook["cells"][max(place(notebook, q) for q in problem_set.points("test")) :]
    hand_in(folder, "wrong.ipynb", notebook)
    pair = pair_in("bubblewrap" if can_isolate() else None)
    with patch("coursework.running.run.Pair", lambda _: pair):
        _, rows = run_grade(str(path), folder, out, jobs=1)
    pages = {p.stem: p.read_text("utf-8") for p in (out / "feedback").iterdir()}
    return SimpleNamespace(rows=rows, pages=pages)


def test_solved_earns_all_on_another_random_stream(problem_set, graded):
    points = problem_set.points("test")
    row = graded.rows["solved"]
    assert {question: float(row[question]) for question in points} == points
    assert float(row["score"]) == sum(points.values())
    assert row["status"].startswith("graded; to mark")
    assert '<pre class="error">' not in graded.pages["solved"]
    assert "data:image/png" in graded.pages["solved"], "the experiment draws no plot"


@pytest.mark.parametrize("student", ["blank", "wrong"])
def test_earns_nothing(problem_set, graded, student):
    row = graded.rows[student]
    assert {q: row[q] for q in problem_set.points("test") if row[q] != "0"} == {}
    assert row["score"] == "0"


def test_a_blank_answer_is_not_attempted_and_shows_no_traceback(problem_set, graded):
    page = graded.pages["blank"]
    assert page.count("Not attempted.") == len(problem_set.points("test"))
    assert '<pre class="error">' not in page


def test_feedback_shows_no_hidden_test(problem_set, graded):
    shown = "\n".join(cell.source for cell in student_copy(problem_set).cells)
    page = unescape(graded.pages["wrong"])
    for cell in problem_set.notebook.cells:
        for line in markers.split(cell.source, role(cell)).get(markers.HIDDEN, []):
            if "assert" in line and line.strip() not in shown and len(line) > 20:
                assert line.strip() not in page


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_each_kept_answer_gets_its_score(problem_set, answers, pair_in, sandbox):
    """One at a time, with the model answer to every other question, and no retry."""
    tests = questions(problem_set)
    assert {entry["question"] for entry in answers["wrong"]} == {*tests}
    assert {entry["question"] for entry in answers.get("right", [])} <= {*tests}
    assert not any(question.inside for question in tests.values())
    handed_in = json.dumps(solved(problem_set)).encode()
    cells = restore(handed_in, problem_set, student_copy(problem_set)).cells
    if sandbox != "wasm":  # the solved copy has drawn the plot, in CPython
        del cells[max(i for i, cell in enumerate(cells) if cell.role == "test") + 1 :]
    sitting = Sitting(cells, tests, Limits(cell_seconds=3000, notebook_seconds=3000))
    sitting.pair = pair = pair_in(sandbox)
    pair.start()
    sitting._begin("all")
    for cell in (cell for cell in cells if cell.code):
        for kind, entries in answers.items():
            for entry in (e for e in entries if e["question"] == cell.name):
                assert pair.notebook.do(
                    "run", f"saved = {{**globals()}}\n{entry['code']}"
                )
                trial = replace(cell, outcome=Outcome.PASSED)
                sitting._judge(trial, tests[cell.name])
                assert trial.outcome in (
                    FAILS if kind == "wrong" else [Outcome.PASSED]
                ), entry
                # Any other error is a fault in the stored answer, or in the sandbox.
                assert "AssertionError" in trial.errors or not trial.errors, entry
                assert pair.notebook.do("run", "globals().update(saved)")
        sitting._run_cell(cell)
        assert cell.outcome == Outcome.PASSED, cell
    drawn = any(kind == "image" for cell in cells for kind, _ in cell.outputs)
    assert drawn or sandbox != "wasm"


def test_has_hidden_tests_rubrics_and_helpful_checks(problem_set):
    assert len(problem_set.points("written")) >= 2, "an experiment and a proof"
    for cell in problem_set.notebook.cells:
        regions = markers.split(cell.source, role(cell))
        if role(cell) == "written":
            assert regions.get(markers.RUBRIC), name_of(cell)
        if role(cell) == "test":
            assert regions.get(markers.HIDDEN), name_of(cell)
            nodes = ast.walk(ast.parse("\n".join(regions[""])))
            checks = [node for node in nodes if isinstance(node, ast.Assert)]
            assert checks and all(check.msg for check in checks), name_of(cell)


def test_every_hidden_check_stands_under_a_case(problem_set):
    for name, question in questions(problem_set).items():
        for statement in ast.parse(question.hidden).body:
            if isinstance(statement, ast.FunctionDef):
                continue  # the line that calls it names the case
            for node in ast.walk(statement):
                called = isinstance(node, ast.Call) and getattr(node.func, "id", "")
                own = called and (called in question.own or called.startswith("try_"))
                if own or isinstance(node, ast.Assert):
                    case = question.case(node.lineno)
                    assert case, f"{name}, line {node.lineno}"
                    assert not re.search(r"\d\d|[2-9=\[]", case), (
                        "it gives a value away"
                    )


def test_each_rubric_s_lines_add_up_to_its_question(problem_set):
    for cell in problem_set.notebook.cells:
        if role(cell) == "written":
            rubric = "\n".join(markers.split(cell.source, "written")[markers.RUBRIC])
            lines = re.findall(
                r"^(?:# )?- ([\d.]+) \(.*?\): (.*)", rubric, re.MULTILINE
            )
            assert sum(float(n) for n, _ in lines) == cell.metadata.nbgrader.points
            assert not [text for _, text in lines if "Give " in text], (
                "for markers only"
            )


def test_it_begins_with_the_common_advice_and_ends_with_the_last_cell(problem_set):
    cells, first = student_copy(problem_set).cells, student_copy(set_named("ps1")).cells
    assert "**Mathematics.**" in cells[1].source and "**Photos.**" in cells[1].source
    assert [cells[i].source for i in (1, -2)] == [first[i].source for i in (1, -2)]
    call = cells[-1].source.rpartition("\n")[2]
    assert re.fullmatch(
        rf"{LAST_CELL}\({problem_set.name!r}, '[\w ]+', globals\(\)\)", call
    )


@pytest.mark.parametrize(
    "path", sorted((V1 / "released").iterdir()), ids=lambda p: p.stem
)
def test_a_copy_from_the_first_release_is_graded_as_today_s_is(path):
    problem_set = set_named(path.stem)
    blank = student_copy(problem_set)
    then, now = (
        restore(
            json.dumps(solved(problem_set, released=copy)).encode(), problem_set, blank
        )
        for copy in (path, None)
    )
    assert (then.notes, then.wrong_set) == ([], None)
    assert [c for c in then.cells if c.role != "text"] == [
        c for c in now.cells if c.role != "text"
    ]


def test_student_copy_reads_cleanly_in_plain_jupyter(problem_set):
    notebook = student_copy(problem_set)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert not re.search(r":::|```\{|\{prf:|\]\(\.\.?/|BEGIN |pip install radlib", text)
    if re.search(r"^(import|from) radlib", text, re.MULTILINE):
        assert "pip install ." in text and "wheel" in text


@pytest.fixture(scope="module")
def site():
    """Each path in the website, with its text if it has any."""
    folder = ROOT / "_build" / "html"
    if not folder.is_dir():
        pytest.skip("the website is not built: run make book")
    texts = (".html", ".ipynb", ".md", ".txt")
    return {
        path: unescape(path.read_text("utf-8")) if path.suffix in texts else ""
        for path in folder.rglob("*")
    }


@pytest.mark.site
def test_no_solution_reaches_the_website(problem_set, site):
    assert not [path for path in site if path.name.startswith(f"{problem_set.name}.")]
    assert not [path for path in site if path.parts[-2:] == ("coursework", "sets")]
    # A line of code may recur by chance, but not a line of a proof or a rubric.
    written = [f"({question})" for question in problem_set.points("written")]
    lines = [
        line
        for line, where in secrets(problem_set)
        if len(line) >= 2 * TELLING_LENGTH and any(name in where for name in written)
    ]
    assert lines
    for path, text in site.items():
        assert not [line for line in lines if line in text], path
