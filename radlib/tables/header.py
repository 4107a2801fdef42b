"""Tell a table's headings from its data, by comparing its first rows."""

from collections import Counter
from itertools import pairwise, zip_longest

from radlib.tables.cells import MISSING, folded, read_cell
from radlib.tables.report import Reading, refuse
from radlib.text import listed, named

Top = dict[int, list[str]]  # the cells of the first rows, by line number
COMPARED = 100  # how many columns are compared


def is_number(cell: str) -> bool:
    """Whether the cell is a number or a date, by either decimal mark or date order."""
    readings = (read_cell(cell, *form) for form in ((".", False), (",", True)))
    return any(not isinstance(value, str | None) for value in readings)


def classify(top: Top, label: str | None) -> tuple[set[int], set[int]]:
    """The lines that are data, and those that are headings. Some may be neither.

    A cell fits its column if it is a number among numbers (1 point), or a word that
    another row has too (2). It is odd if it is a word among numbers (2), or appears
    once where most words repeat (1). A heading has no cell that fits, and 2 odd points.
    Data have more points for fitting than for being odd.
    """
    rows = {line: tuple(row[:COMPARED]) for line, row in top.items()}
    copies = Counter(rows.values())
    numbers, words, odd = Counter[int](), Counter[int](), Counter[int]()
    for column in zip_longest(*rows.values(), fillvalue=""):
        # A cell such as <0.5 may be a measurement or a name.
        cells = {i: c for i, c in zip(rows, column) if not _is_neutral(c)}
        counts = Counter(cells.values())
        numeric = {i for i, cell in cells.items() if is_number(cell)}
        for i, cell in cells.items():
            if 2 * len(numeric) >= len(cells):
                numbers[i] += i in numeric
                odd[i] += 2 * (i not in numeric)
            elif counts[cell] > copies[rows[i]]:
                words[i] += 2
            elif 2 * len(counts) <= len(cells):
                odd[i] += 1
    # Names can be numbers too, so at most two of a row's numbers count.
    data = {i for i in rows if words[i] + min(numbers[i], 2) > odd[i]}
    data = {i for i in data if words[i] or not _are_names(top[i], label)}
    return data, {i for i in rows if odd[i] >= 2 and not (numbers[i] or words[i])}


def find_start(top: Top, data: set[int], headings: set[int], reading: Reading) -> int:
    """The table's first line: the fullest above the data, preferably with the label."""
    if not reading.header:
        wide = [i for i, row in top.items() if any(row[1:]) or is_number(row[0])]
        return min([*data, *wide], default=min(top))
    # A comment may be the header, as NumPy writes one, but only if its width is right.
    comments = {i for i, row in top.items() if row[0].startswith("# ")}
    widths = {len(row) for i, row in top.items() if i not in comments}
    top = {i: row for i, row in top.items() if len(row) in widths} or top
    filled = {i: len(row) - row.count("") for i, row in top.items()}
    width = max(filled.values())
    # A first column of row names has no name of its own.
    full = {i: min(filled[i] + (not row[0]), width) for i, row in top.items()}
    wide = [i for i in top if 2 * full[i] > width]
    end = min((i for i in data if full[i] == width), default=max(top) + 1)
    above = [i for i in wide if i < end and i not in data]
    candidates = above + [i for i in top if i in headings]
    naming = [i for i in candidates if _has_label(top[i], reading.label)]
    if not naming and _is_prose(top, data):
        refuse("this is not a table but sentences; if it is one, pass skip=0", "skip")
    rank = {i: (full[i], i in headings, i not in comments) for i in naming or above}
    best = [i for i in rank if rank[i] == max(rank.values())] or wide[:1]
    start = best[0]
    if not naming and start in headings and any(top[i] != top[start] for i in best):
        cause = f"{named('line', best)} could each be the header"
        ways = (f"skip={i - 1} for {listed(top[i], 3)}" for i in best[:3])
        refuse(f"{cause}; pass {', or '.join(ways)}", "skip", [i - 1 for i in best])
    if start in data:
        cause = f"the first row looks like data, not names: {listed(top[start])}"
        advice = f"pass header=False, or skip={start - 1} if they are names"
        reading.problem(f"{cause}; {advice}", "header", [False])
    elif start not in headings and not naming and any(map(is_number, top[start])):
        reading.note("Took {} as the header, not as data.", "line", [start])
    return start


def _is_neutral(cell: str) -> bool:
    return cell in MISSING or (cell[0] in "<>≤≥~" and is_number(cell[1:]))


def _is_prose(top: Top, data: set[int]) -> bool:
    """Whether few lines are data, and they differ in width or are single sentences."""
    widths = Counter(map(len, top.values()))
    words = sum(len(row[0].split()) for row in top.values())
    sentences = set(widths) == {1} and words > 2.5 * len(top)
    ragged = max(widths.values()) < 0.75 * len(top)
    return 4 * len(data) < len(top) and (sentences or ragged)


def _has_label(row: list[str], label: str | None) -> bool:
    return any(folded(cell) == label for cell in row)


def _are_names(row: list[str], label: str | None) -> bool:
    """Whether the row names the label, or its numbers are years or count up by 1."""
    numbers = list(filter(is_number, row[:COMPARED]))
    whole = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 10]
    years = len({n for n in whole if 1900 <= n < 2100}) == len(numbers)
    steps = {b - a for a, b in pairwise(whole)}
    counting = years or (steps == {1} and len(whole) == len(numbers))
    return counting or (_has_label(row, label) and not is_number(label or ""))
