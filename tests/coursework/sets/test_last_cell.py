"""The cell that ends each student's copy, run as a student would run it."""

import json
import sys
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from course_kit import cell_of, code, hand_in, set_named, solved

from coursework.problem_set import LAST_CELL

PHOTO = {"a.png": {"image/png": "AAAA"}}


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    return solved(set_named("ps1"))


@pytest.fixture
def report(capsys):
    def report(notebook):
        names = {}
        for name in ["setup", *(f"q{n}_code" for n in range(1, 6)), LAST_CELL]:
            exec(cell_of(notebook, name)["source"], names)
        return capsys.readouterr().out.splitlines()

    return report


def markdown(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": source, **more}


def test_finished_work_has_nothing_to_mend(notebook, report, tmp_path):
    proof = cell_of(notebook, "q6_proof")
    proof |= {
        "source": "**Answer: q6_proof**\n![](attachment:a.png)",
        "attachments": PHOTO,
    }
    notebook["cells"].append(markdown("![](data:image/png;base64,AAAA) `![](a.png)`"))
    hand_in(tmp_path, "renamed.ipynb", notebook)
    hand_in(tmp_path, "ps2.ipynb", solved(set_named("ps2"), ["q6_proof"]))
    assert report(notebook) == [
        "In renamed.ipynb, as last saved:",
        "Every check passes, and nothing is missing.",
    ]


def test_it_lists_failed_checks_blanks_and_lost_pictures(notebook, report, tmp_path):
    notebook = solved(set_named("ps1"), ["q3_code", "q6_proof"])
    cell_of(notebook, "q2_code")["source"] += "\nquota_complexity = lambda n, k: 0.5"
    notebook["cells"] += [
        markdown('![mine](My Photos/p.jpg) <img width=9 src="q.png">'),
        markdown("![](attachment:gone.png)"),
        markdown("![](attachment:a.heic)", attachments={"a.heic": {"image/heic": ""}}),
        code("Image(filename='r.JPG')\nplt.savefig('kept.png')"),
    ]
    hand_in(tmp_path, "ps1.ipynb", notebook)
    lost = [
        "My Photos/p.jpg",
        "q.png",
        "attachment:gone.png",
        "attachment:a.heic",
        "r.JPG",
    ]
    assert report(notebook)[1:] == [
        "The check q2_quota fails: AssertionError. Return a Fraction, not float.",
        "The answer q3_code is blank, or partly so.",
        "The check q3_shattering fails: NotImplementedError.",
        "The answer q6_proof is blank.",
        *(f"The picture {name} would not travel: paste it in." for name in lost),
    ]


def test_it_sees_a_deleted_answer_and_every_way_to_link(notebook, report, tmp_path):
    notebook["cells"].remove(cell_of(notebook, "q6_proof"))
    name = "Ada's shot (12).png"
    notebook["cells"] += [
        markdown(f"![](attachment:{quote(name)})", attachments={name: PHOTO["a.png"]}),
        markdown("![][one] ![][two]\n\n[one]: p.jpg\n[two]: <data:image/png;base64,A>"),
        code("# Image('old.png')"),
    ]
    hand_in(tmp_path, "ps1.ipynb", notebook)
    assert report(notebook)[1:] == [
        "The picture p.jpg would not travel: paste it in.",
        "The cell for q6_proof is missing.",
    ]


def test_it_runs_though_python_s_names_were_reused(notebook, report, tmp_path):
    reuse = "\nlist = dict = str = map = print = any = bool = tuple = [1]"
    cell_of(notebook, "q5_code")["source"] += reuse
    hand_in(tmp_path, "ps1.ipynb", notebook)
    assert report(notebook)[0] == "In ps1.ipynb, as last saved:"


def test_jupyter_says_which_file_it_is(notebook, report, tmp_path, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "course/mine.ipynb")
    hand_in(tmp_path, "mine.ipynb", notebook)
    hand_in(tmp_path, "newer.ipynb", notebook)
    assert report(notebook)[0] == "In mine.ipynb, as last saved:"


def test_colab_is_asked_for_the_notebook(notebook, report, monkeypatch):
    reply = {"ipynb": json.loads(json.dumps(notebook))}
    colab = SimpleNamespace(blocking_request={"get_ipynb": reply}.get)
    monkeypatch.setitem(sys.modules, "google.colab._message", colab)
    assert report(notebook)[1] == "Every check passes, and nothing is missing."


def test_without_a_file_it_says_so(notebook, report):
    (line,) = report(notebook)
    assert line.startswith("Save this notebook")
