"""Convert and check the rows, labels and groups that `certificate` is given."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from radlib.classes.base import FunctionClass
from radlib.classes.columns import Columns
from radlib.classes.stumps import Stumps
from radlib.inputs.arrays import Floats, as_floats
from radlib.inputs.frames import Names, column_names, python_values
from radlib.inputs.labels import (
    Groups,
    as_groups,
    as_labels,
    names_a_column,
    refuse_other_indexes,
)
from radlib.tables.column import Cells, as_cells
from radlib.tables.table import Table, as_table

_ONLY_STUMPS = "; only Stumps takes text, dates and missing values, in a data frame"


@dataclass(frozen=True, eq=False)
class Sample:
    """Labelled rows that have passed every check on input."""

    table: Table
    points: Floats | Table  # the same cells, as an array if all of them are numbers
    names: Names | None  # None if the caller's columns had no names
    signs: Floats
    labels: tuple[Any, Any]  # what -1 and +1 stand for

    def __len__(self) -> int:
        return len(self.signs)

    def one_of_each(self, groups: Groups | None, rng: np.random.Generator) -> "Sample":
        """A random row from each group, in the table's order."""
        if groups is None or groups.max() + 1 == len(self):
            return self
        shuffled = rng.permutation(len(self))
        rows = np.sort(shuffled[np.unique(groups[shuffled], return_index=True)[1]])
        table, points, signs = self.table[rows], self.points[rows], self.signs[rows]
        return replace(self, table=table, points=points, signs=signs)


def read_sample(
    cls: FunctionClass, x: Any, y: Any, groups: Any
) -> tuple[Sample, Groups | None]:
    """The sample for a class, and the number of each row's group if there are any."""
    names = column_names(x)
    if names_a_column(groups, names or ()):
        groups, names = x[groups], tuple(name for name in names or () if name != groups)
    points: Floats | Table
    if names is None:
        points = as_floats(x, advice=_ONLY_STUMPS)
        columns = points.reshape(len(points), -1).T
        table = Table(dict(enumerate(map(Cells.of_numbers, columns))))
    else:
        points = table = as_table(x, names)
        if table.plain or type(cls) is not Stumps:
            points = as_floats(table, advice=_ONLY_STUMPS)
    signs, labels = as_labels(y, len(table))
    group_of = None if groups is None else as_groups(groups, len(table))
    refuse_other_indexes(("x", x), ("y", y), ("groups", groups))

    (name,) = column_names(y) or [getattr(y, "name", None)]
    if isinstance(name, str) and name in table.cells:
        as_feature = as_cells(np.array(python_values(y)), name).to_numpy()
        if python_values(table[name]) == python_values(as_feature):
            raise ValueError(
                f"the label column {name!r} is still among the features; "
                f"pass x.drop(columns={name!r})"
            )
    for name, cells in table.cells.items() if isinstance(cls, Columns) else ():
        if len(wrong := cells.numbers[np.abs(cells.numbers) != 1]):
            raise ValueError(
                f"Columns needs predictions whose values are ±1, but column {name!r} "
                f"has {wrong[0]:g}; write +1 for {labels[1]!r} and -1 for {labels[0]!r}"
            )
    return Sample(table, points, names, signs, labels), group_of
