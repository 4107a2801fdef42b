"""What `certificate` guesses from a table: copied rows, row numbers, a copied label."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.classes.columns import Column
from radlib.classes.stumps import Rule, best_rule
from radlib.guarantees.sample import Sample
from radlib.inputs.labels import Groups
from radlib.tables.column import Cells
from radlib.tables.table import Table

Keys = NDArray[np.uint64]

FEW = 10  # fewer rows or values than this can show any pattern by chance
FLUKES = (
    3  # chance is allowed so many pairs of identical rows, or rows that seem copied
)


def copies(sample: Sample) -> Groups | None:
    """Groups of identical rows, or None if chance can explain the identical rows.

    Chance makes near misses more often than twins, and copying makes only twins. So a
    distinct row counts for copying if it has more twins than near misses, and never
    has the other label. It counts for chance if it has a near miss but no twin.
    """
    cell_keys, steps = _keys(sample.table)
    if not len(cell_keys):
        return None
    features = np.sum(cell_keys, axis=0)
    rows, relabelled = features + (sample.signs > 0), features + (sample.signs < 0)
    _, first, groups = np.unique(rows, return_index=True, return_inverse=True)
    sizes = np.bincount(groups)
    # If every row comes a multiple of m times, there are m copies of each case.
    times = int(np.gcd.reduce(sizes))
    if len(sizes) * np.log2(times) >= 30:  # chance does that less than once in 2**30
        return np.argsort(np.argsort(groups, kind="stable")) // times
    # Two distinct rows are one yes/no column, however often it is repeated.
    if not 2 < len(sizes) < len(sample) - FLUKES:
        return None
    near = _near_misses(features[first], steps[:, first], sizes)
    one_label = ~np.isin(relabelled[first], rows[first])
    lead = np.sum(one_label & (sizes - 1 > near)) - np.sum(near[sizes == 1] > 0)
    return groups if lead > FLUKES * near.any() else None


def _keys(table: Table) -> tuple[Keys, Keys]:
    """Each cell's key, and what one step down takes off it, in the columns to compare.

    A value's key is random, so the sum of a row's keys names the row. Copies may differ
    in columns that name each row, and in one more, such as the number of the visit.
    If a continuous measurement tells all the rows apart, there is nothing to compare.
    """
    rng, found, counters = np.random.default_rng(0), list[list[Keys]](), list[int]()
    for cells in table.cells.values():
        pairs = cells.codes + 1j * np.nan_to_num(cells.numbers)
        values, codes = np.unique(pairs, return_inverse=True)
        if len(values) < len(table):
            keys = rng.integers(2**64, size=len(values), dtype=np.uint64)
            counters += [len(found)] * _is_discrete(cells)
            found.append([keys[codes], (keys - keys[_one_step_down(values)])[codes]])
        elif not _is_discrete(cells):
            found, counters = [], []
            break
    keys, steps = np.array(found, np.uint64).reshape(-1, 2, len(table)).swapaxes(0, 1)
    rows = keys.sum(axis=0)
    left = {j: len(np.unique(rows - keys[j])) for j in counters}
    if left and 2 * min(left.values()) <= len(rows) < 1.1 * len(np.unique(rows)):
        counter = min(left, key=left.__getitem__)
        return np.delete(keys, counter, axis=0), np.delete(steps, counter, axis=0)
    return keys, steps


def _is_discrete(cells: Cells) -> bool:
    """Whether a column's numbers, if it has any, are whole or are dates."""
    return cells.dates or bool((cells.numbers[cells.codes < 0] % 1 == 0).all())


def _one_step_down(values: NDArray[np.complex128]) -> NDArray[np.intp]:
    """Where each of a column's sorted values, code + number·i, goes in one step.

    A word goes to the first value. One of a few levels goes to the level below, and so
    does a rounded or counted number, which is known by two like gaps in succession.
    A continuous number stays where it is.
    """
    gaps, moves = np.diff(values.imag / 4), np.full(len(values), len(values) < FEW)
    equal = np.abs(np.diff(gaps)) <= gaps[1:] / 5
    moves[1:-1] |= equal
    moves[2:] |= equal
    return np.where(values.real >= 0, 0, np.arange(len(values)) - moves).clip(0)


def _near_misses(keys: Keys, steps: Keys, sizes: NDArray[np.intp]) -> NDArray[Any]:
    """For each distinct row, how often it meets other rows, whatever their labels.

    Two rows meet if their features agree once each has taken at most one step down.
    """
    rows = np.append(np.arange(len(keys)), np.nonzero(steps)[1])
    reached = np.append(keys, (keys - steps)[steps > 0])
    places = np.unique(reached, return_inverse=True)[1]
    return np.bincount(rows, np.bincount(places, sizes[rows])[places] - sizes[rows])


def refuse_row_numbers(function: Any, sample: Sample, *, grouped: bool) -> None:
    """Refuse a rule that reads a column which numbers the sample's rows."""
    if sample.names is None and sample.table.shape[1] == 1:
        return  # a flat list is a feature that the user chose, such as range(20)
    if isinstance(function, Rule) and function.threshold in (None, -np.inf):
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
    """Whether whole numbers or dates seldom repeat, and are too regular to be draws.

    Among n independent draws, some pairs are far nearer than one row is to the next.
    Row numbers have too few such pairs, whether they are in order or shuffled.
    """
    values = cells.numbers[cells.codes < 0] / 4  # so that no difference overflows
    run_ends = np.flatnonzero(np.diff(values, append=np.inf)) + 1
    values = values[:: np.gcd.reduce(run_ends) or 1]  # each may stand on m rows
    if (n := len(values)) < FEW or not _is_discrete(cells):
        return False
    gaps, step = np.sort(np.diff(np.sort(values))), np.median(np.abs(np.diff(values)))
    # Draws would have about 4k pairs within each of these distances.
    k = np.arange(5, n // 2 + 1)
    near = step / n**2 * 16 * k
    return bool(gaps[n // 20] > 0 and (gaps[k - 1] > near).any())


def notes(function: Any, sample: Sample) -> list[str]:
    """Remarks on the columns that the rule uses."""
    signs, found = sample.signs, []
    baseline = min(np.sum(signs > 0), np.sum(signs < 0))
    for name in _columns_read(function, sample.table):
        cells = sample.table.cells[name]
        wrong = np.sum(best_rule(Table({name: cells}), signs).answer(cells) != signs)
        if len(signs) >= FEW and baseline > 0 and wrong <= baseline / 20:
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
    if isinstance(function, Rule):
        return [] if function.constant else [table.columns[function.feature]]
    if isinstance(function, Column):
        return [table.columns[function.index]]
    return table.columns
