"""Whose a row in a marks sheet is, and which marks it would replace."""

import re
import unicodedata
from urllib.parse import quote

from coursework.files import FORMAT, digest
from coursework.marks.current import Mark
from coursework.spreadsheet import as_cell, from_number

# The format, the set, the student's code, then the answer's hash and the edits' ids.
# The form adds a hash of the mark and comment that it shows.
KEY = re.compile(r"v(\d+)-(?:(.*)-)?(\w+)((?:\.\w+)*)(?:~(\w+))?")


def key_of(set_name: str, student: str, mark: Mark) -> str:
    """A cell that no spreadsheet will alter, and that does not name the student."""
    parts = [student, mark.answer, *mark.standing]
    return f"v{FORMAT}-{quote(set_name)}-{'.'.join(parts)}"


def shown_hash(mark: str, comment: str) -> str:
    """It leaves out all that a spreadsheet may change when it saves."""
    return digest(from_number(mark), re.findall(r"[A-Za-z]{4,}", comment))[:4]


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))


class StudentNames:
    """The code of each name that a student has had."""

    def __init__(self, codes: dict[str, str]) -> None:
        self.codes = {as_cell(name): code for name, code in codes.items()} | codes

    def code(self, typed: str) -> str:
        """The student of exactly this name, or ""."""
        return self.codes.get(unicodedata.normalize("NFC", typed), "")

    def check(self, code: str, typed: str) -> None:
        """The name beside a key may be garbled, but must not be another student's."""
        # A spreadsheet may turn the student 007 into 7, who could be someone else.
        if not typed or from_number(typed) is not None or self.code(typed) == code:
            return
        shared = {name: len(_words(typed) & _words(name)) for name in self.codes}
        likest = max(shared, key=lambda name: (shared[name], self.codes[name] == code))
        other = typed if self.code(typed) else likest
        if code in self.codes.values() and self.code(other) != code:
            raise ValueError(
                f"the key is not that of {other!r}: were some columns sorted alone? "
                "In a row that you copied, empty the key"
            )
