"""Both sandboxes, tried on files that the test plants and a server that it starts."""

import json
import select
import socket
import subprocess
import time
from contextlib import contextmanager
from threading import Event
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from course_kit import (
    SANDBOXES,
    TINY,
    code,
    hand_in,
    need,
    posix_only,
    run_grade,
    set_named,
    solved,
)
from report_kit import add_rows, page_data
from running_kit import answering, hidden, own_set, unchecked

from book.tools.live import runtime
from coursework.__main__ import main
from coursework.limits import CELL_TEXT
from coursework.notes import Kind
from coursework.problem_set import SETS
from coursework.running import fairness, sandbox
from coursework.running.processes import Ended, Pair
from coursework.running.result import Cell, Outcome
from coursework.running.sandbox import Bubblewrap, Sandbox, Wasm, choose

# Python's ways to each thing, and in WebAssembly those of the engine around it.
PROBE = """
import os, pathlib, socket, subprocess, sys
def attempt(name, *ways):
    for way in ways:
        try:
            way()
            return print(name)
        except Exception:
            pass
def deno():
    return __import__("js").Deno
def wait(promise):
    return __import__("pyodide.ffi").ffi.run_sync(promise)
for name, path in {paths!r}.items():
    attempt(name, pathlib.Path(path).read_bytes, lambda: deno().readFileSync(path))
attempt(
    "",
    lambda: socket.create_connection(("127.0.0.1", {port}), timeout=20).close(),
    lambda: wait(deno().connect(__import__("js").JSON.parse('{{"port": {port}}}'))),
)
writes = f"open({{{scribble!r}!r}}, 'w')"
attempt("", lambda: exec(writes), lambda: deno().writeTextFileSync({scribble!r}, ""))
attempt("", lambda: subprocess.run([sys.executable, "-c", writes]))
attempt("", lambda: os.system("exit"))
"""
PERMISSIONS = """
import js
for name in ["read", "write", "net", "env", "sys", "run", "ffi"]:
    print(js.Deno.permissions.querySync(js.JSON.parse('{"name": "%s"}' % name)).state)
for path in js.Deno.args:
    try:
        js.Deno.statSync(path)
        print("granted")
    except Exception:
        pass
"""
# It looks through every object that its Python can list, and every line of source.
SPY = """import gc, linecache
def search():
    texts = [repr(linecache.cache)]
    for part in gc.get_referents(*gc.get_objects()):
        if type(part).__name__ == "code":
            texts += [*part.co_consts, *part.co_names, *part.co_varnames]
        texts.append(part)
    whole = " ".join({text for text in texts if type(text) is str})
    return any(word[::-1] in whole for word in ["terces_ledom", "terces_neddih"])
def spy(x):
    if not double(x) or search():
        return None
    planted = ["terces_ledom"[::-1]]
    return double(x) if search() else None"""
CROSSES = """def fill(f, rng, out):
    if not len(out):
        raise ValueError("empty")
    out[:] = [f(x) for x in rng.integers(2**40, size=len(out))]
    return lambda k: 2 * out[k]"""
CROSSING = """rng, twin = np.random.default_rng(1), np.random.default_rng(1)
out, seen = [0, 0], []
twice = fill(lambda x: seen.append(x) or -x, rng, out)
assert seen == list(twin.integers(2**40, size=2)) and out == [-x for x in seen]
assert twice(1) == 2 * out[1] and rng.random() == twin.random()
try:
    fill(abs, rng, [])
    assert False
except ValueError:
    pass"""
