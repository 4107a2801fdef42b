"""Work that is worth a second look for copying. docs/marking.md gives the method."""

import builtins
import keyword
import re
from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.sparse.csgraph import connected_components

from coursework.authoring import markers
from coursework.marks.answers import content
from coursework.problem_set import ProblemSet, name_of, role
from coursework.running.result import Cell

# The fewest tokens that are compared, and the share of them that must be in common.
PROSE, ONE_CELL, NOTEBOOK = (40, 0.75), (150, 0.95), (300, 0.92)
MOST_CHARACTERS = 20_000  # of one cell
ALL_CODE, MODEL = "all the code", ""
KEPT = {*keyword.kwlist, *vars(builtins)}
CODE = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|\.?[^\W\d]\w*|\d[\d.]*|\S""")
FORMULA = re.compile(r"(?s)\$\$.*?\$\$|\$[^$]*\$|\\begin\{.*?\\end\{\w+\*?\}")


def _tokens(source: str, code: bool) -> list[str]:
    if not code:  # honest proofs share their formulas, so each counts as one word
        text = FORMULA.sub(lambda m: " {} ".format(re.sub(r"\W", "", m[0])), source)
        return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold())
    found = [t.replace("'", '"') for t in CODE.findall(source) if t[0] != "#"]
    return ["name" if t.isidentifier() and t not in KEPT else t for t in found]


def _pieces(cells: list[Cell], given: set[str]) -> dict[str, list[str]]:
    """The tokens of each answer, less the lines that everybody was given."""
    found: dict[str, list[str]] = defaultdict(list)
    for cell in cells:
        if cell.role in ("answer", "written") and not cell.blank:
            lines = content(cell)[0][:MOST_CHARACTERS].split("\n")
            text = "\n".join(line for line in lines if line.strip() not in given)
            found[cell.name] += (tokens := _tokens(text, cell.code))
            found[ALL_CODE] += tokens if cell.code else []
    return found


def _model(problem_set: ProblemSet) -> tuple[list[Cell], set[str]]:
    """The set's solutions, and the lines that it gives to students."""
    model, given = [], set()
    for cell in problem_set.notebook.cells:
        regions = markers.split(cell.source, role(cell))
        if role(cell) in ("answer", "written"):
            text = "\n".join(regions.get(markers.SOLUTION) or regions.pop(""))
            code = cell.cell_type == "code"
            model.append(Cell(role(cell), name_of(cell), code, text))
        given |= {line.strip() for line in regions.get("", [])}
    return model, given


def groups(
    problem_set: ProblemSet, notebooks: dict[str, list[Cell]]
) -> dict[tuple[tuple[str, ...], str], list[str]]:
    """For each group of students and what they have in common, the places."""
    found: dict[tuple[tuple[str, ...], str], list[str]] = defaultdict(list)
    for name, cells in notebooks.items():
        lines = (line for c in cells for line in c.source.split("\n") if len(line) < 80)
        if any(map(markers.MARKER.fullmatch, lines)):
            found[(name,), "holds the markers of the instructor's copy"] = []
    model, given = _model(problem_set)
    texts = {who: _pieces(c, given) for who, c in ({MODEL: model} | notebooks).items()}
    bars = {ALL_CODE: NOTEBOOK} | {c.name: ONE_CELL if c.code else PROSE for c in model}
    for place, (length, share) in bars.items():
        names = [MODEL, *(who for who in notebooks if len(texts[who][place]) >= length)]
        own = [texts[who][place] for who in names]
        alike = process.cdist(own, own, scorer=Indel.normalized_similarity) >= share
        # Those who are like the model are one group, and are not also pairs.
        alike[1:] &= ~alike[0, 1:, None] & ~alike[0]
        count, labels = connected_components(alike, directed=False)
        for label in range(count):
            group = [who for who, its in zip(names, labels) if its == label]
            what = "close to the model answer" if MODEL in group else "nearly identical"
            if len(group) > 1:
                found[tuple(filter(None, group)), what].append(place)
    return dict(sorted(found.items(), key=lambda item: item[0][1]))
