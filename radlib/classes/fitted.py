"""A lower bound on the supremum, from how well a learning algorithm fits the signs.

scikit-learn and joblib are imported only when a ``Fitted`` is made.
"""

import copy
import inspect
import itertools
import numbers
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes.base import CheckedClass
from radlib.inputs.arguments import refuse_class
from radlib.inputs.arrays import Floats, Signs, as_array, as_one_draw, as_sample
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
        wrong = values[~np.isin(values, (self.negative, 1))].tolist()
        if wrong or len(values) != len(points):
            raise ValueError(
                f"Fitted needs a classifier that predicts {self.negative} or +1 for "
                f"each of the {len(points)} points, but {self} predicted "
                + (repr(wrong[0]) if wrong else f"{len(values)} values")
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
        refuse_class(model := self.estimator)
        for method in ("fit", "predict"):
            # A stack of classifiers hides `predict` from instances until it is fitted.
            if not (hasattr(model, method) or hasattr(type(model), method)):
                raise ValueError(f"the estimator {model!r} needs a {method} method")
        if (jobs := self.n_jobs) == 0 or not isinstance(jobs, numbers.Integral | None):
            raise ValueError(f"n_jobs must be a number of workers or -1, not {jobs!r}")

    def _workers(self) -> int:
        return int(import_module("joblib").effective_n_jobs(self.n_jobs))

    def _batch(self, x: Any) -> int:
        return 16 * self._workers()  # few, so that the progress bar keeps moving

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
        template = _template(self.estimator)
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
            return _train(_template(self.estimator), points, signs)


def _template(estimator: Any) -> Any:
    """An untrained copy of the estimator, with every source of chance seeded."""
    clone = import_module("sklearn.base").clone(estimator, safe=False)
    # deepcopy puts these in the place of the functions, wherever it finds them. It is
    # needed in any case, because a frozen estimator's clone is itself.
    functions = filter(_is_unseeded_function, _parts(clone))
    seeded = {id(f): partial(f, random_state=0) for f in functions}
    template, seeds = copy.deepcopy(clone, seeded), itertools.count()
    for part in _parts(template):
        if getattr(part, "random_state", 0) is None:
            part.random_state = next(seeds)
        elif _shuffles_unseeded(part):
            folds = import_module("sklearn.model_selection").StratifiedKFold
            part.cv = folds(part.cv, shuffle=True)  # this loop reaches it, and seeds it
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


def _is_unseeded_function(part: Any) -> bool:
    """Whether `part` is a function with `random_state=None`, as a feature score is."""
    if not inspect.isfunction(part.func if isinstance(part, partial) else part):
        return False
    seed = inspect.signature(part).parameters.get("random_state")
    return seed is not None and seed.default is None


def _shuffles_unseeded(part: Any) -> bool:
    """From scikit-learn 1.9 on, `TargetEncoder` takes a seed only through its `cv`."""
    return (
        isinstance(part, import_module("sklearn.preprocessing").TargetEncoder)
        and isinstance(part.cv, numbers.Integral)
        and getattr(part, "random_state", "deprecated") == "deprecated"
        and bool(getattr(part, "shuffle", True))
    )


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


def _scores(template: Any, x: Any, signs: Signs) -> Floats:
    with _one_thread():
        return np.array([np.mean(s * _train(template, x, s)(x)) for s in signs])


def _train(template: Any, x: Any, sigma: Floats, raw: bool = False) -> FittedModel:
    """Fit a copy: to an array of floats if that works, and otherwise to `x` itself."""
    try:
        points = x if raw else as_sample(x)
    except ValueError:
        points, raw = x, True
    negative = _negative_label(template)
    labels, model = np.where(sigma > 0, 1, negative), copy.deepcopy(template)
    if labels.min() == labels.max():  # many classifiers refuse a single class
        dummy = import_module("sklearn.dummy").DummyClassifier
        model = dummy(strategy="constant", constant=int(labels[0]))
    try:
        model.fit(copy.deepcopy(points), labels)  # a copy, as some steps work in place
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        wants_names = any(text in str(error).lower() for text in _WANTS_NAMES)
        if not (wants_names and isinstance(points, np.ndarray)):
            raise
        if column_names(x) is not None and not raw:
            return _train(template, x, sigma, raw=True)
        raise ValueError(
            "the estimator seems to need column names, but x has none; pass a data "
            f"frame, or select columns by position, such as [0, 2]. It said: {error}"
        ) from error
    return FittedModel(model, negative, raw)
