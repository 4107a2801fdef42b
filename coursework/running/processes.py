"""The notebook's process and the examiner's: their start, messages and limits.

Nothing that the notebook's process says is trusted: it is shown, or passed on as data.
"""

import json
import re
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

import psutil

from coursework.limits import CELL_TEXT, MB, MESSAGE_MB, NOTEBOOK_OUTPUT, WRITTEN_MB
from coursework.running.result import CUT, Outcome, Outputs
from coursework.running.sandbox import Sandbox, Wasm, environment

COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
IMAGE = re.compile(r"data:image/(png|svg\+xml);base64,[\w+/=]*")
START_SECONDS, TICK = 300, 0.2


class Ended(Exception):
    """A process crashed, or passed a limit and was stopped."""


class Process:
    """Takes one order at a time, and keeps a bounded record of its output."""

    other: "Process"

    def __init__(self, popen: Popen[bytes]) -> None:
        assert popen.stdin and popen.stdout and popen.stderr
        self.input, self.output, self.errors = popen.stdin, popen.stdout, popen.stderr
        self.room = NOTEBOOK_OUTPUT

    def do(self, method: str, *args: object, shown: Outputs | None = None) -> Any:
        """Call a method of its `Notebook` or `Examiner`. Output is added to `shown`."""
        self.text_room = CELL_TEXT
        order = f"do {json.dumps([method, args])}\n".encode()
        try:
            return json.loads(self._ask(order, shown))
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise Ended from error

    def _ask(self, line: bytes, shown: Outputs | None = None) -> bytes:
        """Send a line, and pass on calls to the other process until the reply comes."""
        while True:
            self.input.write(line)
            self.input.flush()
            heard = self.output.readline(MESSAGE_MB * MB)
            kind, _, body = heard.partition(b" ")
            if not heard.endswith(b"\n"):
                raise Ended
            if kind == b"reply":
                return body
            line = b"reply " + self.other._ask(heard) if kind == b"call" else b""
            if kind == b"show" and shown is not None:
                self._show(shown, *map(str, json.loads(body)))

    def _show(self, shown: Outputs, kind: str, text: str) -> None:
        # A lone surrogate could not be saved.
        text, room = COLOUR.sub("", text).encode(errors="replace").decode(), self.room
        if kind == "error":
            text = text[-CELL_TEXT // 4 :]
        elif kind != "image" or not IMAGE.fullmatch(text):
            kind, room = "text", min(room, self.text_room)
        kept = text[:room] if kind == "text" or len(text) <= room else ""
        self.room -= len(kept)
        self.text_room -= len(kept) if kind == "text" else 0
        if shown and shown[-1] is not CUT and shown[-1][0] == kind == "text":
            shown[-1][1] += kept
        elif kept:
            shown.append([kind, kept])
        if kept != text and CUT not in shown:
            shown.append(CUT)


class Pair(ExitStack):
    """The two processes. Leaving the block ends them, and their children."""

    def __init__(self, cancelled: Event) -> None:
        super().__init__()
        self.cancelled, self.finished = cancelled, Event()
        self.parents: list[psutil.Process] = []
        self.deadline, self.memory_mb = time.monotonic() + START_SECONDS, float("inf")
        self.reason = Outcome.CRASHED  # why they ended, unless a limit did it

    def start(self, sandbox: Sandbox, files: dict[str, bytes], memory: float) -> None:
        self.notebook = self._launch(sandbox, "notebook", files)
        self.examiner = self._launch(sandbox, "examiner", {})
        self.notebook.other, self.examiner.other = self.examiner, self.notebook
        (watchdog := Thread(target=self._watch, daemon=True)).start()
        self.callback(watchdog.join)
        self.callback(self.finished.set)
        for process in (self.notebook, self.examiner):
            try:
                process.do("limit", CELL_TEXT, WRITTEN_MB * MB)
            except Ended:
                raise sandbox.cannot_start(process.errors.read(2000)) from None
        if isinstance(sandbox, Wasm):
            self.examiner.do("confine")
        self.memory_mb = memory

    def _launch(self, sandbox: Sandbox, role: str, files: dict[str, bytes]) -> Process:
        folder = self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        home = Path(folder).resolve()
        (work := home / "work").mkdir()
        for name, data in files.items():
            with suppress(OSError, ValueError):  # this system forbids the name
                if (path := (work / name).resolve()).is_relative_to(work):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
        command, env = sandbox.command(home, role), environment(home)
        popen = Popen(command, cwd=work, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        self.callback(_end, popen)
        self.parents.append(psutil.Process(popen.pid))
        return Process(popen)

    def _watch(self) -> None:
        """From outside, so that it also stops code that ignores an interrupt."""
        family, over = set(self.parents), False
        while not over:
            over, used = self.finished.wait(TICK) or self.cancelled.is_set(), 0
            for parent in self.parents:
                with suppress(psutil.Error):
                    family.update(parent.children(recursive=True))
            for process in family:
                with suppress(psutil.Error):
                    used += process.memory_info().rss / MB
            if used > self.memory_mb:
                over, self.reason = True, Outcome.OUT_OF_MEMORY
            elif time.monotonic() > self.deadline:
                over, self.reason = True, Outcome.TIMED_OUT
        for process in family:
            with suppress(psutil.Error):
                process.kill()


def _end(popen: Popen[bytes]) -> None:
    with suppress(OSError), popen:
        popen.kill()
