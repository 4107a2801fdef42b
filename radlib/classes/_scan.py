"""The best score of any threshold, for many draws at once. This is the fast path.

`np.cumsum` adds one number at a time, while adding two rows of int8 uses vector
instructions. So each feature's sorted order is cut into blocks short enough for
int8, all blocks and all draws advance one step together, and the blocks are joined
afterwards in a wider type.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from radlib.inputs.arrays import Floats, Signs

LONGEST_BLOCK = 127  # the longest walk whose sums fit in int8
CACHE_BYTES = 2**18  # four arrays of this size stay in the processor's cache
NARROW = 400  # so few walks do not repay a step of the Python loop

Ints = NDArray[np.int32]


class Scan:
    """The features of `x`, of shape (n, d), each sorted once.

    Entry (i, b, j) of `order` is the point at step i of block b of feature j, or n
    for padding. `tied` says that the next point is equal, so no cut may follow it.
    """

    def __init__(self, x: Floats) -> None:
        n, d = x.shape
        # Small problems get short blocks, which need fewer steps of the Python loop.
        length = min(LONGEST_BLOCK, n, math.isqrt(n * d))
        order = np.full((d, math.ceil(n / length) * length), n, np.int32)
        tied = np.zeros(order.shape, bool)
        for j in range(d):
            order[j, :n], values = _sort(np.ascontiguousarray(x[:, j]))
            tied[j, : n - 1] = values[1:] == values[:-1]
        self.order, self.tied = (a.reshape(d, -1, length).T for a in (order, tied))

    def best_scores(self, signs: Signs) -> Ints:
        """For each row of -1, 0 and +1, the greatest ``sum(row * h(x))`` of a stump."""
        (draws, n), (_, blocks, d) = signs.shape, self.order.shape
        table = np.zeros((n + 1, draws), np.int8)
        table[:n] = signs.T
        step = max(1, CACHE_BYTES // (blocks * draws))
        groups = [np.s_[:, :, j : j + step] for j in range(0, d, step)]
        scores = [_scan(table, self.order[g], self.tied[g]) for g in groups]
        return np.asarray(np.max(scores, axis=0))


def _scan(table: Signs, order: Ints, tied: NDArray[np.bool_]) -> Ints:
    """The best score of each column of `table`, over the cuts of these features."""
    run, low, high = _walk(table, order, tied)
    ends = run.astype(np.int32)
    for before, end in pairwise(ends):
        end += before
    starts, total, has_cut = ends - run, ends[-1, 0], ~tied.all(axis=0)
    least = (starts + low)[has_cut].min(axis=0)
    greatest = (starts + high)[has_cut].max(axis=0)
    # A cut with the sum s below it scores |total - 2s|.
    return np.asarray(np.maximum(total - 2 * least, 2 * greatest - total))


def _walk(table: Signs, order: Ints, tied: NDArray[np.bool_]) -> list[Signs]:
    """Each block's whole sum, and its least and greatest sums at a cut."""
    if order[0].size * table.shape[1] <= NARROW:
        sums, skip = table.take(order, axis=0).cumsum(0, np.int8), tied[..., None]
        low = np.where(skip, LONGEST_BLOCK, sums).min(axis=0)
        return [sums[-1], low, np.where(skip, -LONGEST_BLOCK, sums).max(axis=0)]
    run = np.zeros((*order.shape[1:], table.shape[1]), np.int8)
    low, high = run + LONGEST_BLOCK, run - LONGEST_BLOCK
    # Row 1, for a tie, lifts a sum out of reach of `low`. Row 0 changes nothing.
    floors = np.stack([high[0, 0], low[0, 0]])
    for points, ties, count in zip(order, tied, tied.sum(axis=(1, 2)).tolist()):
        run += table.take(points, axis=0)
        if count == 0:
            np.minimum(low, run, out=low)
            np.maximum(high, run, out=high)
        elif count < ties.size:
            floor = floors.take(ties, axis=0)
            np.minimum(low, np.maximum(run, floor), out=low)
            np.maximum(high, np.minimum(run, -floor), out=high)
    return [run, low, high]


def _sort(feature: Floats) -> tuple[NDArray[np.int64], Floats]:
    """The order of the points, and their values in that order."""
    # np.sort is much faster than np.argsort, so each value carries its own index
    # in its last bits. Values that differ in those bits alone may end up out of order.
    bits = 2 ** len(feature).bit_length() - 1
    raw = feature.view(np.int64)
    keys = raw ^ ((raw >> 63) & (2**63 - 1))  # integers in the same order as the floats
    order = np.sort((keys & ~bits) | np.arange(len(feature))) & bits
    values = feature[order]
    if (values[1:] < values[:-1]).any():
        order = np.argsort(feature)
        values = feature[order]
    return order, values
