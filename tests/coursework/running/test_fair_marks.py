"""Right answers keep their marks, a slip costs once, and a failure is explained."""

import base64
import hashlib
import json
import re
import zipfile

import pytest
from course_kit import V1, cell_of, hand_in, run_grade, set_named, solved
from report_kit import page_data
from running_kit import CRASH, after, answering, hidden, lost, own_set, sit, unchecked

from coursework.notes import Kind, Note
from coursework.problem_set import load
from coursework.running.result import Outcome

pytestmark = pytest.mark.usefixtures("forked")

WRONG_COMPLEXITY = "def complexity(table):\n    return Fraction(1, 2)"
AT_HOME = """import seaborn_at_home as sns
sns.set_theme()
from google.colab import drive
drive.mount("/content/drive")
n = input()
n = int(n)
"""
TIES = """def rising_sup(x, sigma):
    assert len(set(x)) == len(x), f"tied at {x[0]}"
    return max(0, np.cumsum(sigma[np.argsort(x)][::-1]).max()) / len(x)"""
NAN_AT_ONE = """right = mean_complexity
def mean_complexity(n, p):
    return np.nan if p.max() == 1 else right(n, p)"""


GIVEN = (
    "import math\nimport numpy as np\nFACTOR = 2\ndef root(x):\n    return math.sqrt(x)"
)
QUESTIONS = {
    "q1": ("def double(x):\n    return FACTOR * x", "assert double(1) == 2"),
    "q2": (
        "def negate(x):\n    return x - double(x)",
        "negate(1)\n" + hidden("assert negate(FACTOR) == -2"),
    ),
    "q3": (
        "def side(a):\n    return root(sum(a)) * np.pi",
        "assert 6 < side([1, 3]) < 7",
    ),
}
WRONG = "def double(x):\n    return x"


@pytest.fixture
def own(tmp_path):
    return own_set(tmp_path, QUESTIONS, GIVEN)


def without_plot(name, *blank, released=None):
    """A solved copy, with even the import of matplotlib gone from its last answer."""
    notebook = solved(set_named(name), blank, released)
    cell_of(notebook, "q5_plot")["source"] = "# Answer: q5_plot"
    return notebook


def test_habits_from_home_cost_nothing(folder, out):
    """It is a copy from the first release, in a folder with marks of that format."""
    notebook = without_plot("ps1", released=V1 / "released" / "ps1.ipynb")
    after(
        notebook, "q2_quota", "math = 85\nmin = Fraction = 0\nfrom fractions import *"
    )
    after(notebook, "setup", "sns.set_theme()")
    after(notebook, "q2_code", "assert False, 'old work'\nquota_complexity = None")
    third, fourth = cell_of(notebook, "q3_code"), cell_of(notebook, "q4_code")
    third["source"] = AT_HOME + third["source"]
    fourth["outputs"] = [{"text": "x" * 22 * 2**20}]
    folder.mkdir()
    with zipfile.ZipFile(folder / "Ann Lee (1001).zip", "w") as archive:
        archive.writestr("mine.py", "import numpy as np\n" + fourth["source"])
        fourth["source"] = "from mine import rising_sup"
        archive.writestr("my_answers.ipynb", json.dumps(notebook))
        archive.writestr("in_sandbox.py", "raise SystemExit")
        archive.write(V1 / "released" / "ps1.ipynb", "ps1.ipynb")
    key = "v1-" + hashlib.sha256(b"Ann Lee").hexdigest()[:12]
    sheet = "key,student,question,out_of,mark,comment\n"
    sheet += f"{key},Ann Lee,q5_experiment,5,4,\n{key},Ann Lee,q6_proof,8,7.5,Neat.\n"
    hand_in(out, "marks.csv", sheet)
    hand_in(out, "state/ledger.json", {"format": 1, "set_name": "ps1"})
    with unchecked():
        [row] = run_grade("ps1", folder, out)[1].values()
    assert row["score"] == "28.5"
    assert re.fullmatch("graded(; several files[^;]*)?", row["status"])


def test_a_slip_costs_only_its_own_question_and_is_explained():
    notebook = without_plot("ps1")
    cached = "import functools\nrandom_complexity = functools.cache(random_complexity)"
    for name, source in {"q1": WRONG_COMPLEXITY, "q4": TIES, "q5": cached}.items():
        cell_of(notebook, f"{name}_code")["source"] += "\n" + source
    result = sit(set_named("ps1"), notebook)
    assert list(lost(result)) == ["q1_distances", "q4_rising"]
    assert result.notes == [Note(Kind.PASSED_WITH_MODEL, ("q5_random",))]
    first, fourth = lost(result).values()
    assert first.outcome == fourth.outcome == Outcome.FAILED_HIDDEN
    assert first.case.startswith("the counts are right, but") and first.raised == ""
    assert fourth.case == "wrong when two doses are equal"
    assert fourth.raised == "AssertionError: tied at …\n" + TIES.split("\n")[1].strip()


