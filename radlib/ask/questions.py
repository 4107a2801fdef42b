"""The two kinds of question, and how a seed picks the numbers in one."""

import hashlib
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from string import Template, ascii_uppercase
from typing import TypeVar

from radlib.ask.marking import Labelled, Option, Variant
from radlib.words import tr

T = TypeVar("T")
Formula = Callable[..., float]

PUBLIC_VARIANTS = 3
LETTERS = ascii_uppercase


def _hash(*parts: object) -> int:
    """Return a hash that is the same in every version of Python and NumPy."""
    return int(hashlib.sha256(":".join(map(str, parts)).encode()).hexdigest(), 16)


def shuffled(items: Sequence[T], seed: str) -> list[T]:
    return [items[i] for i in sorted(range(len(items)), key=lambda i: _hash(seed, i))]


def _rounded(value: float, decimals: int) -> float:
    """Round halves away from zero, as people do by hand."""
    digits = Decimal(f"{value:.{decimals + 9}f}").scaleb(decimals)
    return float(digits.to_integral_value(ROUND_HALF_UP).scaleb(-decimals)) + 0.0


def _written(value: float) -> str:
    """Format a value with no exponent and at most 12 significant digits."""
    return f"{Decimal(f'{value:.12g}'):f}"


class _Blanks(Template):
    delimiter = "@"
    idpattern = "[a-z][a-z0-9]*(?:_[a-z0-9]+)*"


@dataclass(frozen=True, repr=False)
class Choice(Labelled):
    options: tuple[Option, ...]
    guess: bool

    @property
    def lettered(self) -> dict[str, Option]:
        """The options by their letters: A, B and so on."""
        return dict(zip(LETTERS, self.options))

    @property
    def markdown(self) -> str:
        title = tr("Make a guess") if self.guess else tr("Question")
        lines = [f"**{c}.** {option.text}" for c, option in self.lettered.items()]
        return "\n\n".join([f"**{title}.** {self.text}", *lines])

    def _ipython_display_(self) -> None:
        from radlib.ask.jupyter import show_choice

        show_choice(repr(self), self.markdown, self.lettered, self.guess)


@dataclass(frozen=True, repr=False)
class Number(Labelled):
    given: Mapping[str, tuple[float, ...]]
    answer: Formula
    decimals: int
    why: str
    slips: tuple[tuple[Formula, str], ...]

    @property
    def size(self) -> int:
        """How many different sets of numbers there are."""
        return math.prod(map(len, self.given.values()))

    @property
    def public(self) -> list[Variant]:
        """The variants that the book shows."""
        return list(map(self._variant, self._pick(PUBLIC_VARIANTS, "the book")))

    def private(self, count: int, seed: object) -> list[Variant]:
        """Pick ``count`` different variants that the book does not show."""
        picked = self._pick(count, seed, self._pick(PUBLIC_VARIANTS, "the book"))
        if len(picked) < count:
            raise ValueError(
                f"{self.label} has {len(picked)} variants that the book does not "
                f"show, which is fewer than {count}"
            )
        return list(map(self._variant, picked))

    def _pick(self, count: int, seed: object, taken: Sequence[int] = ()) -> list[int]:
        """The indices of `count` variants that are not taken, or of all there are."""
        seen, draws = dict.fromkeys(taken), itertools.count()
        while len(seen) < min(len(taken) + count, self.size):
            seen[_hash(seed, self.label, next(draws)) % self.size] = None
        return list(seen)[len(taken) :]

    def _variant(self, index: int) -> Variant:
        given = {}
        for name, options in self.given.items():
            index, place = divmod(index, len(options))
            given[name] = options[place]
        unrounded = self.answer(**given)
        answer = _rounded(unrounded, self.decimals)
        words = {name: _written(value) for name, value in given.items()}
        words["answer"] = f"{answer:.{self.decimals}f}"

        def fill(text: str) -> str:
            try:
                return _Blanks(text).substitute(words)
            except KeyError as error:
                raise ValueError(f"{self.label} gives no value for {error}") from None

        # Leave out a slip whose value is too near the answer or another slip.
        apart = 2.5 * 10.0**-self.decimals if self.decimals else 0.5
        slips: list[tuple[float, str]] = []
        for formula, why in self.slips:
            value = _rounded(formula(**given), self.decimals)
            if all(abs(value - other) > apart for other in (answer, *dict(slips))):
                slips.append((value, fill(why)))
        exact = _rounded(unrounded, self.decimals + 3) if self.decimals else answer
        text, why = fill(self.text), fill(self.why)
        return Variant(
            self.label, text, given, answer, exact, self.decimals, why, tuple(slips)
        )

    def _ipython_display_(self) -> None:
        from radlib.ask.jupyter import show_number

        show_number(repr(self), self.public)
