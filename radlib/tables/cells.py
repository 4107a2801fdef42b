"""Read one cell's text as a number, a date, a word or a missing value."""

import math
import re
import unicodedata
from datetime import UTC, datetime, timedelta
from functools import lru_cache

Value = float | datetime | str | None

MISSING = frozenset(
    {"NA", "na", "N/A", "n/a", "N/a", "n.a.", "NaN", "nan", "NAN", "NaT", "<NA>", "?"}
    | {"NULL", "null", "Null", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!"}
    | {"#NAME?", "#NULL!", "#SPILL!", "#CALC!", ""}
)
TRUTH = {"true": 1.0, "false": 0.0}
# Such a number is a thousand times larger by one decimal mark than by the other.
TWO_WAYS = re.compile(r"[^\w.,]{0,3}[1-9]\d{0,2}[.,]\d{3}[^\w.,]{0,3}")

# The last four are £, ¥, € and a no-break space in a Western file read as Japanese.
_PLAIN = str.maketrans(
    "０１２３４５６７８９＋－．，％（）−–’\xa0\u202f\u2009€£¥￥₹₩｣･\x80\uf8f0",
    "0123456789+-.,%()--'   $$$$$$$$$ ",
)
_CURRENCY = re.compile(r"^([-+(]?)\$ ?| ?\$(\)?)$")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([, '])(?:\d{2,3}\1)*\d{3}(?:\.\d*)?")
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AP]M)?", re.I)

# dateutil finds a date in almost any text, so it is given only these forms.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_ZONE = r"(?:Z|UTC|([+-]\d\d(?::?\d\d)?))"
_TIME = rf"(?:(?:,? |T)((?:[01]?\d|2[0-4]):[\d:.,]+(?: ?[AP]M)?) ?{_ZONE}?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[/.年-](\d\d?)[/.月-](\d\d?)日?{_TIME}", re.I)
_YEAR_LAST = re.compile(
    rf"(\d\d?|{_MONTH})\.?[ /.-](\d\d?|{_MONTH})[.,]*[ /.-](\d{{4}}|\d\d){_TIME}", re.I
)
# Such as 1/2/24 and 01.02.24, but not 1.2.24, which may be a version.
DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|(?<=/)\d\d|(?<=.{6})\d\d)")


def tidy(text: str) -> str:
    """The text with single plain spaces, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(text: str) -> str:
    """The text without its case or width, for matching what a user types."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def read_cell(text: str, decimal: str = ".", dayfirst: bool | None = None) -> Value:
    """The value that the text spells. Without `dayfirst`, 01/02/2024 is a word."""
    if (number := read_number(text, decimal)) is not None:
        return number
    word = tidy(text)
    if (hours := _read_hours(word)) is not None:
        return hours
    return TRUTH.get(word.lower(), _read_date(word, dayfirst) or word or None)


def read_number(text: str, decimal: str = ".") -> float | None:
    """The finite number that the text spells, as in `1,200`, `(1.5)`, `$3` or `4%`."""
    if text[:1].isalpha() or "_" in text or ":" in text:
        return None
    text = _CURRENCY.sub(r"\1\2", text.translate(_PLAIN).strip())
    if decimal == ",":
        text = text.translate(str.maketrans(".,", ",."))
    if text[:1] + text[-1:] == "()" or text[-1:] == "-":
        text = "-" + text[:-1].removeprefix("(")
    text, exponent = (text[:-1].rstrip(), "e-2") if text[-1:] == "%" else (text, "")
    if grouped := _THOUSANDS.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        number = float(text + exponent)
    except ValueError:
        return None
    # A whole number too long for a float to hold exactly is a code.
    is_code = abs(number) >= 2**53 and text.lstrip("+-").isdigit()
    return number if math.isfinite(number) and not is_code else None


def _read_date(text: str, dayfirst: bool | None) -> datetime | None:
    """The moment that the text spells, in UTC if it names no zone."""
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, time, zone = found.groups()
    elif found := _YEAR_LAST.fullmatch(text):
        month, day, year, time, zone = found.groups()
        is_clear = dayfirst is not None and DAY_AND_MONTH.match(text)
        if (month + day).isdigit() and not is_clear:
            return None
        if day.isalpha() or (dayfirst and month.isdigit()):
            day, month = month, day
        if len(year) == 2:
            year = ("19" if year >= "69" else "20") + year
    else:
        return None
    if (hours := _read_hours((time or "0:00").replace(",", "."))) is None:
        return None
    try:
        midnight = f"{_calendar_day(year, month, day)}T00:00{zone or 'Z'}"
        return datetime.fromisoformat(midnight).astimezone(UTC) + timedelta(hours=hours)
    except (ValueError, OverflowError):
        return None


@lru_cache(2**14)  # dateutil is slow, and a column of times has few days
def _calendar_day(year: str, month: str, day: str) -> str:
    from dateutil.parser import parse  # type: ignore[import-untyped]

    return str(parse(f"{year}-{month}-{day}").date())


def _read_hours(text: str) -> float | None:
    """The time on a clock, such as 9:30 PM, in hours."""
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds, half = clock.groups()
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    return hour + int(minutes) / 60 + float(seconds or 0) / 3600
