"""The command line. A command's imports wait until it runs, so that --help is quick."""

import argparse
import io
import signal
import sys
from pathlib import Path
from typing import Any

from coursework.limits import Limits
from coursework.options import Names, Options

HELP = {
    "set": "a name such as ps1, or a notebook's path",
    "files": "what was handed in: a folder, a zip or one notebook",
    "--names": "whose rules the files' names follow (default: tell from the names)",
    "--isolate": "cut each notebook off from your files and network (default: on)",
    "--sandbox": "how to isolate (default: bubblewrap where it works, or else wasm)",
    "--remove": "take a student out of the class; their marks stay in the log",
    "--replace": "export a score over the course system's grade; or 'all'",
    "--markers": "share out the written answers (default: as on the last run)",
    "--gradebook": "Moodle's worksheet or Canvas's export, to fill in",
    "--column": "the assignment in Canvas's export (default: the set's name)",
    "--jobs": "notebooks at once (default: one a core)",
    "--cell-seconds": "time for one cell (default: %(default)s)",
    "--notebook-seconds": "time for one notebook (default: %(default)s)",
    "--memory-mb": "memory for one notebook (default: %(default)s)",
    "chapters": "numbers or ranges, such as 1-4",
    "--variants": "of each numerical question, or of the paper (default: 5)",
    "--seed": "yours alone: the same seed gives the same files",
    "--out": "where to write",
}


def parser() -> argparse.ArgumentParser:
    def add(command: argparse.ArgumentParser, name: str, **settings: Any) -> None:
        command.add_argument(name, help=HELP.get(name), **settings)

    top = argparse.ArgumentParser("python -m coursework")
    commands = top.add_subparsers(dest="command", required=True)
    release = commands.add_parser("release", help="write the student's copy of a set")
    grade = commands.add_parser("grade", help="write marks, marking pages and feedback")
    quiz = commands.add_parser("quiz", help="export the chapters' questions")
    for command in (release, grade, quiz):
        add(command, "--out", type=Path, required=True, metavar="DIR")
    add(release, "set")

    add(grade, "set")
    add(grade, "files", type=Path)
    add(grade, "--names", type=Names, choices=Names)
    add(grade, "--isolate", action=argparse.BooleanOptionalAction, default=True)
    add(grade, "--sandbox", choices=["bubblewrap", "wasm"])
    add(grade, "--remove", action="append", default=[], metavar="STUDENT")
    add(grade, "--replace", action="append", default=[], metavar="STUDENT")
    add(grade, "--markers", type=comma_list, metavar="A,B,C")
    add(grade, "--gradebook", type=Path, metavar="EXPORT.csv")
    add(grade, "--column", metavar="NAME")
    add(grade, "--jobs", type=int, metavar="N")
    for name, most in vars(Limits()).items():
        add(grade, "--" + name.replace("_", "-"), type=float, default=most, metavar="N")

    add(quiz, "chapters", nargs="+", metavar="CHAPTER")
    add(quiz, "--format", required=True, choices=["moodle", "qti", "paper"])
    add(quiz, "--variants", type=int, default=5, metavar="N")
    add(quiz, "--seed", required=True, metavar="S")
    return top


def comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def run(args: argparse.Namespace) -> str:
    from coursework.problem_set import load

    if args.command == "quiz":
        from coursework.authoring.quiz import export

        paths = export(args.chapters, args.format, args.variants, args.seed, args.out)
        return "\n".join(f"Wrote {path}" for path in paths)
    if args.command == "release":
        from coursework.authoring.checks import check
        from coursework.authoring.release import release

        total = check(problem_set := load(args.set))
        return f"Wrote {release(problem_set, args.out)}\n{total}"
    from coursework.grade import grade

    args.limits = Limits(args.cell_seconds, args.notebook_seconds, args.memory_mb)
    options = Options(**{name: vars(args)[name] for name in Options.__annotations__})
    return grade(load(args.set), args.files, options)


def main(argv: list[str] | None = None) -> int:
    try:
        print(run(parser().parse_args(argv)))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to carry on.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A closed terminal is an interrupt too, except under nohup.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # names come in any script
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(main())
