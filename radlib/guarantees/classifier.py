"""A certified rule, as a classifier of new rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.classes.columns import Column
from radlib.classes.stumps import Question, Rule, Stump, printing_slack
from radlib.guarantees.sample import Sample
from radlib.inputs.arrays import Floats, as_array, as_floats
from radlib.inputs.frames import Names, column_names
from radlib.tables.column import as_cells
from radlib.tables.table import as_table
from radlib.text import printable


@dataclass(frozen=True, repr=False)
class Classifier:
    """A ±1-valued ``function`` that answers with the user's own ``labels``.

    ``labels`` holds what -1 and +1 stand for. The function was trained on
    ``features`` columns, and ``columns`` holds their names if they had any.
    scikit-learn's scorers accept it as a trained classifier.

    >>> import pandas as pd, radlib as rl
    >>> x = pd.DataFrame({"age": [30, 50, 40, 20], "dose": [1, 2, 3, 4]})
    >>> h = rl.certificate(rl.Stumps(), x, ["ill", "ill", "well", "well"]).hypothesis
    >>> h
    'well' if dose > 2 else 'ill'
    >>> h.predict(pd.DataFrame({"dose": [9, 0, None], "age": 35})).tolist()
    ['well', 'ill', 'ill']
    """

    function: Callable[[Any], Any]
    labels: tuple[Any, Any]
    features: int
    columns: Names | None = None
    kind: str = "numbers"  # or "dates" or "words": what a stump's column held
    had_missing: bool = False

    _estimator_type = "classifier"  # for scikit-learn before 1.6

    def predict(self, x: Any) -> NDArray[Any]:
        """One label for each row of ``x``. Calling the classifier does the same.

        After training on a table, a table's columns are found by name, in any order,
        and other columns are ignored. Otherwise they go by position.

        Parameters
        ----------
        x : array or table, shape (m, d)
            A stump takes any table, or a dictionary of columns. A missing value or a
            word is not above any threshold, and a new word is not the word that the
            stump asks about.

        Returns
        -------
        array, shape (m,)
            The predicted labels.
        """
        h, names = self.function, self._names_in(x)
        if isinstance(h, Rule) and (names or isinstance(h, Question)):
            values = self._ask(h, x, names)
        else:
            values = signs_of(h, as_floats(as_table(x, names) if names else x))
        return self.classes_[(values > 0).astype(np.intp)]

    __call__ = predict

    @property
    def classes_(self) -> NDArray[Any]:
        """The two labels, under the name that scikit-learn looks for."""
        labels = np.array(self.labels)
        # NumPy would round a pair such as (-1, 2**63) to floats.
        rounded = labels.dtype.kind == "f" and int in map(type, self.labels)
        return np.array(self.labels, dtype=object) if rounded else labels

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),
            requires_fit=False,
        )

    def _names_in(self, x: Any) -> Names | None:
        """What a table calls the columns that were trained on; None for an array."""
        given = tuple(x) if isinstance(x, dict) else column_names(x)
        if given is not None and self.columns is not None:
            if absent := sorted(set(self.columns) - set(given), key=self.columns.index):
                raise ValueError(f"x lacks the columns {absent} that were trained on")
            return self.columns
        width = as_array(x, "x")[:1].size if given is None else len(given)
        if width != self.features:
            raise ValueError(
                f"x needs a row for each point and {self.features} column(s), as in "
                f"training, but has {width}"
            )
        return given

    def _ask(self, h: Rule, x: Any, names: Names | None) -> Floats:
        """A stump's values, from its own column alone."""
        name = names[h.feature] if names else h.feature
        if names:
            cells = as_table(x, [name]).cells[name]
        else:
            rows = np.asarray(x, dtype=object).reshape(-1, self.features)
            cells = as_cells(rows[:, h.feature], name)
        if self.kind != "words" and cells.has_words and not h.constant:
            warnings.warn(
                f"column {name!r} held {self.kind} in training, but now has words, "
                f"such as {cells.words[cells.codes.max() - 1]!r}; a word is above no "
                "threshold, and is not missing",
                stacklevel=3,
            )
        return h.answer(cells)

    def __repr__(self) -> str:
        h, (minus, plus) = self.function, self.labels
        if isinstance(h, Rule):
            return printable(self._stump_in_words(h))
        key = [] if self.labels == (-1, 1) else [f"+1 is {plus!r}", f"-1 is {minus!r}"]
        if isinstance(h, Column):
            text = f"column {self.columns[h.index] if self.columns else h.index!r}"
        else:
            text = str(h)
            key += [
                f"x[{j}] is {c if isinstance(c, str) else f'column {c}'}"
                for j, c in enumerate(self.columns or ())
            ]
        return printable(text + (f" ({', '.join(key)})" if key else ""))

    def _stump_in_words(self, h: Rule) -> str:
        no, yes = map(repr, self.labels[:: h.polarity])
        name = self.columns[h.feature] if self.columns else h.feature
        name = name if isinstance(name, str) else f"x[{name}]"
        text = h.describe(name, yes, no, date=self.kind == "dates")
        if self.had_missing and h.threshold is not None and not h.constant:
            text += f" (a missing value gives {no})"
        return text


def as_classifier(function: Any, sample: Sample) -> Classifier:
    """The function with the sample's labels, and enough digits for all of its rows."""
    kind, had_missing = "numbers", False
    if isinstance(function, Stump | Question):
        cells = list(sample.table.cells.values())[function.feature]
        kind = "dates" if cells.dates else "words" if cells.has_words else kind
        had_missing = bool((cells.codes == 0).any())
        if function.threshold is not None:
            slack = printing_slack(cells.numbers, function.threshold)
            function = replace(function, slack=slack)
    width = sample.table.shape[1]
    return Classifier(function, sample.labels, width, sample.names, kind, had_missing)


def signs_of(function: Callable[[Any], Any], points: Any) -> Floats:
    """The function's values, checked to be one sign for each point."""
    values = as_floats(function(points), "the hypothesis's result").ravel()
    if len(values) != len(points) or (np.abs(values) != 1).any():
        raise ValueError(
            f"the hypothesis's values must be ±1, one for each of {len(points)} "
            f"points, but it gave {len(values)}: {np.array2string(values, threshold=6)}"
        )
    return values
