"""When a stored result is used, and how many notebooks can run at once."""

import json
import shutil
import stat
from pathlib import Path
from threading import Event

import psutil
import pytest
from course_kit import ROOT, TINY, cell_of, hand_in, posix_only, set_named, solved

from coursework import files
from coursework.intake.submissions import find
from coursework.limits import Limits
from coursework.problem_set import load
from coursework.running import batch
from coursework.running.processes import Pair
from coursework.running.result import Result
from coursework.running.sandbox import Sandbox


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """How many notebooks a run finds to do. None is really run."""

    def runs(version=Sandbox.version):
        problem_set, out = load(str(tmp_path / "tiny.ipynb")), tmp_path / "out"
        submissions, _ = find(tmp_path / "in", problem_set, out, None)
        sandbox = Sandbox()
        sandbox.version = version
        return batch.Batch(problem_set, out, Limits(), sandbox).run(submissions, 1)[1]

    monkeypatch.setattr(batch.Batch, "_run", lambda *_: Result())
    monkeypatch.setattr(batch.Batch, "check_the_set", lambda _: [])
    shutil.copy(TINY, tmp_path)
    hand_in(tmp_path / "in", "a/tiny.ipynb", solved(set_named(TINY)))
    assert [runs(), runs()] == [1, 0]
    return runs


@pytest.mark.parametrize(
    "name, old, new, again",
    [
        ("doubling", "31337", "31338", 1),
        ("double_code", "FACTOR * x", "x * FACTOR", 1),  # it may be lent
        ("setup", "= 2", "= 1 + 1", 1),
        ("proof", "names the quotient", "gives the quotient", 0),
    ],
)
def test_a_change_to_the_set(runs, tmp_path, name, old, new, again):
    notebook = json.loads((tmp_path / "tiny.ipynb").read_text())
    cell = cell_of(notebook, name)
    assert old in "".join(cell["source"])
    cell["source"] = "".join(cell["source"]).replace(old, new)
    hand_in(tmp_path, "tiny.ipynb", notebook)
    assert runs() == again


def test_a_change_to_the_grader_s_rules(runs, tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "coursework", tmp_path / "coursework")
    monkeypatch.setattr(batch, "PACKAGE", copy)
    assert runs() == 0
    for name in (
        "intake/restore.py",
        "running/in_sandbox/plain.py",
        "running/in_sandbox/wasm.js",
    ):
        hand_in(copy, name, "# other rules")
        assert runs() == 1


def test_a_new_package_a_new_helper_file_and_isolation(runs, tmp_path, monkeypatch):
    hand_in(tmp_path, "site/seaborn-1.0.dist-info/METADATA", "")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert runs() == 1
    for source in ("x = 1", "x = 2"):
        hand_in(tmp_path / "in", "a/mine.py", source)
        assert runs() == 1
    assert runs("another sandbox") == 1


@pytest.mark.parametrize("damage", ['{"ce', "[]", '{"cells": 3}'])
def test_a_damaged_result_is_only_work_left(runs, tmp_path, damage):
    [stored] = (tmp_path / "out").iterdir()
    stored.write_text(damage)
    assert runs() == 1


def test_files_written_at_the_same_moment_stay_apart(tmp_path, monkeypatch):
    replace = Path.replace

    def another_gets_in_first(draft, target):
        monkeypatch.undo()
        files.write(tmp_path / "b", "b")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", another_gets_in_first)
    files.write(tmp_path / "a", "a")
    assert [(tmp_path / name).read_text() for name in "ab"] == ["a", "b"]


@posix_only
def test_writing_keeps_a_link_and_a_mode(tmp_path):
    shared, link = hand_in(tmp_path, "shared/marks.csv", "old"), tmp_path / "marks.csv"
    shared.chmod(0o600)
    link.symlink_to(shared)
    files.write(link, "new")
    assert link.is_symlink() and shared.read_text() == "new"
    assert stat.S_IMODE(shared.stat().st_mode) == 0o600


@posix_only
def test_many_jobs_fit_under_a_low_limit_on_open_files():
    import resource

    before, usual = (
        psutil.Process().num_fds(),
        resource.getrlimit(resource.RLIMIT_NOFILE),
    )
    with Pair(Event()) as pair:
        pair.start(Sandbox(), {}, 2000)
        assert 0 < psutil.Process().num_fds() - before <= batch.FILES_EACH / 2
    assert psutil.Process().num_fds() <= before
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, usual[1]))
    try:
        assert [batch.at_once(jobs) for jobs in (3, 12)] == [3, 5]
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
