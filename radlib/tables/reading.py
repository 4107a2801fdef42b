"""Read a table of features and labels from a CSV file or a workbook."""

import difflib
from collections.abc import Hashable, Iterable
from itertools import compress
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from radlib.inputs.arguments import as_count, check_choice
from radlib.tables.cells import folded
from radlib.tables.delimited import read_delimited
from radlib.tables.features import read_features
from radlib.tables.files import NUL, Columns, Source, is_blank, read_bytes, split
from radlib.tables.formats import settle, with_full_years
from radlib.tables.layout import ROW_NAMES, as_columns, check_widths, take_header
from radlib.tables.outcomes import as_two_labels, read_labels
from radlib.tables.report import Reading, TableError, refuse
from radlib.tables.table import Table
from radlib.tables.workbook import SIGNATURES, read_workbook
from radlib.text import listed, printable


@overload
def read_table(path: Source, label: None = None, **options: Any) -> Table: ...
@overload
def read_table(
    path: Source, label: str | int, **options: Any
) -> tuple[Table, NDArray[Any]]: ...
def read_table(  # type: ignore[misc]
    path: Source,
    label: str | int | None = None,
    *,
    drop: Any = (),
    positive: Any = None,
    header: bool = True,
    sheet: str | int | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    quotes: bool | None = None,
    skip: int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    gaps: Any = None,
    quiet: bool = False,
) -> Table | tuple[Table, NDArray[Any]]:
    """Read a CSV file or a workbook as a table of features and its labels.

    What was assumed or left out is printed, and kept in ``x.notes``. If the file can
    be read in two ways, a ``TableError`` names the option to pass.

    Parameters
    ----------
    path : str or path
        Text such as CSV or TSV, or an .xlsx, .xls or .ods workbook. The limits are
        200 MB and 10 million cells.
    label, drop : str, or int with ``header=False``
        The column of labels, and one or more columns to leave out.
    positive : optional
        The label that stands against all the others; ``y`` is true where a row has it.
    header : bool
        Whether the columns have names. If not, they count from 0.
    sheet : str or int, optional
        A workbook's sheet, by name or position.
    encoding, sep, decimal : str, optional
        The encoding, such as ``"cp1252"``; the character between cells; and the
        decimal mark, ``"."`` or ``","``.
    quotes : bool, optional
        Whether quotation marks enclose cells. If not, they are ordinary text.
    skip : int, optional
        The number of lines above the header.
    dayfirst : bool, optional
        Whether 01/02/2024 is in February. ``False`` also suits 24/01/15, year first.
    gaps : list, optional
        What stands for a missing value besides an empty cell, such as ``[-999]``.
        It replaces the usual list, with ``NA``, ``NaN``, ``null``, ``?`` and ``#N/A``.
    quiet : bool
        Print no notes.

    Returns
    -------
    x : Table of shape (n, d)
        The features, with their text and missing values. Without ``label``, only ``x``
        is returned.
    y : array of shape (n,)
        The labels. Rows that have none are left out.

    Examples
    --------
    >>> import pathlib, tempfile, radlib as rl
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "fruit.csv")
    >>> _ = path.write_text("colour,size,ripe\\nred,3,yes\\ngreen,,no\\nred,2,yes\\n")
    >>> x, y = rl.read_table(path, "ripe")
    Kept 1 missing value in column 'size'.
    Read column 'colour' as text.
    >>> rl.certificate(rl.Stumps(), x, y).hypothesis
    'yes' if colour is red else 'no'
    >>> folder.cleanup()
    """
    if positive is not None and label is None:
        raise ValueError("positive names one of the labels, so give label too")
    check_choice(header, "header", True, False)
    check_choice(quotes, "quotes", None, True, False)
    check_choice(decimal, "decimal", None, ".", ",")
    check_choice(dayfirst, "dayfirst", None, True, False)
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1):
        raise ValueError(f"sep must be one character, not {sep!r}")
    reading = Reading(header, sheet, encoding, sep, quotes, skip, decimal, dayfirst)
    reading.label = folded(label) if isinstance(label, str) else None
    if gaps is not None:
        reading.missing = frozenset(map(str, ["", *_as_list(gaps)]))
    columns, lines = read_columns(path, reading)
    target = None if label is None else _find(label, columns, "label", reading)
    dropped = {_find(name, columns, "drop", reading) for name in _as_list(drop)}
    columns = {n: c for n, c in columns.items() if n == target or n not in dropped}
    marks = {n: mark or "." for n, mark in settle("decimal", columns, reading).items()}
    y = None
    if target is not None:
        labels = read_labels(split(columns.pop(target)), marks[target], reading)
        kept = [value is not None for value in labels]
        if lost := [line for line, keep in zip(lines, kept) if not keep]:
            reading.note("Left out {}: there is no label.", "line", lost)
            for name, column in columns.items():
                columns[name] = NUL.join(compress(split(column), kept))
        labels = list(compress(labels, kept))
        labels = as_two_labels(labels, target, positive, marks[target], reading)
        # An array of text gives every row as much room as its longest label.
        long = any(len(str(value)) > 100 for value in set(labels))
        y = np.array(labels, object if long else None)
    if not columns:
        reading.problem("no feature is left: the table has no other columns", "drop")
    columns = {n: with_full_years(n, column, reading) for n, column in columns.items()}
    orders = settle("dayfirst", columns, reading)
    if reading.problems:
        raise TableError(*reading.problems)
    x = Table(read_features(columns, marks, orders, reading), reading.notes)
    if x.notes and not quiet:
        print(printable("\n".join(x.notes)))
    return x if y is None else (x, y)


