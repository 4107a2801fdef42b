"""Its presence lets the tests in the folders below import course_kit."""

import sys
from contextlib import nullcontext

import pytest
from forks import forking

# These notebooks are stored examples, for the grader to run and not for nbval.
collect_ignore_glob = ["*.ipynb"]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(scope="module")
def forked():
    """For tests of marking. Those of the sandboxes start each process afresh."""
    with forking() if sys.platform == "linux" else nullcontext():
        yield
