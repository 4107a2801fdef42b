"""Two tests of whether columns have a mean above 0, allowing for their number."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

import numpy as np

from radlib.guarantees.returns import block_totals, centred, standardised
from radlib.inputs.arrays import Floats

Outcome = tuple[Floats, Floats, Floats]  # scores, p-values, and each draw's best score

TIE = 1e-11  # scores as close as this are tied
_BATCH = 2_000_000  # numbers held at once
_CACHED = 2**16  # so many counts stay in the processor's cache
_SIGNS = np.array(list(product([1.0, -1.0], repeat=8)))  # a row for each byte


def flip_test(shares: Floats, draws: int, rng: np.random.Generator | None) -> Outcome:
    """The sign-flip test on the columns' sums. Without `rng`, every flip is tried."""
    scores = shares.sum(axis=0)
    batches = _flipped(shares, draws if rng else 2 ** len(shares), rng)
    return scores, *_step_down(scores, batches, own=1 if rng else 0)


def bootstrap_test(
    values: Floats, blocks: int, draws: int, rng: np.random.Generator
) -> Outcome:
    """The stricter of the bootstrap and the sign-flip test, on the blocks' totals."""
    # A ratio is a column's sum over its root sum of squares.
    shares = standardised(block_totals(values, blocks)) / math.sqrt(blocks)
    ratios, by_flips, flips = flip_test(shares, draws, rng)
    noise = block_totals(centred(values), blocks)
    by_draws, resamples = _step_down(ratios, _resampled(noise, draws, rng), own=1)
    # One flip changes nothing, so trying them all would give at least its share.
    p_values = np.maximum(by_flips, by_draws).clip(0.5**blocks)
    null = np.maximum(np.sort(flips), np.sort(resamples))
    # A score is mean / √(mean² + variance), which rises with the ratio.
    n = len(values)
    scores, null = (r / np.sqrt(n - r**2 * (n / blocks - 1)) for r in (ratios, null))
    return scores, p_values, null


def _flipped(
    table: Floats, draws: int, rng: np.random.Generator | None
) -> Iterator[Floats]:
    """Column sums, of shape (K, batch), after flipping rows' signs."""
    rows, step = len(table), max(1, _BATCH // max(table.shape))
    for start in range(0, draws, step):
        size = min(step, draws - start)
        if rng is None:
            bits = np.arange(start, start + size)[:, None] >> np.arange(rows) & 1
            yield table.T @ (1.0 - 2 * bits).T
        else:
            packed = rng.integers(256, size=(size, -(-rows // 8)), dtype=np.uint8)
            yield table.T @ _SIGNS.take(packed, axis=0).reshape(size, -1).T[:rows]


def _resampled(table: Floats, draws: int, rng: np.random.Generator) -> Iterator[Floats]:
    """Column sums over root sums of squares, after drawing rows with replacement."""
    rows, squares = len(table), table**2
    step = max(1, min(_BATCH // table.shape[1], _CACHED // rows))
    for start in range(0, draws, step):
        size = min(step, draws - start)
        picks = rng.integers(rows, size=(size, rows))
        picks += rows * np.arange(size)[:, None]
        counts = np.bincount(picks.ravel(), minlength=picks.size)
        weights = counts.reshape(size, rows).astype(np.float64).T
        lengths = np.sqrt(squares.T @ weights)
        yield table.T @ weights / np.maximum(lengths, np.finfo(np.float64).tiny)


def _step_down(
    scores: Floats, batches: Iterable[Floats], own: int
) -> tuple[Floats, Floats]:
    """A p-value for each score, and the best score of each draw.

    Each score is set against the best of its own column and those that scored less.
    `own` is 1 if the real table counts as one more draw, and otherwise 0.
    """
    rising, counts, best = scores.argsort(), np.full(len(scores), float(own)), []
    for batch in batches:
        tops = batch[rising]
        for lower, row in pairwise(tops):  # far quicker than np.maximum.accumulate
            np.maximum(lower, row, out=row)
        counts += np.count_nonzero(tops >= scores[rising, None] - TIE, axis=1)
        best.append(tops[-1].copy())
    null = np.concatenate(best)
    p_values = np.maximum.accumulate(counts[::-1])[::-1] / (own + len(null))
    return p_values[rising.argsort()], null
