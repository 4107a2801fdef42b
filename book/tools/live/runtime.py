"""Fetch the browser's Python and editor once, and put them into a site."""

import hashlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from book.tools import ROOT

HERE = Path(__file__).parent
BUNDLE = HERE / "bundle"
CACHE = ROOT / "_build" / "cache" / "live"
FOLDER = "_live"  # in the site
FAILED = "BOOK_FETCH_FAILED"  # a variable that says why this build could not fetch

NPM = ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=1"]
PIP = [
    *("-m", "pip", "download", "--quiet", "--retries=1", "--dest=wheels"),
    *("--requirement=wheels.txt", "--require-hashes", "--no-deps"),
    *("--only-binary=:all:", "--python-version=3.14"),
    "--platform=pyemscripten_2026_0_wasm32",
]


class Unavailable(Exception):
    """Why this machine cannot provide Python for the page."""


def fetch() -> Path:
    """The folder of large files, which is named for the pins that made it."""
    recipe = sorted(path for path in BUNDLE.glob("*.*") if path.is_file())
    kept = CACHE / _digest(b"".join(path.read_bytes() for path in recipe))
    if kept.is_dir():
        return kept
    if reason := os.environ.get(FAILED):
        raise Unavailable(reason)
    npm, node = shutil.which("npm"), shutil.which("node")
    if not (npm and node):
        raise Unavailable("npm is not installed. It comes with Node.js 20 or later.")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE.parent) as work:
        for path in recipe:
            shutil.copy(path, work)
        _run("npm could not fetch Pyodide", [npm, *NPM], work)
        _run("pip could not fetch the browser's NumPy", [sys.executable, *PIP], work)
        _run("Node.js could not pack the files", [node, "bundle.js"], work)
        if not kept.is_dir():  # or another build was quicker
            Path(work, "out").rename(kept)
    return kept


def own_code() -> bytes:
    """radlib and `inpage`, as an archive that depends only on their contents."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for package in (ROOT / "radlib", HERE / "inpage"):
            for path in sorted(package.rglob("*.*")):
                if path.is_file() and path.suffix != ".pyc":
                    entry = zipfile.ZipInfo(path.relative_to(package.parent).as_posix())
                    packed.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return archive.getvalue()


class Runtime:
    """The files that a page loads. Their names change whenever their contents do."""

    def __init__(self) -> None:
        self.large, self.code = fetch(), own_code()
        self.code_name = f"book-{_digest(self.code)}.zip"

    def settings(self) -> dict[str, str]:
        """What python.js must know. Paths start at the site's FOLDER."""
        fetched = ["pyodide.asm.wasm", "python_stdlib.zip", "packages.zip"]
        size = sum((self.large / name).stat().st_size for name in fetched)
        return {
            "large": f"{self.large.name}/",
            "code": self.code_name,
            "bytes": str(size + len(self.code)),
        }

    def install(self, site: Path) -> None:
        shutil.rmtree(site / FOLDER, ignore_errors=True)
        shutil.copytree(self.large, site / FOLDER / self.large.name)
        (site / FOLDER / self.code_name).write_bytes(self.code)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _run(failure: str, command: list[str], folder: str) -> None:
    try:
        subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=True, timeout=600
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{failure} in ten minutes.") from None
    except subprocess.CalledProcessError as error:
        lines = error.stderr.strip().splitlines()
        errors = [line for line in lines if "error" in line.lower()] or lines
        raise Unavailable(f"{failure}: {' '.join(errors[:3])[:400]}") from None
