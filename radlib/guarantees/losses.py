"""What `hold_out` and `best_of` share: the table, its bounds and their wording."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from radlib.guarantees import betting, binomial
from radlib.guarantees.wording import rounded_down, rounded_up
from radlib.inputs.arguments import as_probability, as_real
from radlib.inputs.arrays import Floats
from radlib.inputs.frames import Names
from radlib.inputs.scores import Shape, as_scores
from radlib.text import counted

_WHICH = "as scores= if higher is better, or as losses= if lower is better"
_ADVICE = "; where a model gave no answer, keep the row and give it the worst value"


@dataclass(frozen=True, repr=False, eq=False)
class Setting:
    """The attributes and phrases that `HoldOut` and `BestOf` share."""

    n: int
    delta: float
    low: float
    high: float
    exact: bool
    higher_is_better: bool
    groups: int | None

    @property
    def notes(self) -> tuple[str, ...]:
        """A note on what the bound refers to, if some rows share a group."""
        if self.groups in (None, self.n):
            return ()
        return (
            "Each group counts once, whatever its size, so the bound is on the "
            "expected mean over the rows of a new group.",
        )

    @property
    def _kind(self) -> str:
        return "score" if self.higher_is_better else "loss"

    def _size(self) -> str:
        groups = f" in {counted(self.groups, 'group')}" if self.groups else ""
        return f"n = {self.n:,}{groups}"

    def _limit(self, bound: float) -> str:
        width = self.high - self.low
        if self.higher_is_better:
            return f"expected score is at least {rounded_down(bound, width)}"
        return f"risk is at most {rounded_up(bound, width)}"

    def _premises(self, who: str) -> str:
        they, units = ("the groups", "groups") if self.groups else ("they", "rows")
        return (
            f"This assumes that {who} on these rows, that {they} are independent and "
            f"drawn as future {units} will be, and that a {self._kind} is always "
            f"between {self.low:g} and {self.high:g}."
        )


def read_losses(
    tables: tuple[Any, Any, Any],
    wanted: Shape,
    groups: Any,
    low: float,
    high: float,
    delta: float,
    wide: bool = False,
) -> tuple[Floats, Names, Setting]:
    """The checked values, with each group's rows averaged into one, and their names.

    `tables` holds what was passed by position, as `losses` and as `scores`.
    """
    unnamed, _, scores = tables
    given = [table for table in tables if table is not None]
    if len(given) != 1:
        raise ValueError(f"pass one table, {_WHICH}")
    delta = as_probability(delta, "delta")
    low, high = as_real(low, "low"), as_real(high, "high")
    if not 0 < high - low < np.inf:
        raise ValueError("low must be less than high, by a finite amount")
    name = "losses" if scores is None else "scores"
    values, names, group_of = as_scores(given[0], name, wanted, wide, groups, _ADVICE)

    if (outside := (values < low) | (values > high)).any():
        row, j = np.argwhere(outside)[0]
        raise ValueError(
            f"{name} must lie between low={low:g} and high={high:g}, but row {row} "
            f"(counting from 0) of column {names[j]!r} has {values[row, j]}. Pass the "
            "least and greatest values that are possible, not those that you saw; "
            "clip a value that has no limit"
        )
    upper_share = (high - values < values - low).mean(axis=0)
    if unnamed is not None and upper_share.max() > 0.5:
        raise ValueError(
            f"column {names[upper_share.argmax()]!r} is nearer {high:g} than {low:g} "
            f"on most rows, so these may be accuracies. Pass the table {_WHICH}"
        )

    n, count = len(values), None
    if group_of is not None:
        sizes, together = np.bincount(group_of), np.argsort(group_of, kind="stable")
        totals = np.add.reduceat(values[together], sizes.cumsum() - sizes)
        values, count = np.clip(totals / sizes[:, None], low, high), len(sizes)
    exact = bool(((values == low) | (values == high)).all())
    return values, names, Setting(n, delta, low, high, exact, scores is not None, count)


def scaled(values: Floats, setting: Setting) -> Floats:
    """The values as losses in [0, 1], where 0 is the best possible."""
    best = setting.high if setting.higher_is_better else setting.low
    return np.abs(values - best) / (setting.high - setting.low)


def mean_bounds(values: Floats, setting: Setting) -> Floats:
    """A bound on each column's expectation. The K columns share δ equally."""
    losses, delta = scaled(values, setting), setting.delta / values.shape[1]
    if setting.exact:
        risks = binomial.upper_bound(losses.sum(axis=0), len(losses), delta)
    else:
        risks = betting.upper_bound(losses, delta)
    low, high = setting.low, setting.high
    if setting.higher_is_better:
        return np.maximum(high - (high - low) * risks, low)
    return np.minimum(low + (high - low) * risks, high)
