"""Stumps on a table with text and missing values.

Such a stump asks one question of one column: is the cell a number above t, is it the
word c, or is it missing? Any t and any c may be used, so the class is fixed before the
data are seen. A word that is not in the sample gives a constant there, so it is enough
to search the words in the sample.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from radlib.classes._sums import best_cut
from radlib.inputs.arrays import Floats
from radlib.tables.column import Cells
from radlib.tables.table import Table
from radlib.text import number


@dataclass(frozen=True)
class Question:
    """``polarity`` where a cell passes a test, and ``-polarity`` elsewhere.

    Call it on a ``Table``.

    Parameters
    ----------
    feature : int
        The column's position, counting from 0.
    polarity : {-1, +1}
        The value where the test is true.
    threshold : float, optional
        If given, the test is whether the cell is a number above this.
    word : str, optional
        Otherwise the test is whether the cell is this word or, for ``None``, whether it
        is missing.
    slack : float
        As in ``Stump``.
    """

    feature: int
    polarity: int
    threshold: float | None = None
    word: str | None = None
    slack: float = field(default=0.0, repr=False, compare=False)

    def __call__(self, x: Any) -> Floats:
        if not isinstance(x, Table):
            raise ValueError("a Question is asked of a Table, which read_table gives")
        return self.answer(list(x.cells.values())[self.feature])

    def answer(self, cells: Cells) -> Floats:
        """The values on the question's own column."""
        if self.threshold is not None:
            yes = cells.numbers > self.threshold
        else:
            known = (None, *cells.words)
            yes = cells.codes == (known.index(self.word) if self.word in known else -2)
        return np.where(yes, 1.0, -1.0) * self.polarity

    def describe(self, name: str, *, date: bool = False) -> str:
        """The question in words, about the column called ``name``."""
        if self.threshold is None:
            if self.word is None:
                return f"{name} is missing"
            plain = self.word.isidentifier() and self.word != "missing"
            return f"{name} is {self.word if plain else repr(self.word)}"
        if self.threshold == -np.inf:
            return f"{name} is a {'date' if date else 'number'}"
        if date:
            return f"{name} is after {_date(self.threshold, self.slack)}"
        return f"{name} > {number(self.threshold, self.slack)}"

    def __str__(self) -> str:
        test = self.describe(f"x[{self.feature}]")
        return f"{self.polarity:+d} if {test} else {-self.polarity:+d}"


def best_question(
    table: Table, votes: Floats, *, own_values: bool = False
) -> Question | None:
    """A question with the greatest ``sum(votes * h(x))``, or None if a constant has it.

    With `own_values`, every threshold is a value in the table, and not a midpoint.
    """
    best, top = None, abs(votes.sum())
    for j, cells in enumerate(table.cells.values()):
        for score, question in _candidates(j, cells, votes, own_values):
            if score > top:
                best, top = question, score
    return best


def _candidates(
    j: int, cells: Cells, votes: Floats, own_values: bool
) -> Iterator[tuple[float, Question]]:
    """The column's best test for a word or a missing value, and its best threshold."""
    total, is_number = votes.sum(), cells.codes < 0
    if not is_number.all():
        sums = np.bincount(cells.codes[~is_number], votes[~is_number])
        scores = 2 * sums - total
        # In a tie, prefer "+1 if red" to "-1 if blue".
        k = int(np.argmax(scores if scores.max() >= -scores.min() else -scores))
        word = cells.words[k - 1] if k else None
        yield abs(scores[k]), Question(j, 1 if scores[k] >= 0 else -1, word=word)
    if is_number.any():
        # A cell that is no number sorts first, so the lowest cut asks "is it a number?"
        # With `own_values` it ties with the least number, which rules that cut out.
        first = cells.numbers[is_number].min() if own_values else -np.inf
        score, _, low, high = best_cut(np.fmax(cells.numbers, first)[:, None], votes)
        threshold = float(low) if own_values else between(low, high)
        slack = printing_slack(cells.numbers, threshold)
        yield abs(score), Question(j, 1 if score >= 0 else -1, threshold, slack=slack)


def printing_slack(column: Floats, threshold: float) -> float:
    """How far printing may round a threshold and leave every value on its own side."""
    if threshold == -np.inf:
        return 0.0
    return float(np.nanmin(np.abs(column / 8 - threshold / 8)))


def _date(seconds: float, slack: float) -> str:
    """A moment in UTC, to the microsecond unless that moves it by more than `slack`."""
    micro, nano = (round(Fraction(seconds) * 10**k) for k in (6, 9))
    near = abs(micro / 10**6 - seconds) <= slack or abs(nano) >= 2**63
    moment = np.datetime64(micro, "us") if near else np.datetime64(nano, "ns")
    text = str(moment).removesuffix(".000000").removesuffix("T00:00:00")
    return text.replace("T", " ")


def between(low: float, high: float) -> float:
    """A float in [low, high): the midpoint, unless rounding pushes that out."""
    middle = float(low) / 2 + float(high) / 2
    return middle if low <= middle < high else float(low)
