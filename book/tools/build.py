"""Build the website, with warnings as errors: `python -m book.tools.build [NUMBER]`."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from book.tools import ROOT, BookError, contents, exit_on_book_error, search
from book.tools.live import runtime
from book.tools.running import cache, execute
from book.tools.site import stamp
from book.tools.translation import languages
from book.tools.translation.editions import Edition

WARNING = re.compile(r"WARNING: |ERROR: |CRITICAL: ")
# Sphinx makes little garbage, so collecting it less often saves time.
START = """import gc
gc.set_threshold(100_000)
from jupyter_book.cli.main import main
main()"""


def build(output: Path, number: str = "") -> Path:
    """Write the site into `output/_build/html`, unless it is up to date.

    A `number` runs that chapter alone.
    """
    output = output.resolve()
    record = output / "_build" / "html" / stamp.FILE
    sources = f"{stamp.of_sources()} {number}"
    if record.exists() and record.read_text("utf-8") == sources:
        return record.parent
    editions = [] if number else languages.chosen()
    notebooks = contents.notebooks(number)
    runs = [(path, "") for path in notebooks] + [
        (page.path, Edition(language).words_code(page.path))
        for language in editions
        for page in contents.pages()
        if page.path in notebooks and page.name in languages.translated_pages()
    ]
    jobs: list[Callable[[], object]] = [_fetch_python]
    jobs += [partial(cache.cached_run, *run) for run in runs]
    failure = execute.in_parallel(lambda job: job(), jobs)[_fetch_python]

    codes = ["en", *(language.code for language in editions)]
    settings = {"BOOK_CHAPTER": number, "BOOK_LANGUAGES": ",".join(codes)}
    settings[runtime.FAILED] = str(failure)
    built = execute.in_parallel(lambda code: _sphinx(output, code, settings), codes)
    site = built.pop("en")
    for code, folder in built.items():
        if (frames := folder / "_frames").exists():
            shutil.copytree(frames, site / "_frames", dirs_exist_ok=True)
            shutil.rmtree(frames)
        folder.rename(site / code)
    search.write(site, editions)
    if not failure:  # after a failed download, the next build must try again
        record.write_text(sources, "utf-8")
    return site


def _fetch_python() -> str:
    """Fetch the browser's Python once for all editions. Return any error's text."""
    try:
        runtime.fetch()
    except runtime.Unavailable as reason:
        return str(reason)
    return ""


def _sphinx(output: Path, language: str, settings: dict[str, str]) -> Path:
    """Build one edition in a process of its own, and return its folder."""
    if language != "en":
        output = output / "_build" / "editions" / language
    site = output / "_build" / "html"
    for stale in (site, site.parent / ".doctrees"):
        shutil.rmtree(stale, ignore_errors=True)
    toc = site.parent / "toc.yml"
    toc.parent.mkdir(parents=True, exist_ok=True)
    toc.write_text(contents.toc_text(), encoding="utf-8")
    options = ["-W", "--keep-going", "--quiet", "--toc", toc, "--path-output", output]
    result = subprocess.run(
        [sys.executable, "-c", START, "build", ROOT, *map(str, options)],
        env=os.environ | settings | {"BOOK_LANGUAGE": language, "PYTHONUTF8": "1"},
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    warnings = [line for line in result.stderr.splitlines() if WARNING.search(line)]
    message = "\n".join(warnings) or result.stderr.strip()
    if result.returncode:
        # When one chapter is built alone, another page's warning does not fail it.
        alone = settings["BOOK_CHAPTER"]
        elsewhere = alone and f"{contents.notebooks(alone)[0].stem}." not in message
        if not (elsewhere and warnings and (site / "downloads").exists()):
            raise BookError(message if language == "en" else f"{language}: {message}")
    if message and language == "en":  # such as why there are no Run buttons
        print(message, file=sys.stderr)
    return site


@exit_on_book_error()
def main(number: str = "") -> None:
    page = contents.notebooks(number)[0].relative_to(ROOT).with_suffix(".html")
    site = build(ROOT / "_build" / f"chapter-{number}" if number else ROOT, number)
    print(f"Open {(site / (page if number else 'index.html')).as_uri()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
