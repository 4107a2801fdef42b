"""Decision stumps: one feature, one threshold, either polarity."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes._scan import Scan
from radlib.classes._sums import best_cut, running_sums
from radlib.classes.base import CheckedClass
from radlib.classes.questions import best_question, between, printing_slack
from radlib.inputs.arrays import (
    Floats,
    Signs,
    as_floats,
    as_one_draw,
    as_sample,
    rescaled,
)
from radlib.tables.column import Cells
from radlib.tables.table import Table
from radlib.text import number


@dataclass(frozen=True)
class Stump:
    """``polarity`` where ``x[feature] > threshold``, and ``-polarity`` elsewhere.

    Parameters
    ----------
    feature : int
        The column's position, counting from 0.
    threshold : float
        With ``-inf``, the stump is the constant ``polarity``.
    polarity : {-1, +1}
        The value where the test is true.
    slack : float
        How far printing may round the threshold. ``best`` keeps it so small that no
        point of the sample changes sides.
    """

    feature: int
    threshold: float
    polarity: int
    slack: float = field(default=0.0, repr=False, compare=False)

    def __call__(self, x: ArrayLike) -> Floats:
        if isinstance(x, Table) and not x.plain:
            return self.answer(list(x.cells.values())[self.feature])
        column = as_sample(x, needs=self.feature + 1)[:, self.feature]
        return np.where(column > self.threshold, 1.0, -1.0) * self.polarity

    def answer(self, cells: Cells) -> Floats:
        """The values on the stump's own column of a table."""
        above = (cells.numbers > self.threshold) | (self.threshold == -np.inf)
        return np.where(above, 1.0, -1.0) * self.polarity

    def __str__(self) -> str:
        if self.threshold == -np.inf:
            return f"always {self.polarity:+d}"
        test = f"x[{self.feature}] > {number(self.threshold, self.slack)}"
        return f"{self.polarity:+d} if {test} else {-self.polarity:+d}"


@dataclass(frozen=True)
class Stumps(CheckedClass):
    """All decision stumps, the two constants included.

    The supremum is exact, and no threshold separates equal values. After one sort
    of each feature a draw costs O(nd); there is no limit on n.

    ``x`` may be a ``Table`` with text and missing values. The stumps then also ask
    whether a cell is a given word, or is missing, and ``best`` may give a ``Question``.

    >>> import radlib as rl
    >>> rl.Stumps().sup([1, 2, 3, 4], [-1, +1, +1, +1])
    1.0
    >>> print(rl.Stumps().best([1, 2, 3, 4], [-1, +1, +1, +1]))
    +1 if x[0] > 1.5 else -1
    """

    binary = True

    def _sample(self, x: Any, name: str = "x") -> Any:
        return x if isinstance(x, Table) and not x.plain else as_sample(x, name)

    def _prepare(self, x: Floats | Table) -> tuple[Scan, list[Cells]]:
        """The sorted columns, and the columns that have words."""
        if not isinstance(x, Table):
            return Scan(x), []
        # What is no number sorts first. In a column without words, the lowest cut
        # therefore asks whether a cell is missing.
        numbers = np.column_stack([cells.numbers for cells in x.cells.values()])
        with_words = [cells for cells in x.cells.values() if cells.has_words]
        return Scan(np.fmax(numbers, -np.inf)), with_words

    def _batch(self, x: Floats | Table) -> int:
        # The scan needs one byte for each sign, and the sums over words need eight.
        return min(2**9, math.ceil((2**22 if isinstance(x, Table) else 2**25) / len(x)))

    def _sup(self, prepared: tuple[Scan, list[Cells]], signs: Signs) -> Floats:
        scan, with_words = prepared
        best = scan.best_scores(signs)
        for cells in with_words:
            sums = running_sums(cells.codes, signs)
            # A word whose rows sum to s scores |total - 2s|.
            best = np.maximum(best, abs(sums[:, -1:] - 2 * np.diff(sums)).max(axis=1))
        return np.asarray(best / signs.shape[1])

    def best(
        self, x: ArrayLike, sigma: ArrayLike, *, weights: ArrayLike | None = None
    ) -> Any:
        """A stump with the greatest ``sum(weights * sigma * h(x))``.

        Among equally good stumps this takes the first feature, then the lowest
        threshold, which lies midway between two neighbouring values.

        Parameters
        ----------
        x : array_like, shape (n, d) or (n,)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.
        weights : array_like, shape (n,), optional
            None negative, and not all zero. By default they are equal.

        Returns
        -------
        Stump or Question
            A ``Question`` only if ``x`` is a table with text, dates or missing values.
        """
        points = self._sample(x)
        votes = as_one_draw(sigma, len(points))
        if weights is not None:
            votes *= _as_weights(weights, len(points))
        if isinstance(points, Table):
            constant = Stump(0, -np.inf, 1 if votes.sum() >= 0 else -1)
            return best_question(points, votes) or constant
        score, j, low, high = best_cut(points, votes)
        threshold = between(low, high)
        slack = printing_slack(points[:, j], threshold)
        return Stump(j, threshold, 1 if score >= 0 else -1, slack)


def _as_weights(weights: ArrayLike, n: int) -> Floats:
    values = as_floats(weights, "weights")
    if values.shape != (n,):
        raise ValueError(
            f"mismatched lengths: x has {n} points but weights has shape {values.shape}"
        )
    if values.min() < 0:
        raise ValueError(f"weights must not be negative, but one is {values.min()}")
    if values.max() == 0:
        raise ValueError("weights are all zero")
    # Scaling by a power of two rounds nothing, and keeps the sums from overflowing.
    return rescaled(values)[0]
