"""Runs in the kernel of the site's run, and sends out what the page needs from it."""

import base64
from typing import Any

from IPython.display import display

from book.tools.live.inpage import arrays
from book.tools.running import frames
from book.tools.running.plotted import plotted
from radlib import explore

#: The type of its outputs, which recording.py takes out of the notebook again.
RECORD = "application/vnd.radlib.record+json"

#: The values that the page cannot have: the number of a statement, and a name.
_lost: set[tuple[int, str]] = set()


def start() -> None:
    """Draw each figure's frames, and record what it shows at the starting position."""

    def show_and_record(figure: explore.SliderFigure) -> None:
        frames.show(figure)
        _send("plotted", data=_encoded(figure.render(figure.start, plotted)))

    explore.show = show_and_record


def after(
    number: int,
    index: int,
    namespace: dict[str, Any],
    *,
    imports: bool,
    needs: list[tuple[int, str]],
    gives: list[str],
) -> None:
    """Store a statement's plain results, if the page cannot run the statement.

    It has a `number` in the chapter and an `index` in its cell. `imports` says whether
    it imports a library that the page lacks.
    """
    if imports or _lost.intersection(needs):
        values = {name: namespace[name] for name in gives if name in namespace}
        plain = {name: v for name, v in values.items() if arrays.is_plain(v)}
        _lost.update((number, name) for name in gives if name not in plain)
        if plain:
            _send("stored", index=index, names=list(plain), data=_encoded(plain))


def _encoded(value: Any) -> str:
    return base64.b64encode(arrays.pack(value)).decode()


def _send(kind: str, **record: Any) -> None:
    display({RECORD: {"kind": kind, **record}}, raw=True)
