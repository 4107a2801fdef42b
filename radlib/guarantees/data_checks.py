"""What `certificate` guesses from a table: copied rows, row numbers, a copied label."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.classes.columns import Column
from radlib.classes.questions import Question, best_question
from radlib.classes.stumps import Stump
from radlib.guarantees.sample import Sample
from radlib.inputs.labels import Groups
from radlib.tables.column import Cells
from radlib.tables.table import Table

FEW = 10  # fewer rows or values than this can show any pattern by chance


def copies(sample: Sample) -> Groups | None:
    """Groups of identical rows, or None if chance can explain the identical rows.

    Rows that match by chance come with near misses, which match once one coarse cell
    of each is reset. Copies are over four times as many as their near misses.
    """
    rng, cell_keys, coarse_keys = np.random.default_rng(0), [], []
    for cells in [*sample.table.cells.values(), Cells.of_numbers(sample.signs)]:
        pairs = cells.codes + 1j * np.nan_to_num(cells.numbers)
        values, codes = np.unique(pairs, return_inverse=True)
        if len(values) == len(sample):
            return None
        # Each value gets a random 64-bit key, and the sum of a row's keys names it.
        keys = rng.integers(2**64, size=len(values), dtype=np.uint64)
        keys[0] = 0  # so taking a cell's key away resets it to the first value
        cell_keys.append(keys[codes])
        coarse_keys.append((keys * _is_coarse(values))[codes])
    rows, first, groups, sizes = np.unique(
        sum(cell_keys), return_index=True, return_inverse=True, return_counts=True
    )
    # If every row comes a multiple of m times, there are m copies of each case.
    times = int(np.gcd.reduce(sizes))
    if len(rows) * np.log2(times) >= 30:  # chance does that less than once in 2**30
        return np.argsort(np.argsort(groups, kind="stable")) // times
    resets = np.array(coarse_keys)[:, first]
    nearby = np.append(rows, (rows - resets)[resets > 0])
    near_misses = len(nearby) - len(np.unique(nearby))
    # Two kinds of row are one yes/no column, however often it is repeated.
    return groups if len(rows) > 2 and np.sum(sizes > 1) > 4 * near_misses else None


def _is_coarse(values: NDArray[np.complex128]) -> NDArray[np.bool_]:
    """Which of a column's sorted values, each code + number·i, can match by chance.

    Words can, and so can one of a few levels. A rounded or counted number can too: it
    lies halfway between its two neighbours, as a continuous one seldom does.
    """
    coarse, steps = (values.real >= 0) | (len(values) < FEW), np.diff(values.imag / 4)
    coarse[1:-1] |= np.abs(np.diff(steps)) <= steps[1:] / 10
    return coarse


def refuse_row_numbers(function: Any, sample: Sample, *, grouped: bool) -> None:
    """Refuse a rule that reads a column which numbers the sample's rows."""
    if sample.names is None and sample.table.shape[1] == 1:
        return  # a flat list is a feature that the user chose, such as range(20)
    if isinstance(function, Question) and function.threshold in (None, -np.inf):
        return
    alone = f" or, if it is a real measurement, pass groups=range({len(sample)})"
    for name in _columns_read(function, sample.table):
        if _numbers_rows(sample.table.cells[name]):
            raise ValueError(
                f"the best rule uses column {name!r}, which seems to number the rows"
                f"{' or the groups' * grouped}, so it would not work on new ones; "
                f"drop that column{'' if grouped else alone}"
            )


def _numbers_rows(cells: Cells) -> bool:
    """Whether whole numbers or dates all differ, and are too regular to be draws.

    Among n independent draws, the closest pairs are about n²/4 times nearer than one
    row is to the next. Row numbers have no such pairs, or else they are in order.
    """
    values = cells.numbers[cells.codes < 0]
    if len(values) < FEW or not (cells.dates or (values % 1 == 0).all()):
        return False
    gaps, steps = np.sort(np.diff(np.sort(values / 4))), np.diff(values / 4)
    # So near, draws would have about 20 pairs. Row numbers have fewer than 5.
    spaced = gaps[4] > np.median(np.abs(steps)) / len(values) ** 2 * 80
    return bool(gaps[0] > 0 and (spaced or (steps > 0).all() or (steps < 0).all()))


def notes(function: Any, sample: Sample) -> list[str]:
    """Remarks on the columns that the rule uses."""
    signs, found = sample.signs, []
    baseline = min(np.sum(signs > 0), np.sum(signs < 0))
    for name in _columns_read(function, sample.table):
        cells = sample.table.cells[name]
        question = best_question(Table({name: cells}), signs)
        wrong = np.sum(question.answer(cells) != signs) if question else len(signs)
        if len(signs) >= FEW and wrong <= baseline / 20:
            how = f"in all but {wrong:,} of the rows" if wrong else "exactly"
            found.append(
                f"Column {name!r} gives the label {how}. Is it a copy, or recorded "
                "after the label was known?"
            )
        if cells.dates and function.threshold is not None:
            found.append(
                "The rule asks about a date (in UTC, if it had a zone). The risk is "
                "that on rows from the same period as these."
            )
    return found


def _columns_read(function: Any, table: Table) -> list[Hashable]:
    """The columns that a rule depends on: all of them, if its kind does not say."""
    if isinstance(function, Stump) and function.threshold == -np.inf:
        return []
    if isinstance(function, Stump | Question):
        return [table.columns[function.feature]]
    if isinstance(function, Column):
        return [table.columns[function.index]]
    return table.columns
