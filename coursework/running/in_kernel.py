"""What runs inside each student's kernel. It imports nothing of ours."""

import builtins
import os
import re
import sys
import traceback
from typing import Any

DELIBERATE = (AssertionError, NotImplementedError, SystemExit, KeyboardInterrupt)
NUMBER = re.compile(r"(?<![\w.])\d[\d.]*(e[-+]?\d+)?")


def _stop_floods(shell: Any, characters: int) -> None:
    streams = sys.stdout, sys.stderr

    def limit(stream: Any) -> None:
        printed = 0

        def write(text: str) -> int:
            nonlocal printed
            if printed <= characters:
                type(stream).write(stream, text[: characters + 1])
            printed += len(text)
            return len(text)

        stream.write = write

    def before_cell(_: object) -> None:
        # For each cell IPython puts in a ``write`` of its own, which keeps all text.
        for stream in streams:
            limit(stream)

    shell.events.register("pre_run_cell", before_cell)


def _run_on(shell: Any) -> None:
    """Code that was written elsewhere may fail here, above the answer that counts."""
    run_statement, enable_matplotlib = shell.run_code, shell.enable_matplotlib

    async def run_code(code: Any, result: Any = None, **options: Any) -> bool:
        failed: bool = await run_statement(code, result, **options)
        if not failed or not result or type(result.error_in_exec) in DELIBERATE:
            return failed
        # The cell has failed, but only a check stops: definitions may follow.
        return bool(result.info.raw_cell.startswith("# Check:"))

    shell.run_code = run_code
    shell.ask_exit = lambda: None
    shell.enable_matplotlib = lambda gui=None: enable_matplotlib("inline")


class Examiner:
    """The grader calls these methods through ``shell.examiner``."""

    def __init__(self, shell: Any, characters: int, file_bytes: int) -> None:
        self.shell, self.folder = shell, os.getcwd()
        self.given: dict[str, Any] = {}
        self.displaced: dict[str, Any] = {}
        shell.examiner = self
        _stop_floods(shell, characters)
        _run_on(shell)
        if sys.platform != "win32":
            import resource

            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def _theirs(self, names: list[str]) -> dict[str, Any]:
        return {k: v for k, v in self.shell.user_ns.items() if k in names}

    def keep(self, names: list[str]) -> None:
        """Remember what a given cell has just made, before a name is reused."""
        self.given |= self._theirs(names)

    def _namespace(self, functions: str) -> dict[str, Any]:
        """A copy of the notebook's names, with Python's and the set's as they were."""
        names = {k: v for k, v in self.shell.user_ns.items() if k not in vars(builtins)}
        names |= self.given
        exec(functions, names)  # made afresh, they look up their own names here too
        return names

    def put_back(self, functions: str, answers: list[str]) -> None:
        """Undo any reuse of the set's names or Python's, and reply with those names."""
        theirs, ours = self.shell.user_ns, dict(self.given)
        exec(functions, ours)
        ours |= self.given
        for name in vars(builtins).keys() & theirs.keys() - ours.keys():
            if not callable(theirs[name]):
                ours[name] = getattr(builtins, name)
        names = [name for name in ours if name[0] != "_" and name not in answers]
        reused = [name for name in names if theirs.get(name) is not ours[name]]
        self.displaced |= self._theirs(reused)
        theirs.update({name: ours[name] for name in reused})
        self._reply(reused=reused)

    def give_back(self) -> None:
        """Undo ``put_back``, since another answer may need the student's meaning."""
        self.shell.user_ns.update(self.displaced)
        self.displaced = {}

    def _reply(self, **parts: object) -> None:
        self.shell.payload_manager.write_payload({"source": "examiner", **parts})

    def lend(self, functions: str, models: list[str], names: list[str]) -> None:
        """Put the model's answers in place of the student's, for these names."""
        namespace = self._namespace(functions)
        for source in models:
            exec(self.shell.transform_cell(source), namespace)
        self.shell.user_ns.update({k: namespace[k] for k in names if k in namespace})

    def _own_exception(self, error: BaseException, frames: list[Any]) -> str:
        """The student's exception and line, without the numbers of the hidden case."""
        lines = [
            frame.line
            for frame in frames
            if self.shell.compile.format_code_name(frame.filename)
            or frame.filename.startswith(self.folder)
        ]
        # With no line of theirs, it is theirs only if a name or a type was wrong.
        if not lines and not isinstance(error, NameError | TypeError):
            return ""
        line, message = "".join(lines[-1:]), str(error).partition("\n")[0]
        if message not in line:
            message = NUMBER.sub("…", message)
        return f"{type(error).__name__}: {message:.200}\n{line:.200}".strip(": \n")

    def check(self, functions: str, asked: list[str], tests: str) -> None:
        """Run hidden tests, and reply with the line that failed: 0 if none did."""
        line, raised = 0, ""
        try:
            namespace = self._namespace(functions)
            namespace |= self._theirs(asked)
            exec(compile(tests, "<hidden>", "exec"), namespace)
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((f.lineno or 1 for f in frames if f.filename == "<hidden>"), 1)
            raised = self._own_exception(error, frames)
        self._reply(line=line, raised=raised)
