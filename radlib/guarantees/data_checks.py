"""Check the columns that a certified rule reads, for row numbers or a copied label."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from radlib.classes.columns import Column
from radlib.classes.stumps import Rule, best_rule
from radlib.guarantees.sample import Sample
from radlib.tables.column import Cells
from radlib.tables.table import Table

FEW = 10  # fewer rows than this can show any pattern by chance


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
    if (n := len(values)) < FEW or not cells.discrete:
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
