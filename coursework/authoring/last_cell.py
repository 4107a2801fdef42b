"""The last cell of a student's copy. It runs on their computer, with Python alone."""


def before_you_hand_in(set_name: str, answers: str, names: "dict[str, object]") -> None:
    import contextlib
    import importlib
    import io
    import json
    import os
    import re

    # The notebook may have given these names other meanings.
    from builtins import any, bool, dict, list, print, str, tuple  # noqa: UP029
    from pathlib import Path
    from typing import Any
    from urllib.parse import unquote

    def saved() -> tuple[str, Any]:
        with contextlib.suppress(Exception):
            colab = importlib.import_module("google.colab._message")
            return "this notebook", colab.blocking_request("get_ipynb")["ipynb"]
        # VS Code and Jupyter name the file. Failing that, it is the one saved last.
        named = names.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
        here = sorted(Path().glob("*.ipynb"), key=os.path.getmtime, reverse=True)
        for path in [Path(str(named)), Path(Path(str(named)).name), *here]:
            with contextlib.suppress(OSError, ValueError):
                if f"hand_in({set_name!r}" in (text := path.read_text("utf-8")):
                    return path.name, json.loads(text)
        return "", None

    def failure(check: str) -> str:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(check, dict(names))
        except Exception as error:
            return f"{type(error).__name__}. {error}".strip()
        return ""

    def lost_pictures(cell: Any, source: str) -> list[str]:
        if cell["cell_type"] == "code":
            opened = r"(?:Image|imread|open)\([^)]*?([^'\"]+\.(?i:jpe?g|png))"
            return re.findall(opened, re.sub(r"(?m)^ *#.*", "", source))
        kinds = ("image/png", "image/jpeg", "image/gif", "image/webp")
        text = unquote(re.sub(r"`[^`]*`", "", source))
        for name, bundle in cell.get("attachments", {}).items():
            if any(kind in bundle for kind in kinds):
                text = text.replace(f"attachment:{name}", "data:image/png")
        linked = r"(?:!\[[^\]]*\]\(<?|<img\b[^>]*?src=[\"']?)([^)\"'>]+)"
        links = re.findall(linked, text)
        for label in re.findall(r"!\[[^\]]*\]\[([^\]]+)\]", text):
            links += re.findall(rf"(?m)^ *\[{re.escape(label)}\]: *<?([^>\n]+)", text)
        stored = tuple(f"data:{kind}" for kind in kinds)
        return [link[:60] for link in links if not link.startswith(stored)]

    file_name, notebook = saved()
    if not notebook:
        print("Save this notebook in the folder where it runs, and try again.")
        return
    problems, seen = [], []
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        header = re.match(r"\s*(?:# |\*\*)(Answer|Check): ([\w-]+)\**", source)
        kind, name = header.groups() if header else ("", "")
        name = name or cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        seen += [name, cell.get("id")]
        rest = source[header.end() if header else 0 :].strip()
        if kind == "Check" and (reason := failure(source)):
            problems.append(f"The check {name} fails: {reason}")
        unfilled = re.search(r"(?m)^ *raise NotImplementedError\(\)", rest)
        if name and (unfilled or re.fullmatch(r"(YOUR \w+ HERE)?", rest)):
            problems.append(
                f"The answer {name} is blank{', or partly so' * bool(unfilled)}."
            )
        for picture in lost_pictures(cell, source):
            problems.append(f"The picture {picture} would not travel: paste it in.")
    problems += [
        f"The cell for {a} is missing." for a in answers.split() if a not in seen
    ]
    print(f"In {file_name}, as last saved:")
    print("\n".join(problems) or "Every check passes, and nothing is missing.")
