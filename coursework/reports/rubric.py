"""A written question as a marker needs it: its text, model answer and rubric."""

import re
import textwrap
from dataclasses import dataclass

from coursework.authoring import markers
from coursework.problem_set import ProblemSet, name_of, role
from coursework.reports import prose

# "- 2 (topic): text", with all that is indented under it.
LINE = re.compile(
    r"(?m)^[-*] +([-+−]?\d+(?:\.\d+)?) *(?:\((.*?)\))?: +(\S.*(?:\n(?!\S).*)*)\n?"
)
# Advice starts at a blank line or a list item, or with "Give 1 if …".
ADVICE = re.compile(r"\n[^\S\n]*(?:[-*+]\s|\n|(?=1[.)]\s))|\s+(?=Give\s+\d)")
TICK = re.compile(r"\[(-?\d+(?:\.\d+)?) of (-?\d+(?:\.\d+)?)\] ")


@dataclass(frozen=True)
class Line:
    points: float
    text: str  # the student sees this if the line is ticked
    advice: str = ""  # and never this
    topic: str = ""  # and this if it is not: what the marks are for, with no solution


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    text: str
    model: str
    macros: tuple[prose.Formula, ...]
    lines: list[Line]
    advice: str  # what the mark scheme holds besides its lines

    def points_given(self, ticks: str, mark: float) -> list[tuple[float, Line]]:
        """What each line was given; nothing, if the ticks do not tell."""
        given = {line.text: points for points, line in ticked(ticks)}
        if given.keys() - {line.text for line in self.lines} or (mark and not given):
            return []
        return [(given.get(line.text, 0), line) for line in self.lines]

    def reasons(self, ticks: str, mark: float) -> dict[str, list[str]]:
        """For the student, under headings: what earned marks, and what lost them."""
        lines, steps = ticked(ticks), self.points_given(ticks, mark)
        counted = min(max(sum(given for given, _ in lines), 0), self.points)
        if lines and (rest := round(mark - counted, 4)):
            lines.append((rest, Line(rest, "the marker's own judgement.")))
        found = {"": [f"{signed(n, line.points)}: {line.text}" for n, line in lines]}
        if mark < self.points:
            found["Missing or incomplete:"] = [
                f"{line.topic or f'step {step} of {len(steps)} in the mark scheme'} "
                f"({line.points - given:g} lost)"
                for step, (given, line) in enumerate(steps, 1)
                if 0 < line.points > given
            ]
            topics = [f"{s.topic} ({s.points:g})" for s in self.lines if s.topic]
            found["The marks were for:"] = [] if steps else topics
        return found


def signed(given: float, most: float) -> str:
    """Such as "+2", "−1" and "+1 of 2", in bold."""
    return f"**{given:+g}{f' of {most:g}' * (given != most)}**".replace("-", "−")


def parse(scheme: list[str]) -> tuple[list[Line], str]:
    """A mark scheme's lines, and its other text."""
    source, lines, seen = textwrap.dedent("\n".join(scheme)), [], []
    for points, topic, body in LINE.findall(source):
        text, *advice = (" ".join(part.split()) for part in ADVICE.split(body))
        seen.append(text)
        text += f" ({seen.count(text)})" * (text in seen[:-1])  # a tick goes by words
        worth = float(points.replace("−", "-"))
        lines.append(Line(worth, text, "\n\n".join(filter(None, advice)), topic))
    return lines, LINE.sub("", source).strip()


def ticked(cell: str) -> list[tuple[float, Line]]:
    """The points given, and the line, for each ``[1 of 2] text`` in a sheet's cell.

    The sheet holds the words, so that a later change to the rubric moves no tick.
    """
    parts = TICK.split(cell)[1:]
    return [
        (float(given), Line(float(most), text.strip()))
        for given, most, text in zip(parts[::3], parts[1::3], parts[2::3])
    ]


def questions(problem_set: ProblemSet) -> list[Question]:
    found, heading, text = [], "", ""
    macros = prose.definitions(cell.source for cell in problem_set.notebook.cells)
    for cell in problem_set.notebook.cells:
        if role(cell) == "text":
            heading = [heading, *re.findall(r"(?m)^#{2,} .*", cell.source)][-1]
            text += cell.source + "\n\n"
        elif role(cell) == "written":
            regions = markers.split(cell.source, "written")
            model = "\n".join(regions.get(markers.SOLUTION, regions[""]))
            scheme = regions.get(markers.RUBRIC, [])
            if cell.cell_type == "code":
                model = f"````\n{model}\n````"
                scheme = [re.sub(r"^\s*#+ ?", "", row) for row in scheme]
            text = text if heading in text else f"{heading}\n\n{text}"
            points = problem_set.points()[name := name_of(cell)]
            found.append(Question(name, points, text, model, macros, *parse(scheme)))
        if role(cell) in ("test", "written"):
            text = ""
    return found
