"""Run a set's tests and model answers, apart from the notebook that they judge."""

import builtins
import os
import sys
from contextlib import suppress
from typing import Any

from .link import Link, Remote
from .notebook import BIND, LOOK_UP, Notebook
from .plain import NotPlainData

GUARDED = ("os.", "shutil.", "socket.", "subprocess.")
HARMLESS = ("os.listdir", "os.scandir", "os.putenv", "os.add_dll_directory")


class Examiner(Notebook):
    """The notebook can call only the functions that a test passes or that are lent."""

    prefix = "<check "

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        link.offered, link.exact = {}, True
        self.asked: list[str] = []
        self.settled: set[int] = set()  # the given cells that need not run again

        class WithAnswers(dict[str, Any]):
            """An answer is fetched from the notebook each time that it is used."""

            def __getitem__(_, name: str) -> Any:
                if name in self.asked:
                    return Remote(link, LOOK_UP)(name)
                return vars(builtins)[name]

        self.names["__builtins__"] = WithAnswers(vars(builtins))

    def confine(self) -> None:
        """A lent function that takes a path must not open the instructor's files."""
        own = os.path.dirname(os.getcwd())
        allowed = tuple(os.path.realpath(p) + os.sep for p in [own, *sys.path] if p)

        def check(event: str, args: tuple[Any, ...]) -> None:
            if event == "open" and not isinstance(args[0], int):
                if not os.path.realpath(os.fsdecode(args[0])).startswith(allowed):
                    raise PermissionError(f"a set cannot open {args[0]}")
            elif event.startswith(GUARDED) and event not in HARMLESS:
                raise PermissionError(f"a set cannot call {event}")

        sys.addaudithook(check)

    def prepare(self, given: list[str], asked: list[str]) -> None:
        """Run the given cells. One that failed, or that uses an answer, runs again."""
        self.asked, calls = asked, self.link.calls
        for index, source in enumerate(given):
            if index not in self.settled and self.run(source):
                self.settled |= {index} if self.link.calls == calls else set()
            for name in asked:
                self.names.pop(name, None)

    def lend(self, models: list[str], names: list[str]) -> None:
        """Let the notebook call the model's answers in place of its own."""
        made = self.names.copy()
        for source in models:
            with suppress(Exception):
                exec(source, made)
        for name in made.keys() & names:
            with suppress(NotPlainData):
                Remote(self.link, BIND)({name: made[name]})
