"""Turn a file's rows into named columns, leaving out the rows that are not data."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, takewhile, zip_longest
from statistics import mode

from radlib.tables.cells import folded, tidy
from radlib.tables.files import NUL, TOP, Columns, Rows, check_limits, is_blank, split
from radlib.tables.header import Top, classify, find_start, is_number
from radlib.tables.report import Reading
from radlib.text import named

ROW_NAMES = ("", "Unnamed: 0")  # as R and pandas head them

_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|average|mean|合計|合计|总计")


def take_header(rows: Rows, reading: Reading) -> tuple[list[str], int]:
    """Delete the rows that are not data. Return the header, and the last line above."""

    def leave_out(lines: Iterable[int], why: str) -> None:
        gone = [line for line in lines if rows.pop(line, None)]
        reading.note(f"Left out {{}}: {why}.", "line", gone)

    top = {line: split(row) for line, row in islice(rows.items(), TOP)}
    data, headings = classify(top, reading.label)
    start = min(top)
    if reading.skip is None:
        start = find_start(top, data, headings, reading)
    leave_out(range(start), "text above the table")
    if not reading.header:
        return [], 0 if start == min(top) else start
    names, header = top[start], rows.pop(start)
    leave_out([i for i, row in rows.items() if row == header], "the header again")
    more = takewhile(headings.__contains__, (line for line in top if line > start))
    leave_out(more, "units or more headings")
    firsts = Counter(row[0] for row in top.values())
    alone = {i: row.strip() for i, row in rows.items() if NUL not in row and names[1:]}
    remarks = (i for i, c in alone.items() if firsts[c] < 2 and not is_number(c))
    leave_out(islice(remarks, TOP), "text that stands alone")
    if len(rows) > 3 and _is_total(split(rows[max(rows)]), top, names, reading.label):
        leave_out([max(rows)], "a row of totals")
    return names, start


def _is_total(row: list[str], top: Top, names: list[str], label: str | None) -> bool:
    """Whether the row starts with a word such as Total, and has no usual label."""
    where = [j for j, name in enumerate(names[: len(row)]) if folded(name) == label]
    alike = sum(r[j : j + 1] == [row[j]] != [""] for j in where for r in top.values())
    return bool(_TOTAL.fullmatch(folded(next(filter(None, row))))) and alike < 2


def check_widths(rows: Rows, names: list[str], reading: Reading) -> list[str]:
    """Report the rows that are too long or too short. Return a name for each cell."""
    widths = {line: row.count(NUL) + 1 for line, row in rows.items()}
    width = len(names) or mode(widths.values())
    long = [i for i in rows if widths[i] > width and any(split(rows[i])[width:])]
    one_more = long and names[1:] and set(widths.values()) == {width + 1}
    if one_more and len({split(row)[0] for row in rows.values()}) == len(rows):
        return ["", *names]  # R's write.table puts no blank above the row names
    if long:
        cause = f"there are more than {width} cells on {named('line', long)}"
        advice = f"put quotes round any cell that holds {reading.sep!r}"
        reading.problem(f"{cause}; {advice}, or pass sep= or skip=", "sep")
    needed = max((j + 1 for j, name in enumerate(names) if name), default=width)
    short = [line for line in rows if widths[line] < needed]
    reading.note("Took the last cells of the short {} as missing.", "line", short)
    return names


def as_columns(rows: Rows, names: list[str], reading: Reading) -> Columns:
    """The columns under distinct names, or their positions if there is no header."""
    columns = _transpose(list(rows.values()), len(names))
    if not names:
        used = max(j for j, column in enumerate(columns) if not is_blank(column))
        return dict(enumerate(columns[: used + 1]))
    found: Columns = {}
    for j, (name, column) in enumerate(zip_longest(names, columns, fillvalue="")):
        name = re.sub(r"^'(.*)'$", r"\1", tidy(name))
        ids = split(column) if j == 0 and name in ROW_NAMES and columns[1:] else []
        if any(ids) and (len(set(ids)) == len(ids) or all(map(str.isdecimal, ids))):
            reading.notes.append("Left out the unnamed first column, as names of rows.")
        elif name or not is_blank(column):
            name = name or f"column {j + 1}"
            while name in found:
                name += f" (column {j + 1})"
                reading.note("Renamed {}: its name was taken.", "column", [name])
            found[name] = column
    return found


def _transpose(rows: list[str], least: int) -> list[str]:
    """At least `least` columns, made in batches that fit the processor's cache."""
    widths = [row.count(NUL) + 1 for row in rows]
    width, batches = max(least, *widths), []
    check_limits(cells=len(rows) * width)
    rows = [row + NUL * (width - n) for row, n in zip(rows, widths)]
    for start in range(0, len(rows), 500):
        cells = NUL.join(rows[start : start + 500]).split(NUL)
        batches.append([NUL.join(cells[j::width]) for j in range(width)])
    return list(map(NUL.join, zip(*batches)))
