"""The markers around solutions, hidden tests and rubrics, read strictly.

nbgrader passes over a marker that it does not recognise, and so publishes what the
marker was meant to hide. Here anything that resembles a marker must be one.
"""

import re
from difflib import get_close_matches
from functools import cache

SOLUTION, HIDDEN, RUBRIC = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
ALLOWED = {SOLUTION: ("answer", "written"), HIDDEN: ("test",), RUBRIC: ("written",)}
MARKER = re.compile(rf"[\s#=]*(BEGIN|END) ({'|'.join(ALLOWED)})[\s#=]*")
REGIONS = ("SOLUTION", "HIDDENTESTS", "MARKSCHEME", "RUBRIC", "HIDDEN", "TESTS")
LOOKALIKES = [edge + kind for edge in ("BEGIN", "START", "END") for kind in REGIONS]
SUSPECT = re.compile(
    r"\b(BEGIN|END)[\W_]*(SOLUTION|HIDDEN|MARK|RUBRIC)"
    r"|^\s*[#=]+\s*(BEGIN|START|END)\b"
    r"|(?i:^\s*[#=]{3}\s*(begin|start|end) \w+ (tests?|solutions?)[\s#=]*$)"
    r"|(?i:^\s*[#=]+\s*(solutions?|hidden tests?|mark(ing)? scheme|rubric)"
    r"( (begin|start|end)s?)?[\s#=:]*$)"
)
# "### Start here" is a heading, unless an "### end" follows it.
PAIR = re.compile(r"(?ims)^ *([#=]{3} *(?:begin|start)\b[^\n]*).*^ *[#=]{3} *end\b")


@cache
def _resembles_marker(line: str) -> bool:
    letters = re.sub(r"[^A-Z]", "", line.upper())
    marked = line.lstrip().startswith(("#", "=", "<!--")) or line.isupper()
    close = marked and get_close_matches(letters, LOOKALIKES, cutoff=0.88)
    return bool(close or SUSPECT.search(line))


def split(source: str, role: str) -> dict[str, list[str]]:
    """Sort a cell's lines by region; those outside every region go under ``""``."""
    others = [line for line in source.split("\n") if not MARKER.fullmatch(line)]
    if wrong := [*filter(_resembles_marker, others), *PAIR.findall("\n".join(others))]:
        raise ValueError(
            f"{wrong[0].strip()!r} looks like a mistyped marker; the markers are "
            f"BEGIN or END, then {', '.join(ALLOWED)}, on a line of their own"
        )
    regions: dict[str, list[str]] = {"": []}
    inside = ""
    for line in source.split("\n"):
        if not (marker := MARKER.fullmatch(line)):
            regions.setdefault(inside, []).append(line)
            continue
        edge, kind = marker.groups()
        if role not in ALLOWED[kind]:
            raise ValueError(f"{kind} does not belong in a cell of type {role}")
        if inside != ("" if edge == "BEGIN" else kind):
            missing = f"END {inside}" if inside else f"BEGIN {kind}"
            raise ValueError(f"{edge} {kind} has no {missing} before it")
        inside = kind if edge == "BEGIN" else ""
    if inside:
        raise ValueError(f"BEGIN {inside} has no END {inside}")
    return regions