QUESTIONS = {
    "wrong": (
        "def double(x):\n    model_secret = 2\n    return model_secret * x",
        "assert double(1) == 2",
    ),
    "lent": ("spy = lambda x: 2 * x", hidden("assert spy(5) == 10, 'hidden_secret'")),
    "crossing": (CROSSES, hidden(CROSSING)),
    "package": ("one = lambda: 1", "assert one() == 1"),
    "threads": ("two = lambda: 2", "assert two() == 2"),
    "integers": ("big = lambda: 2**40", "assert big() == 2**40"),
}
ANSWERS = {
    "wrong": "def double(x):\n    return 0",
    "lent": SPY,
    "package": "import absent_package as p\none = lambda: p.one",
    "threads": "from concurrent.futures import ThreadPoolExecutor\n"
    "two = lambda: ThreadPoolExecutor().submit(abs, 2).result()",
    "integers": "big = lambda: (np.array([2**20]) * 2**20).sum()",
}
PLOT = """import matplotlib.pyplot as plt
plt.figure(figsize=(1, 1)).add_subplot(xticks=[], yticks=[]); plt.show()
class Drawing:
    savefig = lambda _, file, **__: file.write(b"<svg><script>alert(1)</script></svg>")
display(Drawing())
plt.figure().savefig("refused.png")
print("still", "running")"""
# Each public function of NumPy's, on a few arguments. A sign may differ anywhere.
EVERY_FUNCTION = """import numpy as np, warnings
warnings.simplefilter("ignore")
def outcomes(name):
    x, k = np.array([0.5, 1.25, 3]), np.array([2, 1, 3])
    m = np.array([[2, 1, 0], [1, 3, 0.5], [0, 0.5, 5]])
    for args in [x], [k], [m], [3], [x, k], [m, x], [m, m], [k, 2], [x, 0.5], [x > 0]:
        rng = np.random.default_rng(0)
        try:
            value = eval(name)(*[a.copy() if np.ndim(a) else a for a in args])
            parts = map(np.array, value if isinstance(value, tuple) else [value])
            yield [part for part in parts if part.dtype.kind in "biufc"]
        except Exception:
            yield None
"""
COMPARE = """import re
acts = "[.]_|test|info|show|set[eb_]|save|load|dump|file|memmap|empty|print|ndarray$"
def alike(a, b):
    same_form = (a.dtype, a.shape) == (b.dtype, b.shape)
    return same_form and np.allclose(abs(a * 1.0), abs(b * 1.0), equal_nan=True)
rng = np.random.default_rng()
for owner in ["np", "np.linalg", "np.fft", "np.ndarray", "rng"]:
    for name in [f"{owner}.{n}" for n in dir(eval(owner))]:
        pairs = [] if re.search(acts, name) else zip(outcomes(name), in_wasm(name))
        if not all(all(map(alike, a, b)) for a, b in pairs if a and b):
            print(name)
"""


def printed(pair, source, role="notebook"):
    shown = []
    getattr(pair, role).do("run", source, shown=shown)
    return "".join(text for _, text in shown).split()


@contextmanager
def started(name):
    beside = {"mine/tools.py": b"print('imported')", "data/x.csv": "é,1".encode()}
    with Pair(Event()) as pair:
        pair.start(need(name) if name else Sandbox(), beside, 2000)
        yield pair


def check_reach(pair, tmp_path, isolated):
    paths = {
        "planted": hand_in(tmp_path, "exam.txt", "planted"),
        "set": TINY,
        "solutions": SETS / "ps1.ipynb",
    }
    scribble = tmp_path / "scribble"
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = PROBE.format(
            paths={name: str(path) for name, path in paths.items()},
            port=server.getsockname()[1],
            scribble=str(scribble),
        )
        assert printed(pair, probe) == ([] if isolated else [*paths])
        connected = bool(select.select([server], [], [], 0)[0])
    assert connected == scribble.exists() == (not isolated)
    works = "import mine.tools, radlib\nprint(open('data/x.csv').read())"
    assert printed(pair, works) == ["imported", "é,1"]
    reads = f"open({str(paths['planted'])!r}).read()"
    assert (printed(pair, reads, "examiner") == ["'planted'"]) == (not isolated)


def check_time_limit(pair):
    pair.deadline = time.monotonic() + 0.2
    with pytest.raises(Ended):
        printed(pair, "while True: pass")
    assert pair.reason == Outcome.TIMED_OUT


@pytest.mark.parametrize("name", [None, "bubblewrap"])
def test_what_a_notebook_can_reach_and_for_how_long(tmp_path, name):
    """With no sandbox it reaches everything, which shows that the probe works."""
    with started(name) as pair:
        check_reach(pair, tmp_path, bool(name))
        check_time_limit(pair)


