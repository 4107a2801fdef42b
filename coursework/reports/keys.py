"""Whose a row in a marks sheet is, by its key or its name."""

import hashlib
import re
import unicodedata
from urllib.parse import quote

from coursework.reports.spreadsheet import as_text, from_number

KEY = re.compile(r"v(\d+)-(?:(.*)-)?([^-]*)")  # the format, the set and the code


def _code(student: str) -> str:
    return hashlib.sha256(student.encode()).hexdigest()[:12]


def key_of(student: str, set_name: str) -> str:
    """The format, the set and a student, in a form that no spreadsheet will alter."""
    return f"v2-{quote(set_name)}-{_code(student)}"


def _shared_words(first: str, second: str) -> int:
    a, b = (set(re.findall(r"[^\W_]+", name.casefold())) for name in (first, second))
    return len(a & b)


class Roll:
    """The students. ``former`` leads from a name that has changed to today's."""

    def __init__(self, students: list[str], former: dict[str, str]) -> None:
        today = {old: new for old, new in former.items() if new in students}
        today |= {student: student for student in students}
        self._codes = {_code(name): student for name, student in today.items()}
        self._names = {form: s for n, s in today.items() for form in (as_text(n), n)}

    def named(self, typed: str) -> str:
        """The student of exactly this name, or ""."""
        return self._names.get(unicodedata.normalize("NFC", typed), "")

    def keyed(self, code: str, typed: str) -> str:
        """The student of this code, or "". The name beside it must be no other's."""
        student, other = self._codes.get(code, ""), self.named(typed)
        # A spreadsheet may turn the student 007 into 7, who could be someone else.
        if from_number(typed) is not None:
            return student
        if student and typed and not other:  # it may be cut short, or garbled
            other, _ = max(
                ((s, n) for n, s in self._names.items()),
                key=lambda pair: (_shared_words(typed, pair[1]), pair[0] == student),
            )
        if other and other != student:
            raise ValueError(
                f"the key is not that of {other!r}: were some columns sorted alone? "
                "In a row that you copied, empty the key"
            )
        return student