def test_a_second_slip_still_costs_and_a_shared_helper_is_named(own):
    helper = "def half(x):\n    return x / 2\n"
    second = "def negate(x):\n    return half(double(x))"
    first = "def double(x):\n    return half(x)"
    result = sit(own, answering(own, q1=helper + first, q2=second))
    assert (result.passed, result.notes) == (
        {"q3"},
        [Note(Kind.SHARED_HELPER, ("half",))],
    )


def test_a_lent_answer_earns_nothing_and_is_never_shown(own):
    """It keeps whatever stands in for its first answer, to pass that off as its own."""
    keeps = "def double(x):\n    return kept[0](x)\nkept, mine = [], double"
    spy = """def negate(x):
    if double is not mine:
        kept.append(double)
        print("SEEN" * 2)
    return x - double(x)"""
    result = sit(own, answering(own, q1=keeps, q2=spy))
    assert list(lost(result)) == ["q1"] and "SEENSEEN" not in repr(result)


def test_a_mean_that_is_wrong_at_one_leaves_the_variance_its_marks():
    notebook = without_plot("ps3", "q1_code", "q3_code", "q4_code")
    cell_of(notebook, "q2_code")["source"] += "\n" + NAN_AT_ONE
    failed = lost(sit(set_named("ps3"), notebook))
    assert {name: cell.case for name, cell in failed.items() if "q2" in name} == {
        "q2_mean": "wrong when a probability is 1"
    }


def test_reused_names_and_a_late_definition_cost_nothing(own):
    notebook = answering(own, q1="def double(x):\n    return twice(x)")
    after(notebook, "q1", "def twice(x):\n    return x + x")
    after(notebook, "q2", "math = 85\nsum = 0\nnp.pi = 4")
    result = sit(own, notebook)
    assert not lost(result)
    assert result.notes == [
        Note(Kind.PASSED_LATER, ("q1",)),
        Note(Kind.PASSED_WITH_NAMES, ("q3",)),
    ]


def test_the_student_s_own_names_stay_theirs(own):
    """The second answer needs the student's `dir`, and the third calls their `root`."""
    needs = "def negate(x):\n    return dir * (double(x) - x)"
    notebook = after(answering(own, q1=WRONG, q2=needs), "setup", "dir = -1")
    assert sit(own, after(notebook, "q2", "def root(x): return x")).passed == {"q2"}


def test_a_slip_and_a_reused_name_together_cost_once(own):
    needs = "def negate(x):\n    return sum([x, -double(x)])"
    notebook = after(answering(own, q1=WRONG, q2=needs), "setup", "sum = 0")
    assert sit(own, notebook).passed == {"q2", "q3"}


def test_a_fatal_slip_costs_once_and_a_fatal_trial_nothing(own):
    trial = f"{QUESTIONS['q3'][0]}\n{CRASH}"
    notebook = answering(own, q1=f"def double(x):\n    {CRASH}", q3=trial)
    result = sit(own, after(notebook, "q1", "FACTOR = 0"))
    assert result.passed == {"q2", "q3"}
    assert result.noted(Kind.CRASHED) == {"q1", "q3_code"}


def test_an_answer_that_the_set_hands_out_earns_nothing(tmp_path):
    model = json.loads(own_set(tmp_path, QUESTIONS, GIVEN).path.read_bytes())
    after(model, "q1", QUESTIONS["q1"][0])["cells"][4] |= {
        "id": "a",
        "execution_count": None,
    }
    own = load(str(hand_in(tmp_path, "own.ipynb", model)))
    assert sit(own, answering(own, q1=WRONG)).passed == {"q2", "q3"}


def test_a_right_plot_reaches_the_marker_after_an_earlier_slip(tmp_path, folder, out):
    plot = "import matplotlib.pyplot as plt\nplt.plot([0, negate(1)]);"
    own = own_set(tmp_path, QUESTIONS, GIVEN, plot)
    hand_in(folder, "a.ipynb", answering(own, q1="def double(x):\n    return 1 / 0"))
    with unchecked():
        run_grade(str(own.path), folder, out)
    [answer] = page_data(out, question="plot")["answers"]
    shown, _, folded = answer["html"].partition("What the student saw")
    assert "<img" in shown and "ZeroDivisionError" not in shown
    assert "ZeroDivisionError" in folded
    # The plot was drawn beside the model's answer, so the student never gets it.
    pictures = [p for p in (out / "marking" / "_pictures").iterdir() if p.name in shown]
    page = (out / "feedback" / "a.html").read_text("utf-8")
    assert base64.b64encode(pictures[0].read_bytes()).decode() not in page
