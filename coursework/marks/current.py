"""Which edits count. The result does not depend on the order in which they came."""

import re
from collections.abc import Callable

from coursework.marks.log import PAGE, Edit, Log

# A displayed formula counts as one line, so that it never loses a delimiter.
LINE = re.compile(r"((?:\$\$.*?\$\$|[^\n])*+)\n", re.DOTALL)


def _standing(edits: list[Edit], time: Callable[[Edit], str]) -> list[Edit]:
    """An edit replaces those that it names, and its author's earlier ones in a page.

    A marker cannot replace an edit of the instructor's.
    """
    edits = sorted(filter(time, edits), key=lambda edit: (time(edit), edit.id))
    last = {(e.answer, e.marker): time(e) for e in edits if e.source == PAGE}
    named = {(e.answer, old, bool(e.marker)) for e in edits for old in e.replaces}
    return [
        edit
        for edit in edits
        if edit.source != PAGE or time(edit) == last[edit.answer, edit.marker]
        if (edit.answer, edit.id, False) not in named
        if not (edit.marker and (edit.answer, edit.id, True) in named)
    ]


class Mark:
    """What the log says of one answer. Its mark and its comment are decided apart."""

    def __init__(self, log: Log, student: str, question: str, answer: str) -> None:
        edits = log.edits_of[student, question]
        marks = _standing(edits, lambda edit: edit.marked)
        comments = _standing(edits, lambda edit: edit.commented)
        self.answer = answer
        self.marks = [edit for edit in marks if edit.answer == answer]
        self.comments = [edit for edit in comments if edit.answer == answer]
        self.standing = list(dict.fromkeys(e.id for e in self.marks + self.comments))

        # The instructor's latest mark decides, or else every marker's.
        given = [edit for edit in self.marks if edit.mark is not None]
        own = [edit for edit in given if not edit.marker]
        self.deciding = [e for e in own if e.marked == own[-1].marked] or given
        values = {edit.mark for edit in self.deciding}
        self.conflict = len(values) > 1
        self.value = values.pop() if len(values) == 1 else None
        ticks = [e.ticked for e in self.marks if e.ticked and e.mark == self.value]
        self.ticked = ticks[-1] if ticks else ""
        # If this answer has no mark, the latest that another version of it has.
        others = [edit.mark for edit in marks if edit.mark is not None]
        self.earlier = others[-1] if others and not self.marks else None

    @property
    def given_by(self) -> str:
        return ", ".join({f"{e.author} gave {e.mark:g}": e for e in self.deciding})

    @property
    def comment(self) -> str:
        """Every comment that stands, without the lines that an earlier one has."""
        lines: list[str] = []
        for edit in self.comments:
            text = "".join(f"{line}\n" for line in edit.comment.splitlines())
            lines += [line for line in LINE.findall(text) if line not in lines]
        return "\n".join(lines)
