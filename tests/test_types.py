"""mypy, as a test, so that it does not hold up the others on one core."""

import subprocess
import sys

from book.tools import ROOT


def test_mypy_finds_nothing():
    command = [sys.executable, "-m", "mypy"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
