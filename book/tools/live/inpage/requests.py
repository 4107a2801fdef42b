"""Answer what the page asks of its worker. Both ways, the messages are JSON."""

import json
import sys
from collections.abc import Callable
from typing import Any

from . import chapter, failures, files, integers, pictures, printing
from .session import Session

_session = Session()


def prepare(download: Callable[[str], Any]) -> None:
    """The worker calls this once, before any request."""
    files.download = download  # type: ignore[assignment]
    sys.stdin = failures.NoKeyboard()
    integers.install()
    pictures.watch_imports()


def answer(request: str, send: Callable[[str], None]) -> str | None:
    """Return None if matplotlib must be loaded first. `send` takes news of the work."""

    def report(news: dict[str, Any]) -> None:
        send(json.dumps(news))

    task, details = json.loads(request)
    try:
        with printing.reported(report):
            return json.dumps(_perform(task, details, report), allow_nan=False)
    except pictures.MatplotlibNeeded:
        return None


def _perform(task: str, details: Any, report: printing.Report) -> object:
    if task == "run":
        return _session.run(details, report)
    if task == "redraw":
        return _session.redraw(**details, report=report)
    if task == "survey":
        return chapter.survey(details)
    from . import table  # which a chapter need not wait for

    return table.answer(task, details)
