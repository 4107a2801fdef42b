"""A bound on a classifier's risk, computed from the sample that trained it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from radlib.classes.base import FunctionClass
from radlib.classes.columns import Columns
from radlib.classes.stumps import Stumps, best_rule
from radlib.estimate import Estimate, as_draws, empirical_rademacher
from radlib.guarantees import binomial, data_checks
from radlib.guarantees.classifier import Classifier, as_classifier, signs_of
from radlib.guarantees.copies import find_copies
from radlib.guarantees.sample import Sample, read_sample
from radlib.guarantees.wording import paragraphs, rounded_up
from radlib.inputs import arguments
from radlib.text import counted, printable

Method = Literal["rademacher", "union"]


@dataclass(frozen=True, repr=False)
class Certificate:
    """What ``certificate`` returns: a ``hypothesis``, and a ``bound`` on its risk.

    The bound is ``train_error + complexity + confidence``, and is printed rounded up.

    Attributes
    ----------
    hypothesis : Classifier
        The rule that was found.
    train_error : float
        Its share of mistakes on the ``n`` rows.
    complexity : float
        For ``"union"``, how much larger the bound is for all the ``rules`` than for
        one. For ``"rademacher"``, the mean of ``estimate``.
    n : int
        The number of rows used, which is one for each group if there are groups.
    delta : float
        The chance that the bound fails.
    draws : int
        The number of sign vectors, which is 0 for ``"union"``.
    method : str
        ``"union"`` or ``"rademacher"``.
    baseline : float
        The error on those rows of always answering the commoner label.
    rules : int or None
        The number of rules in the class, if they can be counted.
    notes : tuple of str
        Remarks on the data. They are printed too.
    estimate : Estimate or None
        For ``"rademacher"``, the best score on each draw.

    Examples
    --------
    >>> import radlib as rl
    >>> result = rl.certificate(rl.Stumps(), [1, 2, 3, 4], [0, 0, 1, 1])
    >>> result.train_error, result.baseline, result.vacuous
    (0.0, 0.5, True)
    """

    hypothesis: Classifier
    train_error: float
    n: int
    delta: float
    method: Method
    baseline: float
    rules: int | None
    complexity: float = 0.0
    draws: int = 0
    notes: tuple[str, ...] = ()
    estimate: Estimate | None = field(default=None, compare=False)

    @property
    def confidence(self) -> float:
        """The allowance for an unlucky sample or draws: √(2 (1 + 1/T) ln(1/δ) / n).

        By ``"union"``, it is what the binomial tail adds for a single rule.
        """
        if self.method == "union":
            mistakes = round(self.train_error * self.n)
            one = binomial.upper_bound(mistakes, self.n, self.delta)
            return float(one) - self.train_error
        return math.sqrt(-2 * (1 + 1 / self.draws) * math.log(self.delta) / self.n)

    @property
    def bound(self) -> float:
        """The sum of the three terms. It is not capped at 1."""
        return self.train_error + self.complexity + self.confidence

    @property
    def vacuous(self) -> bool:
        """Whether the bound is 1/2 or more, which tossing a coin achieves."""
        return self.bound >= 0.5

    def __repr__(self) -> str:
        rules = counted(self.rules or 0, "rule")
        cost = f"union of {rules}" if self.method == "union" else f"T = {self.draws:,}"
        mistakes = f"{round(self.train_error * self.n):,} of {self.n:,}"
        lines = [
            f"hypothesis: {self.hypothesis}",
            f"  training error {self.train_error:7.4f}  ({mistakes})",
            f"+ complexity     {self.complexity:7.4f}  ({cost})",
            f"+ confidence     {self.confidence:7.4f}  (δ = {self.delta:.3g})",
            f"= bound on risk   {rounded_up(self.bound)}",
        ]
        if self.vacuous:
            lines.append("The bound is vacuous: tossing a coin has risk 1/2.")
        beaten = not self.vacuous and self.bound >= self.baseline
        lines.append(
            f"Always answering the commoner label has error {self.baseline:.4f}"
            + (", which the bound does not beat." if beaten else ".")
        )
        return printable("\n".join([*lines, *map(paragraphs, self.notes)]))


def certificate(
    cls: FunctionClass,
    x: Any,
    y: Any,
    *,
    groups: Any = None,
    method: Method | None = None,
    delta: float = 0.05,
    draws: int = 1000,
    rng: arguments.Seed = None,
    progress: bool | None = None,
) -> Certificate:
    """Find a hypothesis of least training error in ``cls``, and bound its risk.

    The bound holds with probability at least 1 − ``delta`` if the class and its
    features were fixed before the data were seen, and the rows, or else the groups,
    are independent and drawn as new ones will be. A model that was trained on these
    rows was not fixed before: give ``hold_out`` its losses on other rows.

    Parameters
    ----------
    cls : FunctionClass
        A class with an exact supremum and values ±1: ``Stumps``, ``Intervals``,
        ``Rectangles``, ``Halfplanes``, ``Columns`` on a table of ±1, or your own
        class with ``binary = True``.
    x : array or table, shape (n, d) or (n,)
        Numbers or booleans. For ``Stumps``, a table from ``read_table``, pandas,
        polars or Arrow may also hold text, dates and missing values. A stump may then
        ask whether a cell is a given word, or is missing; neither is above any
        threshold. Text that spells a number counts as one.
    y : array, shape (n,)
        Two labels: ±1, 0/1, booleans or two names. The one that sorts last stands
        for +1; to choose, pass ``y == label``. A single label is accepted if it is a
        boolean, 0 or ±1. If ``x`` and ``y`` come from pandas, their indexes must agree.
    groups : array of shape (n,), or the name of a column of ``x``, optional
        The person or group that each row belongs to. One row is drawn from each
        group, and the risk is that on a random row of a new group. A named column is
        not used as a feature. Without ``groups``, identical rows that chance cannot
        explain count as one group. ``range(n)`` states that every row is an
        independent draw.
    method : {"union", "rademacher"}, optional
        The default is ``"union"`` for ``Stumps`` and ``Columns``, whose rules can be
        counted, and ``"rademacher"`` for every other class.

        ``"union"`` gives each of K rules δ/K, and uses the exact binomial tail. For
        ``Columns``, K = d. A stump takes its threshold or its word from one of the dn
        cells, and is judged on the other n − 1 rows, so K = 2dn + 2.

        ``"rademacher"`` adds to the training error the mean supremum of T random sign
        vectors, and √(2 (1 + 1/T) ln(1/δ) / n). That bounds every function of the
        class. Only this method lets a stump ask "is it a number?".
    delta : float
        The chance that the bound fails. To keep the best of K certificates, give
        each δ/K.
    draws : int
        T, for ``"rademacher"``.
    rng : int or numpy.random.Generator, optional
        Draws the signs, and the row from each group.
    progress : bool, optional
        Whether to show a progress bar for the draws, as in ``empirical_rademacher``.

    Returns
    -------
    Certificate
        The ``hypothesis``, the ``bound`` and its terms, and ``notes`` on the data.

    Raises
    ------
    ValueError
        For bad input, and if the best rule uses a column that numbers the rows. Drop
        that column or, if it is a real measurement, pass ``groups=range(n)``.

    References
    ----------
    Chapter 9 proves both bounds. The binomial tail is that of Clopper and Pearson
    (1934), which is in the book's bibliography.

    Examples
    --------
    The rule is found exactly, and 1000 rows bound its risk by 1.1%. If the rows come
    from only 100 houses, the bound is 8.1%.

    >>> import numpy as np, radlib as rl
    >>> heat = np.random.default_rng(0).integers(0, 40, size=1000)
    >>> result = rl.certificate(rl.Stumps(), heat, heat > 25)
    >>> result.hypothesis, result.bound < 0.011
    (True if x[0] > 25 else False, True)
    >>> house = np.arange(1000) // 10  # ten readings from each of 100 houses
    >>> result = rl.certificate(rl.Stumps(), heat, heat > 25, groups=house, rng=0)
    >>> result.n, result.bound < 0.081
    (100, True)
    """
    method, delta = _method_for(cls, method), arguments.as_probability(delta, "delta")
    draws, generator = as_draws(draws), arguments.as_generator(rng)
    whole, group_of = read_sample(cls, x, y, groups)
    copies = find_copies(whole) if groups is None else None
    sample = whole.one_of_each(group_of if copies is None else copies, generator)

    function = _best(cls, sample, method)
    if not np.array_equal(np.asarray(groups, object), np.arange(len(whole))):
        data_checks.refuse_row_numbers(function, whole, grouped=sample is not whole)
    hypothesis = as_classifier(function, whole)

    def certify(rows: Sample) -> Certificate:
        (n, d), signs = rows.table.shape, rows.signs
        mistakes = int(np.sum(signs_of(function, rows.points) != signs))
        baseline = int(min(np.sum(signs > 0), np.sum(signs < 0))) / n
        # The stumps are each cell's question, either way round, and two constants.
        counts: dict[type, int] = {Stumps: 2 * d * n + 2, Columns: d}
        rules = counts.get(type(cls))
        start = Certificate(hypothesis, mistakes / n, n, delta, method, baseline, rules)
        if method == "union" and rules:
            # The row that names a stump cannot also test it.
            trials = n - 1 if isinstance(cls, Stumps) else n
            bound = binomial.upper_bound(min(mistakes, trials), trials, delta / rules)
            return replace(start, complexity=max(0.0, float(bound) - start.bound))
        estimate = empirical_rademacher(
            cls, rows.points, draws=draws, rng=generator, progress=progress
        )
        return replace(start, complexity=estimate.value, draws=draws, estimate=estimate)

    result, notes = certify(sample), []
    if sample is not whole and not result.vacuous:  # a column may number the groups
        data_checks.refuse_row_numbers(function, sample, grouped=True)
    n, kept = len(whole), len(sample)
    if copies is not None:
        # The rows may be independent after all, so never go below their own bound.
        result = max(result, certify(whole), key=lambda found: found.bound)
        larger = "Counting every row gave a larger bound, so that one is shown. "
        notes.append(
            f"Only {kept:,} of the {n:,} rows count: the others repeat them, more "
            f"often than chance can explain. {larger * (result.n == n)}"
            f"If every row is a separate case, pass groups=range({n})."
        )
    elif kept < n:
        notes.append(
            f"The {n:,} rows are in {counted(kept, 'group')}, and one row was drawn "
            "from each. The risk is that on a random row of a new group."
        )
    return replace(result, notes=(*notes, *data_checks.notes(function, whole)))


def _method_for(cls: FunctionClass, method: Method | None) -> Method:
    """The method asked for, or else the tightest that the class offers."""
    arguments.refuse_class(cls)
    arguments.check_choice(method, "method", None, "rademacher", "union")
    name, countable = type(cls).__name__, type(cls) in (Stumps, Columns)
    exact = hasattr(cls, "sup") and hasattr(cls, "best") and getattr(cls, "exact", True)
    if not exact:
        raise ValueError(
            "a certificate needs a function class whose sup and best are exact, such "
            f"as Stumps(), not a {name}; bound a trained model's risk with hold_out"
        )
    if not (getattr(cls, "binary", False) or isinstance(cls, Columns)):
        raise ValueError(
            f"a certificate needs a class whose values are ±1, and {name} does not "
            "declare binary = True; for real values, use bounds.margin_gap"
        )
    if method == "union" and not countable:
        raise ValueError(f"method='union' is for Stumps and Columns, not for {name}")
    return method or ("union" if countable else "rademacher")


def _best(cls: FunctionClass, sample: Sample, method: Method) -> Any:
    """A function of least training error, among those that the method covers."""
    points, signs = sample.points, sample.signs
    if method == "union" and isinstance(cls, Stumps):
        plain = isinstance(points, np.ndarray)
        return best_rule(sample.table, signs, own_values=True, plain=plain)
    function, supremum = cls.best(points, signs), float(cls.sup(points, signs))
    score = float(np.mean(signs_of(function, points) * signs))
    if not math.isclose(score, supremum, abs_tol=1e-6):
        raise ValueError(
            f"a certificate needs an exact supremum, but on these labels sup gives "
            f"{supremum:.6g} and the function from best scores {score:.6g}"
        )
    return function
