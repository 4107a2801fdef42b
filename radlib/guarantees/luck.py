"""Could the best of many strategies have done so well by luck?"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from radlib.guarantees import wording
from radlib.guarantees.resampling import TIE, bootstrap_test, flip_test
from radlib.guarantees.returns import FEWEST_BLOCKS, as_returns, block_length
from radlib.inputs.arguments import Seed, as_count, as_generator, check_choice
from radlib.inputs.arrays import Floats
from radlib.text import counted, named

MOST_DRAWS = 10**7
_ODDS = 20  # the hurdle is passed by luck one time in so many

# For each method: the name of one draw, what a score is, and what is assumed.
_PHRASES = {
    "flip": (
        "flip",
        "the mean over the root mean square, nearly a Sharpe ratio",
        "and that without skill {} are independent and symmetric about 0",
    ),
    "bootstrap": (
        "resample",
        "nearly a Sharpe ratio, with the variance measured between blocks",
        "that {} are nearly independent, and that the sample shows how large a loss "
        "can be",
    ),
}


@dataclass(frozen=True, repr=False, eq=False)
class Luck:
    """What ``luck`` returns.

    Attributes
    ----------
    best : name or position
        The column with the highest score. Of equals, the first.
    score, p_value : float
        That column's entries in ``scores`` and ``p_values``.
    hurdle : float
        The score that luck alone passes one time in twenty. It is infinite if there
        are too few blocks or draws to say.
    winners : list
        Every column whose p-value is at most 0.05, the best first. The chance that
        any of them has no skill is held to 5%.
    names : tuple
        Every column's name, or else its position, in the table's order.
    scores, p_values : ndarray, shape (K,)
        Each column's score, and its p-value by step-down, which allows for the
        other columns.
    null : ndarray, shape (draws,)
        The best scores by luck alone. For the bootstrap, the k-th is the greater of
        the k-th lowest after resampling and the k-th lowest after flipping.
    n, block : int
        The number of rows, and the number in a block.
    method : str
        ``"bootstrap"`` or ``"flip"``.
    exact : bool
        Whether the method was ``"flip"`` and every possible flip was tried.
    notes : tuple of str
        Remarks on how to read the result. They are printed too.

    Examples
    --------
    >>> import radlib as rl
    >>> result = rl.luck([1, 1, 1, 1, -1], method="flip")
    >>> round(result.score, 2), result.p_value, len(result.null)
    (0.6, 0.1875, 32)
    """

    best: Hashable
    score: float
    p_value: float
    hurdle: float
    winners: list[Hashable]
    names: tuple[Hashable, ...]
    scores: Floats
    p_values: Floats
    null: Floats
    n: int
    block: int
    method: str
    exact: bool
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        units = "the rows" if self.block == 1 else f"blocks of {self.block:,} rows"
        draw, score, premise = _PHRASES[self.method]
        draws = "all " * self.exact + counted(len(self.null), draw)
        lines = [
            f"Best of {len(self.names):,}: column {self.best!r}, with score "
            f"{self.score:.4g} (n = {self.n:,}).",
            f"A score is {score}.",
            "Chance that luck alone does as well: "
            f"p = {wording.rounded_up(self.p_value, digits=3)} ({draws}).",
        ]
        if self.hurdle < math.inf:
            hurdle = wording.rounded_up(round(self.hurdle, 9))  # less the TIE
            verdict = "clears" if self.winners else "does not clear"
            lines.append(f"The winner {verdict} the 5% hurdle, a score of {hurdle}.")
        if self.winners:
            lines.append(f"Better than luck: {named('column', self.winners)}.")
        assumed = f"every strategy tried is listed, {premise.format(units)}"
        return wording.paragraphs(*lines, *self.notes, f"This assumes that {assumed}.")


def luck(
    returns: Any,
    *,
    method: Literal["bootstrap", "flip"] | None = None,
    block: int | None = None,
    benchmark: float | None = None,
    wide: bool = False,
    draws: int = 10_000,
    rng: Seed = None,
) -> Luck:
    """Test whether the best of K strategies did better than luck would have.

    Parameters
    ----------
    returns : array, data frame or dict of columns, shape (n, K)
        A row for each period, in order, and a column for every strategy that was
        tried. Higher is better, so subtract costs and any market return first. The
        columns may depend on each other in any way.
    method : {"bootstrap", "flip"}, optional
        The default, ``"bootstrap"``, allows for skew, changing volatility and
        autocorrelation. It resamples blocks of rows, flips their signs too, and
        takes the larger p-value. ``"flip"`` is the sign-flip test alone, which is
        exact if without skill the rows are independent and symmetric about 0.
    block : int, optional
        How many neighbouring rows stay together. The bootstrap chooses n^(1/3), or
        more if it finds autocorrelation, and ``"flip"`` takes 1. Without ``block``,
        a column that moves like a price or a running total is refused.
    benchmark : float, optional
        The return that means no skill, such as 1 for gross returns. Without it, 0
        means no skill. A column with ten gains over it and no loss is refused, unless
        you pass ``benchmark=0``, or a benchmark and a column that is constant.
    wide : bool
        Says that there really are more strategies than periods. Without it such a
        table is refused, since it may be transposed.
    draws : int
        The number of resamples or flips, at most 10⁷. If there are no more ways to
        flip than this, ``"flip"`` tries each once.
    rng : int or numpy.random.Generator, optional
        The source of the draws.

    Returns
    -------
    Luck
        The ``best`` column, its ``p_value``, and the ``winners``: every column that
        beats luck at the 5% level.

    Notes
    -----
    A column's score is mean / √(mean² + variance), which is close to its Sharpe ratio
    for one period: multiply daily scores by √252 for annual ones. The bootstrap
    measures the variance between blocks. Smoothing then does not raise a score, but
    scores are noisier, and the hurdle allows for that.

    The bootstrap's level is approximate. Like any test of a mean, it needs a sample
    that is long enough to show how large a loss can be. Chapter 12 counts the false
    alarms of both methods.

    References
    ----------
    White (2000) for resampling the best of many strategies, and Romano and Wolf (2005)
    for the step-down. The book's bibliography has the details.

    Examples
    --------
    >>> import numpy as np
    >>> import radlib as rl
    >>> returns = np.random.default_rng(0).normal(size=(500, 20))
    >>> returns[:, [3, 7]] += [0.3, 0.5]
    >>> rl.luck(returns, rng=0).winners
    [7, 3]
    >>> returns = {"a": [3, 1, 2, -1, 4, 2, 1, 3], "b": [1, -2, 4, 1, -1, 3, -2, 2]}
    >>> result = rl.luck(returns, method="flip")
    >>> result.best, result.p_value == 5 / 256
    ('a', True)
    """
    check_choice(method, "method", None, "bootstrap", "flip")
    draws, generator = as_count(draws, "draws", most=MOST_DRAWS), as_generator(rng)
    values, names = as_returns(returns, benchmark, wide)
    n, notes = len(values), list[str]()
    if block is None:
        chosen = block_length(values, names)  # which refuses running totals
        block, notes = (1, []) if method == "flip" else chosen
    elif (block := as_count(block, "block")) >= n:
        raise ValueError(f"returns needs more than block={block} rows, but has {n}")

    if method == "flip":
        shares = np.add.reduceat(values, np.arange(0, n, block)) / n
        blocks, exact = len(shares), len(shares) < draws.bit_length()
        scores, p_values, null = flip_test(shares, draws, None if exact else generator)
    else:
        blocks, exact = n // block, False
        scores, p_values, null = bootstrap_test(values, blocks, draws, generator)

    # The best column's p-value is 5% or less if at most so many draws do as well.
    allowed = len(null) // _ODDS if exact else (draws + 1) // _ODDS - 1
    hurdle = math.inf
    if blocks >= FEWEST_BLOCKS and allowed >= 0:
        hurdle = float(np.sort(null)[-1 - allowed]) + TIE
    else:
        few = counted(blocks, "row" if block == 1 else "block")
        few = few if blocks < FEWEST_BLOCKS else counted(draws, "draw")
        notes.append(f"With only {few}, no score could be significant at 5%.")
    order = np.argsort(-scores, kind="stable")
    return Luck(
        best=names[order[0]],
        score=float(scores[order[0]]),
        p_value=float(p_values[order[0]]),
        hurdle=hurdle,
        winners=[names[j] for j in order if p_values[j] <= 1 / _ODDS],
        names=names,
        scores=scores,
        p_values=p_values,
        null=null,
        n=n,
        block=block,
        method=method or "bootstrap",
        exact=exact,
        notes=tuple(notes),
    )
