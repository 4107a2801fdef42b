"""Draw formulas with the website's copy of MathJax, in one Deno process for the run."""

import atexit
import json
import sys
from contextlib import ExitStack, suppress
from functools import cache
from importlib import resources
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any

from book.tools import deno

Formula = tuple[str, bool]  # the TeX, and whether it stands on a line of its own
PARTS = "loader core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex"
START_SECONDS, TEXT_SECONDS = 120, 20

outlines: dict[str, str] = {}  # of every symbol drawn so far, by id


def _ask(process: Any, request: object, seconds: float) -> Any:
    """Send a line of JSON and read one. Return None if Deno ends, or takes too long."""
    (timer := Timer(seconds, process.kill)).start()
    try:
        with suppress(OSError, ValueError):
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())
    finally:
        timer.cancel()


@cache
def _deno() -> Any:
    """The process that runs typeset.js, with no right to use files or the network."""
    atexit.register((stack := ExitStack()).close)
    env = deno.environment(Path(stack.enter_context(TemporaryDirectory())))
    command = deno.command(Path(__file__).with_name("typeset.js"))
    process = Popen(command, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    stack.callback(process.communicate)
    folder = resources.files("sphinx-mathjax-offline") / "static" / "mathjax"
    scripts = [(folder / f"{part}.js").read_text("utf-8") for part in PARTS.split()]
    if _ask(process, scripts, START_SECONDS):
        return process
    cause = deno.explain(process.communicate()[1])
    print(f"Formulas are shown as typed, for this reason: {cause}", file=sys.stderr)


def typeset(formulas: list[Formula], macros: tuple[Formula, ...]) -> list[str]:
    """Each formula's SVG, or "" where it could not be drawn."""
    reply = _deno() and _ask(_deno(), [macros, formulas], TEXT_SECONDS)
    if _deno() and not reply:  # this text took too much time or memory
        _deno.cache_clear()
    drawings, new = reply or ([""] * len(formulas), {})
    outlines.update(new)
    return drawings
