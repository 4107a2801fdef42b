"""Write the HTML of the controls that the scripts in book/_static/live/ run."""

from book.tools.live.cells import Verdict
from book.tools.live.inpage import chapter
from book.tools.live.samples import SAMPLES
from book.tools.rendering import templates
from book.tools.source.notebooks import is_folded
from radlib.tables.files import LARGEST_FILE

HTML = templates.Macros("live.html")
TABLE = templates.Macros("table-form.md")


def bars(verdicts: list[Verdict], notebook: str) -> list[str]:
    """Return each cell's buttons, or the reason that it has none.

    `notebook` is the name of the chapter's download.
    """
    cells: list[chapter.Cell] = [
        {
            "source": verdict.cell.source,
            "original": verdict.cell.source,
            "folded": is_folded(verdict.cell),
        }
        for verdict in verdicts
    ]
    dependence = chapter.dependence(cells, chapter.Planner())
    return [
        HTML.buttons(verdict, found["needs"])
        if verdict.runs
        else HTML.needs_jupyter(verdict, found["needs"], notebook)
        for verdict, found in zip(verdicts, dependence)
    ]


def table_form(*, working: bool) -> str:
    return TABLE.form(SAMPLES, LARGEST_FILE) if working else HTML.no_form()