def read_columns(path: Source, reading: Reading) -> tuple[Columns, list[int]]:
    """The columns as text, and each row's line."""
    skip = as_count(reading.skip or 0, "skip", least=0)
    is_workbook = (data := read_bytes(path)).startswith(SIGNATURES)
    if reading.sheet is not None and not is_workbook:
        refuse("only a workbook has sheets; omit sheet=", "sheet")
    rows = (read_workbook if is_workbook else read_delimited)(data, reading)
    rows = {i: row for i, row in rows.items() if i > skip}
    empty = [i for i, row in rows.items() if is_blank(row)]
    for line in empty:
        del rows[line]
    names, above = take_header(rows, reading) if rows else ([], 0)
    if not rows:
        refuse("the table is empty: it has no rows of data")
    names = names if is_workbook else check_widths(rows, names, reading)
    empty = [line for line in empty if line > above]
    if any(NUL in row.strip(NUL) for row in rows.values()):
        reading.note("Left out {}: every cell is empty.", "line", empty)
    else:  # in a single column, that is how a missing value is written
        rows = dict(sorted((rows | dict.fromkeys(empty, "")).items()))
    return as_columns(rows, names, reading), list(rows)


def _as_list(value: Any) -> list[Any]:
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return list(value) if many else [value]


def _find(wanted: Any, columns: Columns, option: str, reading: Reading) -> Hashable:
    """The column with this name in any case. If none, report it and return None."""
    names, typed = list(columns), str(wanted)
    alike = [name for name in names if folded(str(name)) == folded(typed)]
    if 0 in columns:
        if isinstance(wanted, int | np.integer) and -len(names) <= wanted < len(names):
            return names[int(wanted)]
        text = f"{option} takes a position from 0 to {len(names) - 1}, not {wanted!r}"
    elif option == "label" and any(f"{typed} (column " in str(n) for n in names):
        text = f"more than one column is named {typed!r}; rename one"
    elif typed in names or len(alike) == 1:
        return typed if typed in names else alike[0]
    elif option == "drop" and typed in ROW_NAMES:  # they have gone already
        return None
    else:
        text = f"there is no column {wanted!r} for {option}= among {listed(names, 20)}"
        if close := difflib.get_close_matches(typed, list(map(str, names)), 1):
            text += f"; did you mean {close[0]!r}?"
        else:  # the notes say which encoding, sheet and header gave these names
            text = " ".join([f"{text}.", *reading.notes])
    reading.problem(text, option, names)
    return None
