"""The state of one reading: its options, its notes, and what it could not decide."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from radlib.tables.cells import MISSING
from radlib.text import named


@dataclass(frozen=True)
class Problem:
    """One reason why a file cannot be read, the ``option`` to pass, and its values."""

    text: str
    option: str | None = None
    choices: tuple[Any, ...] = ()


class TableError(ValueError):
    """A file that ``read_table`` cannot read as it stands.

    The message has a line for each cause. ``problems`` holds them for a program: each
    has a ``text``, the ``option`` to pass or ``None``, and that option's ``choices``.
    """

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(problem.text for problem in self.problems)


@dataclass
class Reading:
    """One reading of a file: its form, as given or found, and what the user is told."""

    header: bool = True
    sheet: str | int | None = None
    encoding: str | None = None
    sep: str | None = None
    quotes: bool | None = None
    skip: int | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    label: str | None = None  # the name of the label's column, folded
    missing: frozenset[str] = MISSING  # the spellings of a missing value
    sheets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def note(self, text: str, noun: str, items: Sequence[Any]) -> None:
        """Add a note about some lines or columns, which `{}` stands for, if any."""
        if items:
            self.notes.append(text.replace("{}", named(noun, items), 1))

    def problem(self, text: str, option: str, choices: Iterable[Any] = ()) -> None:
        """Add a problem and carry on, so that one error can list every problem."""
        self.problems.append(Problem(text, option, tuple(choices)))


def refuse(text: str, option: str | None = None, choices: Any = ()) -> NoReturn:
    """Raise a problem that prevents any further reading."""
    raise TableError(Problem(text, option, tuple(choices))) from None
