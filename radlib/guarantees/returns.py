"""Check a table of returns, and choose a block length from its autocorrelation."""

import math
from typing import Any

import numpy as np

from radlib.inputs.arguments import as_real
from radlib.inputs.arrays import Floats
from radlib.inputs.frames import Names
from radlib.inputs.scores import Shape, as_scores

_SHAPE = Shape("a row for each period and a column for each strategy")
FEWEST_BLOCKS = 5  # the least p-value is 1/2**blocks, which must be 5% or less
_ENOUGH_BLOCKS = 15  # with fewer, the test loses much of its power
_FEWEST_ROWS = 2 * FEWEST_BLOCKS  # fewer rows never make that many blocks


def as_returns(table: Any, benchmark: Any, wide: bool) -> tuple[Floats, Names]:
    """The returns above the benchmark, each column over its root mean square."""
    values, names, _ = as_scores(table, "returns", _SHAPE, wide)
    if benchmark is not None:
        values = values - as_real(benchmark, "benchmark")
    least = values.min(axis=0)
    only_gains = (least >= 0) & ((values > 0).sum(axis=0) >= _FEWEST_ROWS)
    if benchmark is not None:  # 0 vouches for every column, and hits may have no miss
        only_gains &= (benchmark != 0) & (least < values.max(axis=0))
    if only_gains.any():
        raise ValueError(
            f"column {names[only_gains.argmax()]!r} of returns never loses. Drop it "
            "if it is a date or a row number, and turn prices or running totals into "
            "returns. Otherwise give the value that means no skill: benchmark=1 for "
            "gross returns, benchmark=0.5 for hits and misses, or benchmark=0 for "
            "returns from which it is already subtracted"
        )
    return standardised(values), names


def block_length(values: Floats, names: Names) -> tuple[int, list[str]]:
    """How many rows to keep together, and a note if that leaves few blocks.

    Blocks of b rows miss a share g/b of the variance of a mean, where g is the
    memory. The length √(n·g) makes that share equal to 1 over the number of blocks.
    The memory is measured between rows, and between blocks of n^(1/3) rows, where a
    weak dependence that lasts long shows more clearly.

    If the memory between rows leaves too few blocks for any result to be significant,
    as a random walk's does, the table is refused.
    """
    n, memory, least = len(values), _memory(values), round(len(values) ** (1 / 3))
    totals = block_totals(values, n // least)
    correlations = sum(_lagged_products(t).sum(axis=0) for t in (values, totals))
    column = f"column {names[np.argmax(correlations)]!r}"
    if n >= _FEWEST_ROWS and math.sqrt(n * memory) > n / FEWEST_BLOCKS:
        raise ValueError(
            f"{column} of returns moves like a price, a date or a running total (its "
            f"autocorrelation is too high for {n:,} rows). Give each period's own "
            "return. If these are smoothed or overlap, pass block=, several times as "
            "long as that lasts"
        )
    memory = max(memory, least * _memory(totals))
    block = min(max(least, round(math.sqrt(n * memory))), n // 2)
    note = (
        f"Autocorrelation, which is highest in {column}, calls for long blocks. They "
        "make skill harder to show in every column, so drop any that is not a strategy."
    )
    return block, [note] if block > max(least, n / _ENOUGH_BLOCKS) else []


def block_totals(values: Floats, count: int) -> Floats:
    """The sums over `count` runs of rows, whose lengths differ by at most 1."""
    return np.add.reduceat(values, [i * len(values) // count for i in range(count)])


def standardised(values: Floats) -> Floats:
    """Each column over its root mean square. A column of zeros stays as it is."""
    largest = np.abs(values).max(axis=0)
    unit = values / np.where(largest > 0, largest, 1)  # so that squares cannot overflow
    return unit / np.where(largest > 0, np.sqrt((unit**2).mean(axis=0)), 1)


def centred(values: Floats) -> Floats:
    """Each column minus its mean. A constant column becomes exactly 0."""
    return np.where(np.ptp(values, axis=0) > 0, values - values.mean(axis=0), 0)


def _lagged_products(values: Floats) -> Floats:
    """Products of neighbouring rows, which add up to each column's autocorrelation."""
    unit = standardised(centred(values))
    return unit[1:] * unit[:-1] / len(unit)


def _memory(values: Floats) -> float:
    """2ρ/(1 − ρ²), for the autocorrelation ρ of the average or the worst column.

    Each is first lowered by about what chance adds, on the scale of artanh ρ.
    """
    n, count = values.shape
    products = _lagged_products(values)
    shared = products.mean(axis=1)
    average = math.atanh(shared.sum()) - math.sqrt(shared @ shared)
    worst = math.atanh(products.sum(axis=0).max())
    worst -= math.sqrt((1 + 2 * math.log(count)) / n)
    return math.sinh(2 * max(0, average, worst))