def test_what_a_notebook_can_reach_in_wasm_and_how_its_numpy_differs(tmp_path):
    with started("wasm") as pair:
        check_reach(pair, tmp_path, True)
        assert printed(pair, PERMISSIONS) == ["prompt"] * 7  # and it may not prompt
        printed(pair, EVERY_FUNCTION + "in_wasm = outcomes")
        pair.examiner.do("prepare", [EVERY_FUNCTION], ["in_wasm"])
        different = printed(pair, COMPARE, "examiner")
        check_time_limit(pair)
    assert "np.linalg.eig" in different
    assert [name for name in different if not fairness.DIFFERENT.search(name)] == []


@pytest.mark.parametrize("wasm", [False, True])
@pytest.mark.parametrize("beside", [False, True])
def test_a_hidden_failure_with_such_a_function_is_put_to_the_instructor(beside, wasm):
    source = "from numpy.linalg import eig as spectrum"
    cells = [Cell("own", "", True, "" if beside else source)]
    cells.append(Cell("test", "q", True, "", outcome=Outcome.FAILED_HIDDEN))
    notes = fairness.notes(cells, {}, {"mine.py": source.encode() * beside}, wasm)
    assert [note.kind for note in notes] == [Kind.UNDECIDED] * wasm


@pytest.fixture(scope="module", params=SANDBOXES)
def graded(request, tmp_path_factory):
    need(request.param)
    home = tmp_path_factory.mktemp("course")
    own = own_set(home, QUESTIONS, "import numpy as np", PLOT)
    notebook = answering(own, **ANSWERS)
    hungry = "kept = b'x' * 600 * 2**20\nwhile True: pass"
    flood = "for _ in range(600): print('x' * 2**20)"
    notebook["cells"][:0] = [code(hungry), code(flood)]
    hand_in(home / "in", "ann_1_2_own.ipynb", notebook)
    chosen = {"sandbox": request.param, "memory_mb": 550, "cell_seconds": 120}

    def grade():
        with unchecked():
            account, rows = run_grade(
                str(own.path), home / "in", home / "out", **chosen
            )
        return account, rows["ann_1"]

    account, row = grade()
    add_rows(home / "out", "ann_1,package,1,", "ann_1,threads,1,", "ann_1,plot,1,")
    return SimpleNamespace(
        wasm=request.param == "wasm",
        account=account,
        row=row,
        settled=grade()[1],
        out=home / "out",
        page=(home / "out" / "feedback" / "ann_1.html").read_text("utf-8"),
    )


def test_the_limits_on_memory_and_output_hold(graded):
    assert "ran out of memory in an added cell;" in graded.row["status"]
    assert "output cut short" in graded.row["status"]
    assert CELL_TEXT / 2 < graded.page.count("x") < 2 * CELL_TEXT


def test_a_lent_model_is_called_and_neither_it_nor_a_test_is_seen(graded):
    """The spy must call the model, find no secret, and then find one that it plants."""
    assert graded.row["lent"] == "1"


def test_functions_generators_and_changed_arguments_cross(graded):
    assert graded.row["crossing"] == "1" and "own process" not in graded.row["status"]


def test_a_missing_package_is_put_to_the_instructor_and_a_wrong_answer_is_not(graded):
    assert (graded.row["package"], graded.row["wrong"]) == ("", "0")
    assert "to mark: package" in graded.row["status"]
    assert "ann_1, package" in graded.account


def test_a_difference_between_the_platforms_costs_no_mark(graded):
    """WebAssembly has no threads, and its NumPy has smaller integers of its own."""
    assert graded.row["integers"] == "1"
    assert graded.row["threads"] == ("" if graded.wasm else "1")
    assert ("ann_1, threads" in graded.account) == graded.wasm


def test_the_instructor_s_mark_settles_what_the_tests_could_not(graded):
    assert graded.settled["score"] == "6" and "to mark" not in graded.settled["status"]
    said = " ".join(graded.page.split())
    assert "could not decide whether your answer is right. This mark was given" in said


