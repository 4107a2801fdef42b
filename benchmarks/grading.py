"""Time grading: ``python -m benchmarks.grading [COUNT] [--against 2dac83e]``.

Every submission of ps1 is a different file, so that each one is really run. Most are
right; the others leave a question blank or make a common mistake in it. The class
is graded in each sandbox, and then by any earlier commit that is named. Commit 2dac83e
needs ``pip install mini-racer``.
"""

import argparse
import base64
import csv
import io
import random
import re
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from pathlib import Path

import nbformat

from coursework.authoring import markers
from coursework.authoring.release import header
from coursework.problem_set import ProblemSet, load, name_of, role
from coursework.running.batch import at_once

ROOT = Path(__file__).parents[1]
ANSWERS = ROOT / "tests" / "coursework" / "answers" / "ps1.toml"
# The first release's copy, which every version can grade.
RELEASED = ROOT / "tests" / "coursework" / "v1" / "released" / "ps1.ipynb"
# Answer cells on which no other answer depends, each with the question that it earns.
INDEPENDENT = {
    "q2_code": "q2_quota",
    "q3_code": "q3_shattering",
    "q4_code": "q4_rising",
}
SANDBOXES = ["bubblewrap", "wasm"]
SLOWEST = 1.0  # bubblewrap's time, as a multiple of the earlier commit's
SLOWEST_WASM = 4.0  # as a multiple of bubblewrap's
MEMORY_MB = 500  # the grader's own limit, which no notebook may meet


def submission(problem_set: ProblemSet, seed: int) -> tuple[str, dict[str, float]]:
    """A student's notebook as Jupyter would save it, and the marks that it deserves."""
    rng = random.Random(seed)
    wrong = tomllib.loads(ANSWERS.read_text("utf-8"))["wrong"]
    notebook, deserved = nbformat.read(RELEASED, 4), problem_set.points("test")
    cells = {cell.id: cell for cell in notebook.cells}
    for model in problem_set.notebook.cells:
        if role(model) not in ("answer", "written"):
            continue
        cell = cells[name_of(model)]
        lines = model.source.partition(f"=== BEGIN {markers.RUBRIC}")[0].split("\n")
        answer = "\n".join(line for line in lines if not markers.MARKER.fullmatch(line))
        question = INDEPENDENT.get(name_of(model))
        if question and rng.random() < 0.25:
            deserved[question] = 0
            mistakes = [e["code"] for e in wrong if e["question"] == question]
            answer = rng.choice([*mistakes, cell.source.removeprefix(header(model))])
        if role(model) == "written":  # no two students' formulas are typeset as one
            answer = re.sub(r"(\$\$?)([^$]+)\1", rf"\1\2+{seed}\1", answer)
        cell.source = header(model) + answer
        if name_of(model) == "q5_plot":  # a stored figure is most of a file's size
            figure = {"image/png": base64.b64encode(rng.randbytes(40_000)).decode()}
            cell.outputs = [nbformat.v4.new_output("display_data", figure)]
    scratch = f"complexity(np.random.default_rng({seed}).choice([-1, 1], (6, 4)))"
    notebook.cells.append(nbformat.v4.new_code_cell(scratch))
    return nbformat.writes(notebook), deserved


def write_class(path: Path, count: int) -> dict[str, dict[str, float]]:
    """Write a zip as Canvas would, and return the marks that each student deserves."""
    problem_set, deserved = load("ps1"), {}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, count + 1):
            student = f"student_{number}"
            text, deserved[student] = submission(problem_set, number)
            archive.writestr(f"{student}_{9000 + number}_ps1.ipynb", text)
    return deserved


def unpack(commit: str, folder: Path) -> Path:
    command = ["git", "archive", "--format=zip", commit, "coursework"]
    packed = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE)
    zipfile.ZipFile(io.BytesIO(packed.stdout)).extractall(folder)
    return folder


def check(out: Path, deserved: dict[str, dict[str, float]]) -> None:
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    for student, marks in deserved.items():
        if any(rows[student][q] != f"{mark:g}" for q, mark in marks.items()):
            sys.exit(f"Expected {marks}, but got {rows[student]}")
        if "out of memory" in rows[student]["status"]:
            sys.exit(f"{student} needed more than {MEMORY_MB} MB.")


def seconds(tree: Path, *arguments: str | Path) -> float:
    """How long the grade command of this tree takes."""
    command = [sys.executable, "-m", "coursework", "grade", "ps1", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(command, cwd=tree, check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=200, metavar="COUNT")
    parser.add_argument("--against", metavar="COMMIT", help="a commit to compare with")
    args = parser.parse_args()
    if args.count < 1:
        parser.error(f"COUNT must be at least 1, not {args.count}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        limit = f"--memory-mb={MEMORY_MB}"
        ways = {name: (ROOT, [f"--sandbox={name}", limit]) for name in SANDBOXES}
        if args.against:
            ways[args.against] = unpack(args.against, folder / "earlier"), []
        deserved = write_class(folder / "class.zip", args.count)
        print(f"{args.count} submissions of ps1 on {at_once(None)} cores.")
        first = {}
        for number, (way, (tree, options)) in enumerate(ways.items()):
            out, times = folder / f"graded-{number}", []
            for _ in range(2):
                times.append(
                    seconds(tree, folder / "class.zip", "--out", out, *options)
                )
                check(out, deserved)
            first[way] = times[0]
            print(
                f"{way}: {times[0]:.1f} s; again, with nothing new: {times[1]:.1f} s."
            )
    print(f"Every automatic mark is as expected, and no notebook met {MEMORY_MB} MB.")
    targets = [("wasm", "bubblewrap", SLOWEST_WASM)]
    targets += [("bubblewrap", args.against, SLOWEST)] * bool(args.against)
    for way, other, most in targets:
        ratio = first[way] / first[other]
        print(f"{way}: {ratio:.2f} times as long as {other}; the aim is {most:g}.")
    if any(first[way] > most * first[other] for way, other, most in targets):
        sys.exit("That is too slow.")


if __name__ == "__main__":
    main()
