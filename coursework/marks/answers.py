"""Find what a student gave in answer to a question."""

import re

from coursework.files import digest
from coursework.intake.parse import HEADER, bare
from coursework.running.batch import Work
from coursework.running.result import Cell

# Jupyter attaches a pasted image to its cell; Colab writes it into the text.
PASTED = re.compile(
    r"!\[[^\]\n]{0,300}\]"
    r"\((?:attachment:(?:[^()\n]|\(\w*\)){1,300}|(data:image/[^()\s]+))\)"
    r"|<img\b[^<>]{0,300}?src=[\"'](?:attachment:|(data:image/[^\"']+))[^<>]*>"
)
# A new cell is a code cell, so some students write in quotes or in comments.
PROSE = re.compile(r"\s*r?(\"{3}|'{3})|(\s*+#.*+)*+\s*\Z")
LABEL_LENGTH = 60  # a cell with no more is a name or a heading, and not an answer


def content(cell: Cell) -> tuple[str, list[str]]:
    """A cell's text, less the line that names it, and the images pasted into it."""
    first, _, rest = cell.source.partition("\n")
    text = rest if HEADER.fullmatch(first.rstrip("* ")) else cell.source
    if cell.code:
        return text, []
    inline = [a or b for a, b in PASTED.findall(text) if a or b]
    # An attachment that did not travel stays in the text, where the marker sees it.
    text = PASTED.sub(lambda m: "" if cell.images or m[1] or m[2] else m[0], text)
    return text.strip("\n"), cell.images + inline


def _span(cells: list[Cell], question: str) -> range:
    """From the question before to the last cell added beneath this one."""
    here = [i for i, cell in enumerate(cells) if cell.name == question]
    start, stop = (here[0], here[-1] + 1) if here else (0, 0)
    while start and cells[start - 1].role not in ("test", "written"):
        start -= 1
    while 0 < stop < len(cells) and cells[stop].role in ("own", "repeated"):
        stop += 1
    return range(start, stop)


def _is_work(cell: Cell) -> bool:
    theirs = cell.role in ("answer", "written", "own") and not cell.blank
    return theirs and bool(cell.source.strip() or cell.images)


def texts(cells: list[Cell]) -> list[object]:
    """What the student put in these cells, without outputs or old copies of checks."""
    theirs = [c for c in cells if c.role != "own" or not HEADER.match(c.source)]
    return [[bare(cell.source), cell.images] for cell in theirs]


class Answer:
    """The cells that may answer one question."""

    def __init__(self, work: Work, question: str) -> None:
        cells, handed_in = work.result.cells, work.submission
        self.unfilled = all(cell.blank for cell in cells if cell.name == question)
        length = sum(len(cell.source) for cell in cells if cell.name == question)
        self.short = self.unfilled or length <= 200  # it may only point to another
        # The answer, with the plots and the added cells around it.
        self.own = [cells[i] for i in _span(cells, question) if _is_work(cells[i])]
        # Text and photos that stand under no written question.
        claimed = {
            i for c in cells if c.role == "written" for i in _span(cells, c.name)
        }
        self.elsewhere = [
            cell
            for i, cell in enumerate(cells)
            if i not in claimed and cell.role == "own"
            if not cell.code or PROSE.match(cell.source)
            if cell.images or len(cell.source) > LABEL_LENGTH
        ]
        # Two answers may be typed in one cell, or shown in one photo.
        rest = [cell for cell in cells if _is_work(cell) and cell not in self.own]
        self.others = [c for c in rest if c.role == "written" or content(c)[1]]
        # In doubt, as when a second notebook came, an answer is not blank.
        found = self.own + self.elsewhere + self.others
        self.blank = not (found or handed_in.beside or handed_in.notes)
        self.question, self.attachments = question, handed_in.attachments

    @property
    def hash(self) -> str:
        """Of what a marker reads as the answer."""
        read = self.own + self.elsewhere + self.others * self.unfilled
        beside = sorted(upload.hash for upload in self.attachments)
        return digest(self.question, texts(read), beside)
