"""Sums of signs in the order of a feature. No cut separates equal values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.inputs.arrays import Floats, Signs


def running_sums(keys: NDArray[Any], signs: Signs) -> NDArray[np.int32]:
    """Entry (t, k) sums draw t over the points with the k smallest distinct keys."""
    order = np.argsort(keys)
    walk = np.zeros((len(signs), len(keys) + 1), np.int32)
    np.cumsum(signs.take(order, axis=1), axis=1, dtype=np.int32, out=walk[:, 1:])
    is_cut = np.r_[True, keys[order[1:]] != keys[order[:-1]], True]
    return walk.compress(is_cut, axis=1)


def best_cut(x: Floats, votes: Floats) -> tuple[float, int, float, float]:
    """The cut of a feature where the votes above differ most from the votes below.

    Returns that difference, the feature, and the values on each side of the cut. A tie
    goes to the first feature, then to the lowest cut, which has -inf below it.
    """
    order = np.argsort(x.T, axis=1)
    values = np.take_along_axis(x.T, order, axis=1)
    # Entry (j, k) is for the cut just below the k-th smallest point of feature j.
    scores = np.full(order.shape, votes.sum())
    scores[:, 1:] -= 2 * np.cumsum(votes[order[:, :-1]], axis=1)
    scores[:, 1:][values[:, 1:] == values[:, :-1]] = 0
    j, k = np.unravel_index(np.argmax(np.abs(scores)), scores.shape)
    return scores[j, k], int(j), values[j, k - 1] if k else -np.inf, values[j, k]
