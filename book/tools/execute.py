"""Run notebooks, side by side, and remember what the site's runs gave."""

import hashlib
import os
import re
import sys
import tempfile
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import nbformat
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from book.tools import ROOT, BookError, dependencies

CACHE = ROOT / "_build" / "cache"
RUNS_KEPT = 9  # for each notebook: its editions, and changes that may be undone
FILES_FOR_A_KERNEL = 64  # open files, with room to spare

K = TypeVar("K")
T = TypeVar("T")


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def is_question(cell: NotebookNode) -> bool:
    return "question" in cell.metadata.get("tags", [])


def _site_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The site reads questions from their source, and runs the other cells."""
    return [cell for cell in code_cells(notebook) if not is_question(cell)]


def run(path: Path, *, static: bool, first: str = "") -> NotebookNode:
    """The notebook with fresh outputs, after running the code in `first`.

    With `static`, figures draw all their frames.
    """
    notebook = read(path)
    if static:
        notebook.cells = _site_cells(notebook)
    if not code_cells(notebook):
        return notebook
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
    # One thread each: the notebooks themselves already use the cores.
    env = os.environ | {"OMP_NUM_THREADS": "1", "RADLIB_STATIC": "1" if static else ""}
    # Socket files, unlike ports, cannot be claimed by two kernels that start at once.
    folder = tempfile.TemporaryDirectory()
    sockets = {"transport": "ipc", "ip": f"{folder.name}/kernel"}
    client = NotebookClient(
        notebook,
        timeout=900,
        startup_timeout=300,
        iopub_timeout=120,
        raise_on_iopub_timeout=True,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        config=Config(KernelManager=sockets if os.name == "posix" else {}),
    )
    try:
        with folder:
            client.execute(env=env, cwd=str(path.parent))
    except CellExecutionError as error:
        plain = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        raise BookError(f"{path.name}: {plain}") from None
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise BookError(f"{path.name} printed a warning:\n{output.text}")
    del notebook.cells[0]
    return notebook


def cached_run(path: Path, first: str = "") -> Path:
    """The file that holds the site's run of a notebook.

    It is run only when its code, the pins or the part of radlib that it uses are new.
    """
    code = "\n# cell\n".join([first, *(c.source for c in _site_cells(read(path)))])
    try:
        key = hashlib.sha256(dependencies.fingerprint(code).encode())
    except (SyntaxError, ImportError) as error:
        raise BookError(f"{path.name}: {error!r}") from None
    key.update((ROOT / "requirements.txt").read_bytes())
    kept = CACHE / f"{path.stem}.{key.hexdigest()[:16]}.json"
    if not kept.exists():
        print(f"running {path.name}", flush=True)
        text = nbformat.writes(run(path, static=True, first=first))
        CACHE.mkdir(parents=True, exist_ok=True)
        part = kept.with_suffix(f".{uuid.uuid4().hex}")
        part.write_text(text, encoding="utf-8")
        part.replace(kept)
    kept.touch()
    runs = sorted(CACHE.glob(f"{path.stem}.*.json"), key=os.path.getmtime)
    for old in runs[:-RUNS_KEPT]:
        old.unlink(missing_ok=True)
    return kept


def run_for_site(path: Path, first: str = "") -> NotebookNode:
    """The notebook with the outputs of `cached_run`."""
    notebook = read(path)
    for cell, done in zip(_site_cells(notebook), read(cached_run(path, first)).cells):
        cell.outputs, cell.execution_count = done.outputs, done.execution_count
    return notebook


def kernels_at_once() -> int:
    """One for each core, but no more than the limit on open files allows."""
    count = min(os.cpu_count() or 1, 8)
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        if limit != resource.RLIM_INFINITY:
            count = min(count, limit // FILES_FOR_A_KERNEL)
    return max(count, 1)


def side_by_side(job: Callable[[K], T], tasks: Sequence[K]) -> dict[K, T]:
    def work(task: K) -> T:
        with closing(ensure_event_loop()):  # Jupyter leaves one open in each thread
            return job(task)

    with ThreadPoolExecutor(kernels_at_once()) as pool:
        return dict(zip(tasks, pool.map(work, tasks)))
