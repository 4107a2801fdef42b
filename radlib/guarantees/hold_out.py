"""A bound on the risk of one finished model, from rows that it has never seen."""

from dataclasses import dataclass
from typing import Any

from radlib.guarantees import wording
from radlib.guarantees.losses import Setting, mean_bounds, read_losses
from radlib.inputs.scores import Shape

_SHAPE = Shape(
    "one column with a number for each case, not an average. For several models, use "
    "best_of. If a column labels the groups, give its name as groups",
    most=1,
)


@dataclass(frozen=True, repr=False)
class HoldOut(Setting):
    """What ``hold_out`` returns.

    Attributes
    ----------
    mean : float
        The mean loss or score. With groups, it is the mean of the groups' means.
    bound : float
        An upper bound on the expected loss, or a lower bound on the expected score.
    n : int
        The number of rows.
    delta, low, high : float
        As they were given.
    exact : bool
        Whether the binomial bound was used, or else the betting bound.
    higher_is_better : bool
        Whether the column was given as ``scores``.
    groups : int or None
        The number of groups, if they were given.
    notes : tuple of str
        Remarks on how to read the result. They are printed too.

    Examples
    --------
    >>> import radlib as rl
    >>> result = rl.hold_out([0] * 10)
    >>> result.mean, round(result.bound, 4), result.exact
    (0.0, 0.2589, True)
    """

    mean: float
    bound: float

    def __repr__(self) -> str:
        size, ones = self._size(), "right" if self.higher_is_better else "wrong"
        if self.exact and (self.low, self.high) == (0, 1) and self.groups is None:
            size = f"{round(self.n * self.mean):,} {ones} of {self.n:,}"
        method = "exact binomial" if self.exact else "betting"
        return wording.paragraphs(
            f"Mean {self._kind} {self.mean:.4g} ({size}).",
            f"With confidence {wording.confidence(self.delta)}, the "
            f"{self._limit(self.bound)} ({method} bound).",
            *self.notes,
            self._premises("the model was not trained, tuned or chosen"),
        )


def hold_out(
    table: Any = None,
    /,
    *,
    losses: Any = None,
    scores: Any = None,
    groups: Any = None,
    low: float = 0,
    high: float = 1,
    delta: float = 0.05,
) -> HoldOut:
    """Bound the risk of a finished model, given its loss or score on each held-out row.

    The model must not have been trained, tuned or chosen on these rows. The rows, or
    their groups, must be independent draws from the distribution that the risk refers
    to. If you compared several models on them, use ``best_of``.

    Parameters
    ----------
    table : array_like, shape (n,)
        The loss on each row, such as ``model.predict(x) != y``. If most values are in
        the upper half of the range, they may be accuracies, and you are asked to
        pass them as ``losses`` or ``scores``.
    losses, scores : array_like, shape (n,)
        In place of ``table``: values for which lower is better, or higher is better.
    groups : array_like of shape (n,), or a column's name, optional
        A label for each row, such as the patient or the passage. Rows with the same
        label may depend on each other in any way. They are averaged, and each group
        counts once. With a name, the table has that column and one other.
    low, high : float
        The least and greatest values that are possible, fixed in advance.
    delta : float
        The chance that the bound may fail.

    Returns
    -------
    HoldOut
        With probability at least 1 − ``delta``, the expected loss on a new row is at
        most its ``bound``, or the expected score is at least its ``bound``. With
        ``groups``, that holds for the mean over a new group.

    Notes
    -----
    If every value equals ``low`` or ``high``, the bound is the exact binomial one.
    Otherwise it is the betting bound of chapter 12, which is tighter the less the
    values vary. The sample thus picks the method. That this costs nothing rests on a
    theorem of Vlassis and Thomas, which chapter 12 quotes; the book's own proof gives
    1 − 2δ.

    References
    ----------
    Clopper and Pearson (1934) for the binomial bound, and Ming, Shen and Wang (2026)
    for the betting bound. The book's bibliography has the details.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.hold_out([True] * 18 + [False] * 982).bound, 4)
    0.0266
    >>> round(rl.hold_out(scores=[True] * 982 + [False] * 18).bound, 4)
    0.9734
    >>> patient = [row // 10 for row in range(100)]
    >>> round(rl.hold_out([0] * 100, groups=patient).bound, 4)
    0.2589
    """
    tables = table, losses, scores
    values, _, setting = read_losses(tables, _SHAPE, groups, low, high, delta)
    (bound,) = mean_bounds(values, setting)
    return HoldOut(mean=float(values.mean()), bound=float(bound), **vars(setting))
