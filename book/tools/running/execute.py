"""Run notebooks, each in its own kernel."""

import os
import re
import sys
import tempfile
import threading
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

from book.tools import BookError
from book.tools.running import recording
from book.tools.source.notebooks import code_cells, is_question, read

FILES_FOR_A_KERNEL = 64  # open files, with room to spare
#: A job of `in_parallel` holds this while it parses code or tidies the cache. In Python
#: 3.11, ast.parse can fail when two threads are in it at once.
LOCK = threading.Lock()

K = TypeVar("K")
T = TypeVar("T")


def site_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Return the code cells that the site runs. It reads questions separately."""
    return [cell for cell in code_cells(notebook) if not is_question(cell)]


def run(path: Path, *, static: bool, setup: str = "") -> NotebookNode:
    """Run the code in `setup` and then the notebook. Return it with its outputs.

    With `static`, figures draw all their frames, and what the page needs is recorded.
    """
    notebook = read(path)
    if static:
        notebook.cells = site_cells(notebook)
        setup = recording.START + setup
        with LOCK:
            sources = recording.sources(notebook.cells)
        for cell, source in zip(notebook.cells, sources):
            cell.source = source
    if not code_cells(notebook):
        return notebook
    notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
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
        recording.collect(cell)
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise BookError(f"{path.name} printed a warning:\n{output.text}")
    del notebook.cells[0]
    return notebook


def kernels_at_once() -> int:
    """Return the number of cores, or fewer if the limit on open files requires."""
    count = min(os.cpu_count() or 1, 8)
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        if limit != resource.RLIM_INFINITY:
            count = min(count, limit // FILES_FOR_A_KERNEL)
    return max(count, 1)


def in_parallel(job: Callable[[K], T], tasks: Sequence[K]) -> dict[K, T]:
    """Call `job` on each task in threads, and map each task to its result."""

    def work(task: K) -> T:
        with closing(ensure_event_loop()):  # Jupyter leaves one open in each thread
            return job(task)

    with ThreadPoolExecutor(kernels_at_once()) as pool:
        return dict(zip(tasks, pool.map(work, tasks)))
