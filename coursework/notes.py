"""What grading has to say about a submission."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self

# The student is told; the instructor checks, as a mark may be unfair; or it only shows
# in the status.
TELL, CHECK, BOTH, SHOW = "tell", "check", "tell check", "show"


class Kind(StrEnum):
    """A kind of note, with its words and its use. {} is what the note is about."""

    words: str
    use: str

    def __new__(cls, value: str, words: str = "", use: str = TELL) -> Self:
        kind = str.__new__(cls, value)
        kind._value_, kind.words, kind.use = value, words, use
        return kind

    # Why there is no score. The last two are only notes if some test passed.
    UNREADABLE = auto(), "unreadable: {}"
    NO_NOTEBOOK = auto(), "no notebook: found {}"
    TOO_LARGE = auto(), "too large: {first} MB; the limit is {rest} MB"
    TOO_MANY_CELLS = auto(), "too large: the limit is {} cells"
    GRADER_FAILED = auto(), "grader failed, run again: {}", CHECK
    OTHER_SET = auto(), "the notebook says that it is {}", CHECK
    NO_QUESTIONS = auto(), "the notebook has none of the questions of {}", CHECK

    # About cells, where "" is one that the student added.
    TIMED_OUT = auto(), "timed out in {}", BOTH
    OUT_OF_MEMORY = auto(), "ran out of memory in {}", BOTH
    CRASHED = auto(), "crashed in {}", BOTH
    RESTORED = auto(), "restored deleted or changed cells: {}"
    DUPLICATED = auto(), "duplicated cell {}: used each filled copy, in order"
    MISSING = auto(), "missing cell {}", BOTH
    PASSED_LATER = auto(), "passed only after the later cells had run: {}"
    PASSED_WITH_NAMES = auto(), "passed once a reused name was put back: {}"
    PASSED_WITH_MODEL = auto(), "passed once an earlier answer was put right: {}"
    PASSED_AT_HOME = auto(), "passed in the file handed in, but not here: {}", CHECK
    NEEDS_SOMETHING = auto(), "needs a package, a file or typed input: {}", BOTH
    UNDECIDED = auto(), "the tests could not decide {}", SHOW
    TESTED_INSIDE = auto(), "tested in the notebook's own process: {}", SHOW
    OUTPUT_CUT = auto(), "output cut short"

    # About the student's functions and files.
    SHARED_HELPER = auto(), "several failed answers call the same helper: {}", CHECK
    DEFINED_TWICE = auto(), "defined more than once, and the last one failed: {}", BOTH
    SEVERAL_NOTEBOOKS = auto(), "several files ({n}): took {first}, not {rest}", CHECK
    FILES_LEFT_OUT = auto(), "too large to put beside the notebook: {}", BOTH


@dataclass(frozen=True)
class Note:
    kind: Kind
    about: tuple[str, ...] = ()

    def __str__(self) -> str:
        about = [name or "an added cell" for name in self.about] or ["an empty folder"]
        return self.kind.words.format(
            ", ".join(about), first=about[0], rest=", ".join(about[1:]), n=len(about)
        )


class Refused(Exception):
    """A file cannot be graded. The others still are."""

    def __init__(self, kind: Kind, *about: str) -> None:
        self.note = Note(kind, about)
