"""A lower bound on the supremum, from how well a learning algorithm fits the signs.

scikit-learn and joblib are imported only when a ``Fitted`` is made.
"""

import copy
import functools
import inspect
import itertools
import numbers
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes.base import CheckedClass
from radlib.inputs.arguments import refuse_class
from radlib.inputs.arrays import (
    Floats,
    Signs,
    as_array,
    as_one_draw,
    as_sample,
)
from radlib.inputs.frames import column_names
from radlib.tables.table import Table

# What scikit-learn and NumPy say when an array is treated as a data frame.
_WANTS_NAMES = ("dataframe", "only integers, slices", "'numpy.ndarray' object has no")
_NEED_ZERO = ("sklearn.semi_supervised", "xgboost.")


@dataclass(frozen=True)
class FittedModel:
    """The ±1-valued function that a trained ``model`` computes.

    Parameters
    ----------
    model : object with ``predict``
        The trained classifier.
    negative : int
        The label that it was given in place of -1.
    raw : bool
        Whether it was trained on a frame, or on text or missing values, and takes new
        rows in that form.
    """

    model: Any
    negative: int = -1
    raw: bool = False

    def __call__(self, x: ArrayLike) -> Floats:
        points = _as_given(x) if self.raw else as_sample(x)
        values = np.ravel(self.model.predict(copy.deepcopy(points)))
        if len(values) != len(points):
            raise ValueError(
                f"{self} made {len(values)} predictions for {len(points)} points"
            )
        wrong = ~np.isin(values, (self.negative, 1))
        if wrong.any():
            raise ValueError(
                f"Fitted needs a classifier that predicts the labels it was given, "
                f"{self.negative} and +1, but {self} predicted "
                f"{values[wrong].tolist()[0]!r}"
            )
        return np.where(values == 1, 1.0, -1.0)

    def __str__(self) -> str:
        return repr(self.model)


@dataclass(frozen=True)
class Fitted(CheckedClass):
    """The classifiers that ``estimator`` can learn, and the two constants.

    For each draw a fresh copy of ``estimator`` is trained on the signs, as labels
    -1 and +1, and scored on the same points. Training may miss the best function,
    so the score is only a **lower bound** on the supremum, and ``exact`` is false.
    It can show that a class is rich, and never that it is small.

    A frame of numbers reaches the copies as an array, unless they need its column
    names. A frame with text or missing values reaches them unchanged, for a pipeline to
    encode and impute. So does such an array, if the estimator has a step that
    transforms it.

    A draw whose signs are all equal is fitted by a constant, without training.
    Any other error in training is passed on: a classifier that cross-validates
    needs enough points of each sign. XGBoost's classifiers and scikit-learn's
    semi-supervised ones cannot take -1 as a label, so they get 0, and so does an
    estimator whose ``class_weight`` is for the labels 0 and 1.

    There is no limit on n but the estimator's own. This class needs radlib's ``fitted``
    extra.

    Parameters
    ----------
    estimator : object with ``fit`` and ``predict``
        Such as a scikit-learn classifier or pipeline. It is never changed. In the
        copies, every ``random_state`` that is ``None`` gets a fixed seed, however
        deeply it is nested. Your own code that draws from NumPy's global state is not
        seeded.
    n_jobs : int, optional
        The number of workers, or -1 for all cores, on the backend that
        ``joblib.parallel_config`` names. Each fit has one thread of linear algebra, so
        the result is the same for any number of workers.

    Examples
    --------
    >>> import radlib as rl
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> trees = rl.Fitted(DecisionTreeClassifier())
    >>> rl.empirical_rademacher(trees, range(30), draws=5, rng=0)
    1.0000 ± 0.0000 (standard error, 5 draws; a lower bound)
    >>> trees.best([1, 2, 3], [+1, -1, +1])([0.9, 2.1])
    array([ 1., -1.])
    """

    estimator: Any
    _: KW_ONLY
    n_jobs: int | None = None

    exact = False
    binary = True

    def __post_init__(self) -> None:
        if not all(map(find_spec, ("sklearn", "joblib"))):
            raise ImportError(
                "Fitted needs scikit-learn and joblib, which are radlib's optional "
                "'fitted' extra: run `pip install scikit-learn joblib`"
            )
        refuse_class(self.estimator)
        for method in ("fit", "predict"):
            # A stack of classifiers hides `predict` from instances until it is fitted.
            owners = (self.estimator, type(self.estimator))
            if not any(hasattr(owner, method) for owner in owners):
                raise ValueError(
                    f"the estimator needs a {method} method, "
                    f"and {self.estimator!r} has none"
                )
        jobs = self.n_jobs
        whole = isinstance(jobs, numbers.Integral) and not isinstance(jobs, bool)
        if jobs is not None and (not whole or jobs == 0):
            raise ValueError(
                "n_jobs must be None, a number of workers, or -1 for all cores, "
                f"not {jobs!r}"
            )

    def _batch(self, x: Any) -> int:
        """The draws in one step of the progress bar: 16 for each worker."""
        return 16 * self._workers()

    def _workers(self) -> int:
        return int(import_module("joblib").effective_n_jobs(self.n_jobs))

    def _sample(self, x: Any, name: str = "x") -> Any:
        if column_names(x) is not None and len(x):
            return _as_given(x)
        try:
            return as_sample(x, name)
        except ValueError:
            if any(hasattr(part, "transform") for part in _parts(self.estimator)):
                return _as_given(x)
            raise

    def _sup(self, x: Any, signs: Signs) -> Floats:
        # These wrappers of joblib carry scikit-learn's settings to the workers.
        parallel = import_module("sklearn.utils.parallel")
        template = self._template()
        shares = np.array_split(signs, min(len(signs), self._workers()))
        with _one_thread():  # here too, since workers may be threads of this process
            scores = parallel.Parallel(n_jobs=self.n_jobs)(
                parallel.delayed(_scores)(template, x, share) for share in shares
            )
        return np.concatenate(scores)

    def best(self, x: ArrayLike, sigma: ArrayLike) -> FittedModel:
        """The classifier whose score ``sup`` reports; ``.model`` is the fitted copy.

        Parameters
        ----------
        x : array_like, shape (n, d) or (n,)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        FittedModel
            A function that gives -1 or +1 for each point.
        """
        points = self._sample(x)
        signs = as_one_draw(sigma, len(points))
        with _one_thread():
            return _train(self._template(), _forms(points), signs)

    def _template(self) -> Any:
        """An untrained copy of the estimator, with every source of chance seeded."""
        # `clone` alone is not enough: a frozen estimator's clone is itself.
        clone = import_module("sklearn.base").clone(self.estimator, safe=False)
        template = copy.deepcopy(clone)
        seeds = itertools.count()
        for part in _parts(template):
            if getattr(part, "random_state", 0) is None:
                part.random_state = next(seeds)
            _expose_randomness(part)
        return template


