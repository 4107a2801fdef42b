"""Decision stumps: one test of one column, with either polarity.

On numbers the test is a threshold. On a table with text and missing values it may also
be: is the cell the word c, or is it missing? Any threshold and any c may be used, so
the class is fixed before the data are seen. A word that is not in the sample gives a
constant there, so it is enough to search the words in the sample.
"""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes._scan import Scan
from radlib.classes._sums import best_cut, running_sums
from radlib.classes.base import CheckedClass
from radlib.inputs.arrays import Floats, Signs, as_one_draw, as_sample, as_weights
from radlib.tables.column import Cells
from radlib.tables.table import Table
from radlib.text import number


class Rule:
    """What `Stump` and `Question` share. Each lists the fields in its own order."""

    feature: int
    polarity: int
    threshold: float | None
    slack: float
    word: str | None = None

    @property
    def constant(self) -> bool:
        return isinstance(self, Stump) and self.threshold == -np.inf

    def answer(self, cells: Cells) -> Floats:
        """The values on the rule's own column of a table."""
        if self.threshold is not None:
            yes = (cells.numbers > self.threshold) | self.constant
        else:
            known = (None, *cells.words)
            yes = cells.codes == (known.index(self.word) if self.word in known else -2)
        return np.where(yes, 1.0, -1.0) * self.polarity

    def describe(self, name: str, yes: str, no: str, *, date: bool = False) -> str:
        """The rule in words, about the column called `name`."""
        if self.constant:
            return f"always {yes}"
        if self.threshold == -np.inf:
            test = "is a date" if date else "is a number"
        elif self.threshold is not None and date:
            test = f"is after {_date(self.threshold, self.slack)}"
        elif self.threshold is not None:
            test = f"> {number(self.threshold, self.slack)}"
        elif self.word is None:
            test = "is missing"
        else:
            plain = self.word.isidentifier() and self.word != "missing"
            test = f"is {self.word if plain else repr(self.word)}"
        return f"{yes} if {name} {test} else {no}"

    def __str__(self) -> str:
        yes, no = f"{self.polarity:+d}", f"{-self.polarity:+d}"
        return self.describe(f"x[{self.feature}]", yes, no)


@dataclass(frozen=True)
class Stump(Rule):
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


@dataclass(frozen=True)
class Question(Rule):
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
            votes *= as_weights(weights, len(points))
        if isinstance(points, Table):
            return best_rule(points, votes)
        return _best_threshold(points, votes)[1]


def best_rule(
    table: Table, votes: Floats, *, own_values: bool = False, plain: bool = False
) -> Rule:
    """The first rule with the greatest ``sum(votes * h(x))``. Constants come first.

    With `own_values`, every threshold is a value in the table, and not a midpoint.
    With `plain`, a threshold comes as a `Stump`, which arrays can be given too.
    """
    total = votes.sum()
    found: list[tuple[float, Rule]] = [(total, Stump(0, -np.inf, _sign(total)))]
    for j, cells in enumerate(table.cells.values()):
        is_number = cells.codes < 0
        if not is_number.all():
            scores = 2 * np.bincount(cells.codes[~is_number], votes[~is_number]) - total
            # In a tie, prefer "+1 if red" to "-1 if blue".
            k = int(np.argmax(scores if scores.max() >= -scores.min() else -scores))
            word = cells.words[k - 1] if k else None
            found.append((scores[k], Question(j, _sign(scores[k]), word=word)))
        if is_number.any():
            # What is no number sorts first, so the lowest cut asks "is it a number?"
            # With `own_values` it ties with the least number, which rules that cut out.
            first = cells.numbers[is_number].min() if own_values else -np.inf
            column = np.fmax(cells.numbers, first)[:, None]
            score, h = _best_threshold(column, votes, own_values)
            question = Question(j, h.polarity, h.threshold, slack=h.slack)
            found.append((score, replace(h, feature=j) if plain else question))
    return max(found, key=lambda pair: abs(pair[0]))[1]


def _best_threshold(x: Floats, votes: Floats, own: bool = False) -> tuple[float, Stump]:
    """The best cut's score, and its stump: at a midpoint, or at the value below it."""
    score, j, low, high = best_cut(x, votes)
    middle = low / 2 + high / 2  # which rounding may push out of [low, high)
    threshold = float(middle if low <= middle < high and not own else low)
    return score, Stump(j, threshold, _sign(score), printing_slack(x[:, j], threshold))


def _sign(score: float) -> int:
    return 1 if score >= 0 else -1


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