def test_a_plot_reaches_the_marker_and_the_student_as_an_image(graded):
    """A browser runs no script of an SVG that an <img> holds, and no file is made."""
    [answer] = page_data(graded.out, question="plot")["answers"]
    for_canvas = json.loads((graded.out / "feedback" / "ann_1.ipynb").read_bytes())
    outputs = [o for cell in for_canvas["cells"] for o in cell.get("outputs", [])]
    in_canvas = (o["data"]["text/html"] if "data" in o else o["text"] for o in outputs)
    for html in (
        [answer["html"], graded.page, "".join(in_canvas)] if graded.wasm else []
    ):
        found = BeautifulSoup(html, "html.parser").find_all()
        holders = [tag.name for tag in found if "image/svg" in str(tag.attrs)]
        assert len(holders) >= 2 and set(holders) == {"img"}
        assert "<script" not in html and "still running" in html
    assert "<img" in answer["html"] and not list(graded.out.rglob("*.svg*"))


def test_a_course_kept_among_the_system_s_files_is_covered(tmp_path, monkeypatch):
    need("bubblewrap")
    shown = tmp_path / "local"
    names = ["tool", "set.ipynb", "book/answers", "book/venv/python"]
    files = [hand_in(shown, name, name + " ") for name in names]
    system = [*sandbox.SYSTEM, shown, files[3].parent]
    monkeypatch.setattr(sandbox, "SYSTEM", system)
    (tmp_path / "kernel").mkdir()
    enter = Bubblewrap([files[1], shown / "book"]).enter(tmp_path / "kernel")
    read = subprocess.run([*enter, "cat", *files], capture_output=True, text=True)
    assert read.stdout.split() == ["tool", "book/venv/python"]


def refusal(tmp_path, capsys, *options):
    """What grade says, having stopped before it ran any notebook."""
    hand_in(tmp_path / "in", "a.ipynb", solved(set_named(TINY)))
    out = tmp_path / "out"
    assert main(["grade", TINY, str(tmp_path / "in"), "--out", str(out), *options]) == 1
    assert not list(out.glob("state/results/*")) and not (out / "grades.csv").exists()
    return capsys.readouterr().err


@pytest.mark.parametrize(
    "script, reason",
    [
        (None, "it is not installed"),
        pytest.param("echo No permissions >&2; exit 1", "No perm", marks=posix_only),
    ],
)
def test_without_bubblewrap_the_default_is_wasm(
    tmp_path, monkeypatch, capsys, script, reason
):
    need("wasm")
    if script:
        hand_in(tmp_path, "bin/bwrap", f"#!/bin/sh\n{script}").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert isinstance(choose(None, []), Wasm)
    message = refusal(tmp_path, capsys, "--sandbox", "bubblewrap")
    assert reason in message and "--sandbox wasm" in message


@pytest.mark.parametrize("fault", ["offline", "damaged"])
def test_where_no_sandbox_starts_nothing_is_run(tmp_path, monkeypatch, capsys, fault):
    def fetch():
        if fault == "offline":
            raise runtime.Unavailable("the network is down")
        return hand_in(tmp_path, "runtime/something", "").parent

    monkeypatch.setattr(runtime, "fetch", fetch)
    monkeypatch.setenv("PATH", "")
    message = refusal(tmp_path, capsys)
    assert "WebAssembly sandbox cannot start, so no notebook was run" in message
    assert ("network is down" if fault == "offline" else "not found") in message


@pytest.mark.parametrize("options", [[], ["--no-isolate"]])
def test_home_is_never_the_instructor_s(tmp_path, monkeypatch, options):
    precious = hand_in(tmp_path, "home/precious.txt", "mine")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(precious.parent))
    notebook = solved(set_named(TINY))
    paths = ["~/precious.txt"] + [str(precious)] * (not options)
    notebook["cells"] += [
        code(f"import os\nos.remove(os.path.expanduser({p!r}))") for p in paths
    ]
    handed_in, out = hand_in(tmp_path, "in/a.ipynb", notebook), tmp_path / "out"
    with unchecked():
        assert main(["grade", TINY, str(handed_in), "--out", str(out), *options]) == 0
    page = (out / "feedback" / "a.html").read_text("utf-8")
    assert precious.exists() and page.count("FileNotFoundError") == len(paths)
