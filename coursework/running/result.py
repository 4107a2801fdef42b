"""What running one notebook gave."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from coursework.notes import Kind, Note

Outputs = list[list[str]]  # each is "text", "error" or "image", and then its data
CUT = ["text", "\n[output cut short]"]


class Outcome(StrEnum):
    NOT_RUN = auto()
    PASSED = auto()
    FAILED = auto()
    FAILED_HIDDEN = auto()
    TIMED_OUT = auto()
    OUT_OF_MEMORY = auto()
    CRASHED = auto()


FAILS = (Outcome.FAILED, Outcome.FAILED_HIDDEN)
STOPS = (Outcome.TIMED_OUT, Outcome.OUT_OF_MEMORY, Outcome.CRASHED)  # and Kinds too


@dataclass
class Cell:
    """A cell as feedback shows it. It never holds a hidden test."""

    role: str  # as in a set, "own" if the student added it, "repeated" if we did
    name: str
    code: bool
    source: str
    images: list[str] = field(default_factory=list)  # data: addresses
    outputs: Outputs = field(default_factory=list)
    outcome: Outcome = Outcome.NOT_RUN
    blank: bool = False  # an answer that is missing, empty or just as it was released
    ran_at_home: bool = False  # the file handed in shows that it ran without an error
    allowance: Kind | None = None  # how a test that failed came to pass
    case: str = ""  # the set's sentence for the hidden case that failed
    raised: str = ""  # the student's own exception in that case, then its line
    redrawn: Outputs = field(default_factory=list)  # plots for the marker alone

    @property
    def errors(self) -> str:
        return "".join(t for k, t in self.outputs if k == "error") + self.raised


@dataclass
class Result:
    cells: list[Cell] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    refusal: Note | None = None  # why there is no score
    stopped_by: dict[str, float] | None = None  # the limits, if it met one

    @property
    def passed(self) -> set[str]:
        tests = [cell for cell in self.cells if cell.role == "test"]
        return {cell.name for cell in tests if cell.outcome == Outcome.PASSED}

    def noted(self, kind: Kind) -> set[str]:
        return {name for note in self.notes if note.kind == kind for name in note.about}
