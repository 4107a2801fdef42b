"""Function classes with exact suprema, their complexity, and bounds on risk.

The figures live in ``radlib.plots``, ``radlib.explore`` and ``radlib.touch``, which
this module does not import.
"""

from radlib import bounds
from radlib.classes.base import FunctionClass
from radlib.classes.columns import Column, Columns
from radlib.classes.fitted import Fitted, FittedModel
from radlib.classes.halfplanes import Halfplane, Halfplanes
from radlib.classes.intervals import Interval, Intervals
from radlib.classes.kernels import KernelBall, KernelFunction
from radlib.classes.linear import LinearBall, LinearFunction
from radlib.classes.rectangles import Rectangle, Rectangles
from radlib.classes.reflection import stump_complexity
from radlib.classes.stumps import Question, Stump, Stumps
from radlib.estimate import (
    Estimate,
    empirical_rademacher,
    exact_rademacher,
    expected_rademacher,
)
from radlib.guarantees.best_of import BestOf, best_of
from radlib.guarantees.certificate import Certificate, certificate
from radlib.guarantees.classifier import Classifier
from radlib.guarantees.hold_out import HoldOut, hold_out
from radlib.guarantees.luck import Luck, luck
from radlib.tables.reading import read_table
from radlib.tables.report import TableError
from radlib.tables.table import Table

__all__ = [
    "BestOf",
    "Certificate",
    "Classifier",
    "Column",
    "Columns",
    "Estimate",
    "Fitted",
    "FittedModel",
    "FunctionClass",
    "Halfplane",
    "Halfplanes",
    "HoldOut",
    "Interval",
    "Intervals",
    "KernelBall",
    "KernelFunction",
    "LinearBall",
    "LinearFunction",
    "Luck",
    "Question",
    "Rectangle",
    "Rectangles",
    "Stump",
    "Stumps",
    "Table",
    "TableError",
    "best_of",
    "bounds",
    "certificate",
    "empirical_rademacher",
    "exact_rademacher",
    "expected_rademacher",
    "hold_out",
    "luck",
    "read_table",
    "stump_complexity",
]
