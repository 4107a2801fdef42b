"""What a reply is marked against: an option, or a numerical question's variant."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from radlib.words import tr


@dataclass(frozen=True)
class Option:
    """One answer to a multiple-choice question, with its explanation."""

    text: str
    why: str
    right: bool = False


@dataclass(frozen=True, repr=False)
class Labelled:
    """What every question has."""

    label: str
    text: str

    def __repr__(self) -> str:
        return f"<question {self.label}>"


@dataclass(frozen=True, repr=False)
class Variant(Labelled):
    """A numerical question with its numbers filled in."""

    given: Mapping[str, float]
    answer: float  # rounded to `decimals` places
    exact: float  # with three more places, unless a whole number is asked for
    decimals: int
    why: str
    slips: tuple[tuple[float, str], ...]

    @property
    def tolerance(self) -> float:
        """How far a right reply may be from `exact`."""
        return 10.0**-self.decimals / 2 if self.decimals else 0.0

    @property
    def ranges(self) -> list[tuple[float, float, str]]:
        """The rule for marking, as a list of (centre, radius, explanation).

        The first range that holds a reply explains it, and only the first of all is
        right. The website and the quizzes use this list too.
        """
        unit = 2 * self.tolerance
        ranges = [(self.exact, self.tolerance, self.why)]
        ranges += [(value, unit, why) for value, why in self.slips]
        if self.decimals:
            close = tr("Check the last digit. Round only at the end, to the nearest.")
            ranges.append((self.answer, unit, close))
        return ranges

    @property
    def instruction(self) -> str:
        if not self.decimals:
            return tr("Give a whole number.")
        if self.decimals == 1:
            return tr("Give one decimal place.")
        return tr("Give {0} decimal places.", self.decimals)

    @property
    def markdown(self) -> str:
        title = tr("Question")
        return f"**{title}.** {self.text} {self.instruction}"

    def written(self, value: float) -> str:
        return f"{value:.{self.decimals}f}"

    def mark(self, reply: str) -> tuple[bool, str]:
        """Return (is it right, why). Raise ValueError if the reply is no number."""
        value = self._parse(reply)
        for place, (centre, radius, why) in enumerate(self.ranges):
            if abs(value - centre) <= radius * (1 + 1e-6):
                return place == 0, why
        return False, tr("Check your working and try again.")

    def _parse(self, reply: str) -> float:
        text = "".join(unicodedata.normalize("NFKC", reply).split()).replace("−", "-")
        text = text.replace(",", "." if self.decimals else "").replace("%", "/100")
        try:
            top, *bottom = map(float, text.split("/"))
            value = top / math.prod(bottom)
        except (ValueError, ZeroDivisionError):
            value = math.nan
        if not math.isfinite(value):
            raise ValueError(tr("Type a number, such as 0.25 or 1/4."))
        return value
