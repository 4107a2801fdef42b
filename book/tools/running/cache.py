"""Cache the site's run of each notebook, so that only changed chapters run again."""

import hashlib
import os
import uuid
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from book.tools import ROOT, BookError
from book.tools.running import dependencies, execute, recording
from book.tools.source import notebooks

FOLDER = ROOT / "_build" / "cache"
RUNS_KEPT = 9  # for each notebook: its editions, and changes that may be undone


def cached_run(path: Path, setup: str = "") -> Path:
    """Return the file that holds the site's run of a notebook, after the code `setup`.

    The notebook runs again when its code, the pins or the radlib that it uses change.
    """
    with execute.LOCK:
        file = FOLDER / f"{path.stem}.{_key(path, setup)}.json"
    if not file.exists():
        print(f"running {path.name}", flush=True)
        text = nbformat.writes(execute.run(path, static=True, setup=setup))
        FOLDER.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_suffix(f".{uuid.uuid4().hex}")
        unfinished.write_text(text, encoding="utf-8")
        unfinished.replace(file)
    with execute.LOCK:
        file.touch()
        runs = sorted(FOLDER.glob(f"{path.stem}.*.json"), key=os.path.getmtime)
        for old in runs[:-RUNS_KEPT]:
            old.unlink(missing_ok=True)
    return file


def _key(path: Path, setup: str) -> str:
    cells = execute.site_cells(notebooks.read(path))
    try:
        code = "\n# cell\n".join([setup, *recording.sources(cells)])
        key = hashlib.sha256(dependencies.fingerprint(code, recording.FILES).encode())
    except (SyntaxError, ImportError) as error:
        raise BookError(f"{path.name}: {error!r}") from None
    key.update((ROOT / "requirements.txt").read_bytes())
    return key.hexdigest()[:16]


def run_for_site(path: Path, setup: str = "") -> NotebookNode:
    """Return the notebook with the outputs and the stored values of `cached_run`."""
    notebook = notebooks.read(path)
    cached = notebooks.read(cached_run(path, setup))
    for cell, done in zip(execute.site_cells(notebook), cached.cells):
        cell.outputs, cell.execution_count = done.outputs, done.execution_count
        if "stored" in done.metadata:
            cell.metadata.stored = done.metadata.stored
    return notebook
