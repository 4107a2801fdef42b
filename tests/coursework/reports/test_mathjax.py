"""The Deno process that draws formulas, and what happens when it fails."""

import asyncio
import subprocess
import sys

import pytest

from book.tools import ROOT
from coursework.reports import mathjax, prose


def test_one_process_draws_every_text_even_inside_jupyters_event_loop():
    async def typeset():
        return [prose.render(f"Text {i} in a loop: $x^{i}$.") for i in range(3)]

    process = mathjax._deno()
    assert all("<svg" in html for html in asyncio.run(typeset()))
    assert mathjax._deno() is process and process.poll() is None


def test_a_text_that_takes_too_long_costs_no_other_text_its_formulas(monkeypatch):
    before = prose.render(r"Before the slow text: $\wp$")
    with monkeypatch.context() as patch:
        patch.setattr(mathjax, "TEXT_SECONDS", 0.01)
        slow = prose.render(r"$\frac{a}{b} + \sqrt{c}$ " * 3000)
    assert "<svg" not in slow and slow.count('<code class="tex">') == 3000
    after = prose.render(r"After the slow text: $\Im$")
    assert prose.glyphs(before + after).count("<path") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_with_too_little_address_space_formulas_stay_as_typed_and_the_cause_is_named():
    code = (
        "import resource\n"
        "resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))\n"
        "from coursework.reports.prose import render\n"
        "print(render('$x$'), render('$y$'))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True
    )
    assert b'<code class="tex">$y$</code>' in done.stdout
    [message] = done.stderr.splitlines()
    assert b"shown as typed" in message and b"ulimit -v" in message
