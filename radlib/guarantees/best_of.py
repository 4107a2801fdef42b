"""Bounds for many models that were scored on one set, and which of them are beaten."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.guarantees import betting, binomial, wording
from radlib.guarantees.losses import Setting, mean_bounds, read_losses, scaled
from radlib.inputs.arrays import Floats
from radlib.inputs.scores import Shape
from radlib.text import named

_SHAPE = Shape(
    "a row for each case and a column for each of two or more models, not averages",
    least=2,
)


@dataclass(frozen=True, repr=False, eq=False)
class BestOf(Setting):
    """What ``best_of`` returns.

    Attributes
    ----------
    best : name or position
        The column of least mean loss, or greatest mean score. Of equals, the first.
    mean, bound : float
        That column's entries in ``means`` and ``bounds``.
    contenders : list
        The columns that are not ruled out, the winner first.
    names : tuple
        Every column's name, or else its position, in the table's order.
    means, bounds : ndarray, shape (K,)
        Each column's mean, and an upper bound on its expected loss or a lower bound
        on its expected score.
    n, delta, low, high, exact, higher_is_better, groups, notes
        As in ``HoldOut``.

    Examples
    --------
    >>> import radlib as rl
    >>> result = rl.best_of(losses=[[0, 1], [0, 0], [1, 1]])
    >>> result.best, result.contenders, result.means.round(2).tolist()
    (0, [0, 1], [0.33, 0.67])
    """

    best: Hashable
    mean: float
    bound: float
    contenders: list[Hashable]
    names: tuple[Hashable, ...]
    means: Floats
    bounds: Floats

    def __repr__(self) -> str:
        sure, count = wording.confidence(self.delta), len(self.names)
        who = "every model tried is listed, that none was trained or tuned"
        return wording.paragraphs(
            f"Best of {count:,}: column {self.best!r}, with mean {self._kind} "
            f"{self.mean:.4g} ({self._size()}).",
            f"With confidence {sure}, its {self._limit(self.bound)}, allowing for "
            "the choice.",
            f"Ruled out as worse, with confidence {sure}: "
            f"{count - len(self.contenders):,} of {count:,}.",
            f"Still in contention: {named('column', self.contenders)}.",
            *self.notes,
            self._premises(who),
        )


def best_of(
    table: Any = None,
    /,
    *,
    losses: Any = None,
    scores: Any = None,
    groups: Any = None,
    low: float = 0,
    high: float = 1,
    delta: float = 0.05,
    wide: bool = False,
) -> BestOf:
    """Pick the best of K models that were scored on the same rows, and bound them all.

    The table must hold every model that was tried, and none may have been trained or
    tuned on these rows. The rows, or their groups, must be independent draws from the
    distribution that the risks refer to. The columns may depend on each other.

    Parameters
    ----------
    table : array, data frame or dict of columns, shape (n, K)
        The losses, with a row for each case and a column for each of two or more
        models. If most of some column is in the upper half of the range, the table
        may hold accuracies, and you are asked to pass it as ``losses`` or ``scores``.
    losses, scores : shape (n, K)
        In place of ``table``: values for which lower is better, or higher is better.
    groups : array_like of shape (n,), or a column's name, optional
        A label for each row. Rows with the same label are averaged, and each group
        counts once.
    low, high : float
        The least and greatest values that are possible, fixed in advance.
    delta : float
        The chance that each of the two statements below may fail.
    wide : bool
        Says that there really are more models than cases. Without it or ``groups``,
        such a table is refused, since it may be transposed.

    Returns
    -------
    BestOf
        Two statements each hold with probability at least 1 − ``delta``. First, all
        the ``bounds`` hold: each is that of ``hold_out`` at δ/K. Second, every model
        missing from ``contenders`` is truly worse than the winner: each is compared
        with it row by row, at δ/(K(K − 1)).

    References
    ----------
    Clopper and Pearson (1934), and Ming, Shen and Wang (2026), as for ``hold_out``.

    Examples
    --------
    >>> import radlib as rl
    >>> wrong = {"old": [1] * 30 + [0] * 170, "new": [1] * 20 + [0] * 180}
    >>> result = rl.best_of(wrong)
    >>> result.best, round(result.bound, 2), result.contenders
    ('new', 0.15, ['new'])
    >>> right = {"old": [0] * 30 + [1] * 170, "new": [0] * 20 + [1] * 180}
    >>> round(rl.best_of(scores=right).bound, 2)
    0.85
    """
    tables = table, losses, scores
    values, names, setting = read_losses(tables, _SHAPE, groups, low, high, delta, wide)
    means, bounds = values.mean(axis=0), mean_bounds(values, setting)
    order = np.argsort(-means if setting.higher_is_better else means, kind="stable")
    winner = int(order[0])
    beaten = _beaten(scaled(values, setting), winner, setting)
    return BestOf(
        best=names[winner],
        mean=float(means[winner]),
        bound=float(bounds[winner]),
        contenders=[names[j] for j in order if not beaten[j]],
        names=names,
        means=means,
        bounds=bounds,
        **vars(setting),
    )


def _beaten(losses: Floats, winner: int, setting: Setting) -> NDArray[np.bool_]:
    """Which columns the winner beats, by a paired test. All ordered pairs share δ."""
    behind, count = losses[:, [winner]] - losses, losses.shape[1]
    delta = setting.delta / (count * (count - 1))
    if setting.exact:  # the sign test, on the rows where just one of the two is wrong
        lost, differing = (behind > 0).sum(axis=0), (behind != 0).sum(axis=0)
        return binomial.upper_bound(lost, differing, delta) < 0.5
    return betting.upper_bound((1 + behind) / 2, delta) < 0.5
