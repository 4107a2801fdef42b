"""Phrases that the printouts of several guarantees share."""

import textwrap
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from radlib.text import printable


def confidence(delta: float) -> str:
    """1 − δ as a percentage, rounded down, so that it is never overstated."""
    failure = Context(3, ROUND_CEILING).plus(Decimal(f"{delta:.15g}"))
    if delta < 1e-9:
        return f"1 - {float(failure):.3g}"
    return f"{(100 - 100 * failure).normalize():f}%"


def rounded_up(bound: float, width: float = 1, digits: int = 4) -> str:
    """An upper bound to so many `digits`, or more if it is large beside `width`.

    >>> rounded_up(0.28313), rounded_up(2.99569e-5), rounded_up(1000.28313)
    ('0.2832', '2.996e-05', '1000.284')
    """
    return _rounded(bound, width, digits, ROUND_CEILING)


def rounded_down(bound: float, width: float) -> str:
    """A lower bound, to as many digits as `rounded_up` gives."""
    return _rounded(bound, width, 4, ROUND_FLOOR)


def _rounded(bound: float, width: float, digits: int, rounding: str) -> str:
    exact = Decimal(f"{bound:.15g}")
    digits += max(0, exact.adjusted() - Decimal(width).adjusted())
    return f"{float(Context(digits, rounding).plus(exact)) + 0:.15g}"


def paragraphs(*texts: str) -> str:
    """Each text on lines of its own, at most 79 characters long."""
    lines = (textwrap.fill(text, 79, break_on_hyphens=False) for text in texts)
    return printable("\n".join(lines))
