"""Settle the columns that read in two ways: by decimal mark, or by order of dates."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from radlib.tables.cells import DAY_AND_MONTH, TWO_WAYS, read_number
from radlib.tables.files import Columns
from radlib.tables.report import Reading
from radlib.text import named

Ways = dict[Hashable, Any]  # an option's value for each column
# Such as 24/1/15 and 24.01.15, but not 24.1.15, which may be a version.
_SHORT_YEAR = re.compile(
    r"(?<![^\0 ])(\d\d)(?=/|.\d\d.\d\d)[/.-](\d\d?)[/.-](\d\d?)(?![^\0 ,T])"
)


def _marks(cell: str) -> list[Any]:
    """The decimal marks by which the cell is a number. A word with one gives None."""
    if TWO_WAYS.fullmatch(cell):
        return [".", ","]
    if "." not in cell and "," not in cell:
        return []
    return [mark for mark in ".," if read_number(cell, mark) is not None] or [None]


def _orders(cell: str) -> list[Any]:
    """The values of `dayfirst` by which the cell is a date, if it needs one."""
    found = DAY_AND_MONTH.fullmatch(re.split("[ ,T]", cell)[0])
    months = {True: int(found[3]), False: int(found[1])} if found else {}
    return [dayfirst for dayfirst, month in months.items() if month <= 12]


# For each option: the ways in which a cell reads, how many clear cells are enough to
# settle a column, and the words for each way.
_OPTIONS: dict[str, tuple[Any, int | None, dict[Any, str]]] = {
    "decimal": (_marks, 100, {".": "a decimal point", ",": "a decimal comma"}),
    "dayfirst": (_orders, None, {True: "the day first", False: "the month first"}),
}


def settle(option: str, columns: Columns, reading: Reading) -> Ways:
    """The option's value for each column, by its own cells or else by the others'.

    A column in which every value has a point suggests the first way. Its dates are
    day.month.year, or its numbers were rounded to three decimals; but where semicolons
    separate the cells, a point often marks thousands.
    """
    if (given := getattr(reading, option)) is not None:
        return dict.fromkeys(columns, given)
    ways_of, enough, words = _OPTIONS[option]
    trust_points = option == "dayfirst" or reading.sep != ";"
    first, second = words
    votes, examples, shown = {}, {}, set()
    for name, cells in columns.items():
        # To search every column in full for dates would take too long.
        if option == "dayfirst" and not any(map(ways_of, islice(_values(cells), 20))):
            continue
        clear = (ways[0] for ways in map(ways_of, _values(cells)) if len(ways) == 1)
        own = votes[name] = Counter(islice(clear, enough))
        if own.pop(None, 0) < own.total():  # a list, 1,2 beside 1,2,3, shows nothing
            shown.add(own.most_common(1)[0][0])
        # If a column has dates in both orders, each of them is in doubt.
        least = 1 if option == "dayfirst" and len(own) == 2 else 2
        unclear = (cell for cell in _values(cells) if len(ways_of(cell)) >= least)
        if len(own) != 1 and (example := next(unclear, "")):
            examples[name] = example
    chosen = {name: own.most_common(1)[0][0] for name, own in votes.items() if own}
    for name in examples:
        # A point further on may belong to a date's seconds.
        dotted = trust_points and all("." in c[:6] for c in _values(columns[name]))
        ways = set(votes[name]) or shown | ({first} if dotted else set())
        chosen[name] = ways.pop() if len(ways) == 1 else None
    if unsettled := [name for name in examples if chosen[name] is None]:
        where = f"{examples[unsettled[0]]!r} in {named('column', unsettled)}"
        advice = f"pass {option}={first!r} or {option}={second!r}"
        doubt = f"may have {words[first]} or {words[second]}"
        reading.problem(f"cells like {where} {doubt}; {advice}", option, words)
    # Even a clear date is told, since a short year may come first with no sign of it.
    told = chosen if option == "dayfirst" else examples
    for way in words:
        note = f"Took {{}} to have {words[way]}; {option}= changes that."
        reading.note(note, "column", [n for n in told if chosen[n] == way])
    return {name: chosen.get(name) for name in columns}


def with_full_years(name: Hashable, column: str, reading: Reading) -> str:
    """The column with 24/01/15 as 2024/01/15, if that is likelier and the user agrees.

    That the year can be first is not enough, as 31/01/24 could be a day in 2031. It
    must bring the dates closer together, or put each at a month's start or end.
    """
    if reading.dayfirst or not _SHORT_YEAR.match(next(_values(column), "")):
        return column
    parts = list(dict.fromkeys(_SHORT_YEAR.findall(column)))
    ymd, dmy, mdy = (_dates(parts, f) for f in ("%y %m %d", "%d %m %y", "%m %d %y"))
    if mdy or not ymd:
        return column
    closer = dmy and max(ymd) - min(ymd) < max(dmy) - min(dmy)
    monthly = all(1 in (date.day, (date + timedelta(1)).day) for date in ymd)
    if dmy and not (closer or monthly):
        return column
    if reading.dayfirst is None:
        cause = f"the dates in column {name!r} may have the year first"
        advice = "pass dayfirst=False if so, or dayfirst=True if the day is first"
        reading.problem(f"{cause}; {advice}", "dayfirst", (True, False))
    full = {short: str(date.date()) for short, date in zip(parts, ymd)}
    return _SHORT_YEAR.sub(lambda short: full[short.groups()], column)


def _dates(parts: list[tuple[str, ...]], form: str) -> list[datetime]:
    """The dates that the parts give in this order, or none if one is impossible."""
    try:
        return [datetime.strptime(" ".join(date), form) for date in parts]
    except ValueError:
        return []


def _values(column: str) -> Iterator[str]:
    """The cells that may be numbers or dates."""
    cells = re.finditer(r"\0([^\w\0]*\d[^\0]*)", "\0" + column)
    return (cell[1].strip() for cell in cells)
