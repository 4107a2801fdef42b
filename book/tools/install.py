"""Make .venv and install the pinned packages: `python -m book.tools.install`.

This runs before anything is installed, so it uses the standard library alone.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

from book.tools import ROOT

OLDEST = (3, 11)


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main() -> None:
    if sys.version_info < OLDEST:
        raise SystemExit(
            "The book needs Python 3.11 or later. Name one, as in: "
            "make book PYTHON=python3.12"
        )
    environment = ROOT / ".venv"
    if Path(sys.prefix) != environment:
        venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    # The pins are complete, but for one package that `make pins` leaves out.
    pip = ["-m", "pip", "install", "--quiet", "--no-deps", "-r", "requirements.txt"]
    raise SystemExit(subprocess.call([python_in(environment), *pip], cwd=ROOT))


if __name__ == "__main__":
    main()
