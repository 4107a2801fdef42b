"""Find rows that are copies of one case, and tell them from rows that match by chance.

Two rows are twins if they are identical. They are a near miss if they differ by about
one step, such as a year of age, in a column or two. Chance makes near misses more often
than twins, and copying makes only twins.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from radlib.guarantees.sample import Sample
from radlib.inputs.labels import Groups
from radlib.tables.table import Table

# Each value of a column gets a random key, so the sum of a row's keys names the row.
Keys = NDArray[np.uint64]

FEW_LEVELS = 10  # a column with fewer values is not continuous
FLUKES = 3  # chance may make so many rows look copied


class _Column(NamedTuple):
    keys: Keys
    steps: Keys  # what one step down takes off each key
    discrete: bool


def find_copies(sample: Sample) -> Groups | None:
    """Groups of identical rows, or None if chance can explain the identical rows.

    A distinct row counts for copying if it has more twins than near misses, and never
    has the other label. It counts for chance if it has a near miss but no twin.
    """
    if not (columns := _without_counter(_keyed_columns(sample.table))):
        return None
    features = np.sum([column.keys for column in columns], axis=0)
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
    steps = np.array([column.steps[first] for column in columns])
    near = _near_misses(features[first], steps, sizes)
    one_label = ~np.isin(relabelled[first], rows[first])
    lead = np.sum(one_label & (sizes - 1 > near)) - np.sum(near[sizes == 1] > 0)
    return groups if lead > FLUKES * near.any() else None


def _keyed_columns(table: Table) -> list[_Column]:
    """The columns but for ids, or none if a measurement tells all the rows apart."""
    rng, columns = np.random.default_rng(0), []
    for cells in table.cells.values():
        pairs = cells.codes + 1j * np.nan_to_num(cells.numbers)
        values, codes = np.unique(pairs, return_inverse=True)
        if len(values) < len(table):
            keys = rng.integers(2**64, size=len(values), dtype=np.uint64)
            steps = keys - keys[_one_step_down(values)]
            columns.append(_Column(keys[codes], steps[codes], cells.discrete))
        elif not cells.discrete:
            return []
    return columns


def _without_counter(columns: list[_Column]) -> list[_Column]:
    """Leave out a column that alone tells most rows apart, as a visit's number does."""
    rows = np.sum([column.keys for column in columns], axis=0)
    if columns and len(np.unique(rows)) > 0.9 * len(rows):
        for j, column in enumerate(columns):
            if column.discrete and 2 * len(np.unique(rows - column.keys)) <= len(rows):
                return columns[:j] + columns[j + 1 :]
    return columns


def _one_step_down(values: NDArray[np.complex128]) -> NDArray[np.intp]:
    """Where each of a column's sorted values, code + number·i, goes in one step.

    A word goes to the first value. One of a few levels goes to the level below, and so
    does a rounded or counted number, which is known by two like gaps in succession.
    A continuous number stays where it is.
    """
    gaps = np.diff(values.imag / 4)
    moves = np.full(len(values), len(values) < FEW_LEVELS)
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
