"""What an instructor chose for one run of the grade command. --help explains each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from coursework.limits import Limits


class Names(StrEnum):
    """Whose rules the files' names follow."""

    PLAIN = auto()
    CANVAS = auto()
    MOODLE = auto()


@dataclass(frozen=True)
class Options:
    out: Path
    limits: Limits = Limits()
    jobs: int | None = None
    names: Names | None = None
    isolate: bool = True
    sandbox: str | None = None
    remove: Sequence[str] = ()
    replace: Sequence[str] = ()
    markers: Sequence[str] | None = None
    gradebook: Path | None = None
    column: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise ValueError(f"--jobs must be at least 1, not {self.jobs}")
        if self.sandbox and not self.isolate:
            raise ValueError("give --sandbox or --no-isolate, but not both")
        if self.column and not self.gradebook:
            raise ValueError("--column needs --gradebook")
        written = (self.out / "gradebook.csv").resolve()
        if self.gradebook and self.gradebook.resolve() == written:
            raise ValueError(f"{written} would be overwritten: give it another name")
        team = [name.casefold() for name in self.markers or ()]
        for name in team:  # each becomes the name of a folder
            if team.count(name) > 1 or not re.fullmatch(r"[^\W_][\w '-]{0,39}", name):
                raise ValueError(
                    "--markers takes different names, of up to 40 letters, digits, "
                    f"spaces and hyphens, with commas between them: not {name!r}"
                )
