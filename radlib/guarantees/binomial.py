"""The one-sided Clopper–Pearson bound, with NumPy alone."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from radlib.inputs.arrays import Floats


def upper_bound(mistakes: ArrayLike, n: ArrayLike, delta: float) -> Floats:
    """The risk at which so few ``mistakes`` in ``n`` trials have the chance ``delta``.

    It is 1 where every trial is a mistake. The counts, with 0 ≤ mistakes ≤ n, are
    broadcast against each other, and each distinct pair is solved once.

    >>> upper_bound([0, 10], 10, 0.05).round(4).tolist()
    [0.2589, 1.0]
    """
    solve = np.vectorize(cache(_solve), otypes=[np.float64])
    counts = np.asarray(mistakes, dtype=np.int64)
    return np.asarray(solve(counts, n, math.log(delta)))


def _solve(k: int, n: int, log_delta: float) -> float:
    """Newton's method on the logarithm of the tail, in the variable -ln(1 - p).

    There the logarithm is concave, so after the first step every estimate lies
    above the answer, on the safe side.
    """
    if k == n:
        return 1.0
    # Terms further than 20 standard deviations below k add nothing to the tail.
    terms = min(k, 40 + 20 * math.isqrt(k * (n - k) // n))
    counts = k - np.arange(terms, dtype=np.float64)
    ratios = counts / (n - counts + 1)
    # ln C(n, k) is summed term by term, since three values of lgamma would cancel.
    factors = np.arange(min(k, n - k), dtype=np.float64)
    constant = np.log((n - factors) / (factors + 1)).sum() - log_delta
    rate = -math.log1p(-(k + 1) / (n + 2))
    for _ in range(100):
        p = -math.expm1(-rate)
        # The chance of at most k mistakes, over the chance of exactly k.
        tail = 1 + float(np.cumprod(ratios * (math.exp(-rate) / p)).sum())
        excess = constant + k * math.log(p) - (n - k) * rate + math.log(tail)
        step = excess * tail / (n - k)
        rate += step
        if abs(step) <= 1e-11 * rate:
            break
    return -math.expm1(-rate)
