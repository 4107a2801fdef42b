"""A quicker inner loop for radlib's stumps, where NumPy has no vector instructions.

One word of 64 bits holds eight draws, a byte for each. No byte ever overflows into the
next, so one addition of words moves eight walks.
"""

import math

import numpy as np
from numpy.typing import NDArray

from radlib.classes import _scan
from radlib.inputs.arrays import Floats, Signs

ONES = np.uint64(0x0101010101010101)  # 1 in every byte
MIDDLE = 128 * ONES  # a byte holds 128 more than its signed value
radlibs_walk = _scan._walk


def install() -> None:
    _scan._walk, _scan._sort = walk, sort


def walk(table: Signs, order: _scan.Ints, tied: NDArray[np.bool_]) -> list[Signs]:
    """What `radlibs_walk` returns."""
    rows, draws = table.shape
    if draws < 8 or order[0].size * draws <= _scan.NARROW or tied.any():
        return radlibs_walk(table, order, tied)
    padded = np.zeros((rows, 8 * math.ceil(draws / 8)), np.int8)
    padded[:, :draws] = table
    words = (padded.view(np.uint64) ^ MIDDLE) - MIDDLE
    run = MIDDLE + words.take(order[0], axis=0)
    # These are 127 less the distance from each record. A new record makes that 128,
    # which is the only value with the top bit set, and is put back to 127.
    level = 127 * ONES
    near_low, near_high = np.full_like(run, level), np.full_like(run, level)
    for points in order[1:]:
        step = words.take(points, axis=0)
        run += step
        near_low -= step
        near_high += step
        for near in (near_low, near_high):
            record = np.right_shift(near, 7, out=step)
            record &= ONES
            near -= record
    low, high = run - (level - near_low), run + (level - near_high)
    return [(sums ^ MIDDLE).view(np.int8)[..., :draws] for sums in (run, low, high)]


def sort(feature: Floats) -> tuple[NDArray[np.int64], Floats]:
    """radlib avoids `argsort`, which here is the quickest way."""
    order = feature.argsort()
    return order, feature[order]