def _one_thread() -> Any:
    """Limit linear algebra to one thread, so that every worker rounds alike."""
    return import_module("threadpoolctl").threadpool_limits(1)  # from scikit-learn


def _parts(part: Any) -> Iterator[Any]:
    """`part`, and every estimator, splitter or other parameter within it."""
    if isinstance(part, type):
        return
    yield part
    if hasattr(part, "get_params"):
        part = part.get_params(deep=False)
    if isinstance(part, np.ndarray) and part.dtype == object:
        part = part.tolist()
    if isinstance(part, dict | list | tuple):
        for child in part.values() if isinstance(part, dict) else part:
            yield from _parts(child)


def _expose_randomness(part: Any) -> None:
    """Rewrite the parameters of `part` that would draw from NumPy's global state."""
    if isinstance(part, list):
        part[:] = map(_seeded, part)
    elif hasattr(part, "get_params"):
        for name, value in part.get_params(deep=False).items():
            if (seeded := _seeded(value)) is not value:
                setattr(part, name, seeded)
    # From scikit-learn 1.9 on, this encoder takes a seed only through its splitter.
    if (
        isinstance(part, import_module("sklearn.preprocessing").TargetEncoder)
        and isinstance(part.cv, numbers.Integral)
        and getattr(part, "random_state", "deprecated") == "deprecated"
        and getattr(part, "shuffle", True)
    ):
        folds = import_module("sklearn.model_selection").StratifiedKFold
        part.cv = folds(part.cv, shuffle=True)


def _seeded(value: Any) -> Any:
    """`value`, with a seed if it is a function such as `mutual_info_classif`."""
    function = value.func if isinstance(value, functools.partial) else value
    if inspect.isfunction(function):
        seed = inspect.signature(value).parameters.get("random_state")
        if seed is not None and seed.default is None:
            return functools.partial(value, random_state=0)
    return value


def _negative_label(template: Any) -> int:
    """-1, or 0 if some part of the estimator expects 0, or takes -1 as missing."""
    for part in _parts(template):
        homes = [kind.__module__ for kind in type(part).mro()]
        weighted = isinstance(part, dict) and 0 in part and part.keys() <= {0, 1}
        if weighted or any(home.startswith(_NEED_ZERO) for home in homes):
            return 0
    return -1


def _as_given(x: Any) -> Any:
    """A frame or an array for scikit-learn, with its text and missing values."""
    if isinstance(x, Table):
        if find_spec("pandas") is None:
            return np.asarray(x)
        return import_module("pandas").DataFrame(x.to_dict())
    if column_names(x) is not None:
        return x
    raw = as_array(x, "x")
    cells = np.asarray(x, object) if raw.dtype.kind == "U" else raw
    return cells.reshape(len(raw), -1)


def _forms(x: Any) -> list[Any]:
    """What to offer an estimator, in order: floats if possible, then `x` as it is."""
    try:
        points = as_sample(x)
    except ValueError:
        return [x]
    return [points] if column_names(x) is None else [points, x]


def _scores(template: Any, x: Any, signs: Signs) -> Floats:
    forms = _forms(x)
    with _one_thread():
        return np.array([np.mean(s * _train(template, forms, s)(x)) for s in signs])


def _train(template: Any, forms: list[Any], sigma: Floats) -> FittedModel:
    negative = _negative_label(template)
    labels = np.where(sigma > 0, 1, negative)
    if labels.min() == labels.max():  # many classifiers refuse a single class
        dummy = import_module("sklearn.dummy").DummyClassifier
        template = dummy(strategy="constant", constant=int(labels[0]))
    x, *others = forms
    model = copy.deepcopy(template)
    try:
        model.fit(copy.deepcopy(x), labels)  # a copy, because some steps work in place
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        wants_names = any(text in str(error).lower() for text in _WANTS_NAMES)
        if not (wants_names and isinstance(x, np.ndarray)):
            raise
        if others:
            return _train(template, others, sigma)
        raise ValueError(
            "the estimator seems to need a data frame's column names, but x has none; "
            "pass a frame, or select columns by position, such as [0, 2]. "
            f"It said: {error}"
        ) from error
    floats = isinstance(x, np.ndarray) and x.dtype == float and np.isfinite(x).all()
    return FittedModel(model, negative, raw=not floats)
