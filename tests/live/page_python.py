"""Run a script in the page's Python under Deno, with no browser."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from book.tools import deno
from book.tools.live import runtime
from coursework.running.sandbox import QUICK


def fetched():
    try:
        return runtime.fetch()
    except runtime.Unavailable as reason:
        pytest.skip(str(reason))


def run(script, files=None, archives=("packages.zip",)):
    """What the script prints. `files` maps names in its working folder to bytes."""
    large = fetched()
    with tempfile.TemporaryDirectory() as scratch:
        folder, code = Path(scratch, "files"), Path(scratch, "code.zip")
        folder.mkdir()
        code.write_bytes(runtime.own_code())
        for name, content in {**(files or {}), "main.py": script.encode()}.items():
            (folder / name).write_bytes(content)
        options = "--allow-read", f"--v8-flags={QUICK}"
        command = deno.command(Path(__file__).with_suffix(".js"), *options)
        done = subprocess.run(
            [*command, large, folder, code, *(large / name for name in archives)],
            env=deno.environment(Path(scratch)),
            capture_output=True,
            encoding="utf-8",
        )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done.stdout
