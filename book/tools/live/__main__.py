"""List the cells that cannot run in the page: `python -m book.tools.live [NUMBER]`.

This runs each chapter that has changed since the last build.
"""

import sys

from book.tools import contents, exit_on_book_error
from book.tools.live.cells import Verdict, judge
from book.tools.running import cache, execute


def remarks(verdict: Verdict) -> list[str]:
    found = [f"needs {library}" for library in verdict.missing]
    for remark, names in [
        ("runs, with the book's values of", verdict.book_values),
        ("uses names that a folded cell last set or changed:", verdict.folded_names),
    ]:
        if names:
            found.append(f"{remark} {', '.join(f'`{name}`' for name in names)}")
    return found


def counts(verdicts: list[Verdict]) -> str:
    parts = []
    for kind, title in [("visible", "visible cells"), ("figure", "figures")]:
        runs = [verdict.runs for verdict in verdicts if verdict.kind == kind]
        parts.append(f"{sum(runs)} of {len(runs)} {title}")
    return f"{' and '.join(parts)} run in the page"


@exit_on_book_error()
def main(number: str = "") -> None:
    everything = []
    runs = execute.in_parallel(cache.run_for_site, contents.notebooks(number))
    for path, notebook in runs.items():
        everything += (verdicts := judge(notebook))
        print(f"{path.name}: {counts(verdicts)}")
        for verdict in filter(remarks, verdicts):
            opening = verdict.cell.source.partition("\n")[0][:60]
            place = notebook.cells.index(verdict.cell)
            print(f"  {verdict.kind} cell {place}: {opening}")
            print(*(f"      {remark}" for remark in remarks(verdict)), sep="\n")
    if not number:
        print(f"In all, {counts(everything)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
