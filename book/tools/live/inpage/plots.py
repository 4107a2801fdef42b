"""Turn matplotlib's figures into SVG that needs no other file."""

import io
import re
from typing import Any

from radlib import words
from radlib.plots import _STYLE

IMAGE_DPI = 200
SIZE = (4.8, 3.4)  # in inches: on a phone, the default's text would be too small
LANGUAGES = {"JP": "ja", "SC": "zh-CN"}  # by the end of the name of an edition's font
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_shown: list[Any] = []


def start() -> None:
    """Import matplotlib, and set the book's style. plots.zip must be unpacked."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    restyle()
    # Code that names another backend, or shows a figure, draws here all the same.
    vars(plt).update(show=_show, switch_backend=lambda name: None)
    manager: Any = plt.FigureManagerBase  # type: ignore[attr-defined]
    manager.show = lambda self: None  # `figures` finds the figure, since it stays open


def restyle() -> None:
    """Undo every change to `rcParams`, so that deleted code has no lasting effect."""
    import matplotlib.style

    matplotlib.style.use(["default", _STYLE, {"figure.figsize": SIZE}])


def svg(figure: Any, *, crop: bool = False) -> str:
    """With `crop`, the picture is as large as what is drawn, as in Jupyter."""
    import matplotlib

    file = io.StringIO()
    fixed: Any = {
        "savefig.bbox": "tight" if crop else "standard",
        "svg.fonttype": "path",
        "svg.hashsalt": "",  # the same figure gives the same text
        "svg.image_inline": True,
    }
    with matplotlib.rc_context(fixed):
        nothing = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(file, format="svg", dpi=IMAGE_DPI, metadata=nothing)
    text = file.getvalue()
    # A label such as "\beta", with no r before it, holds a control character.
    text = NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text[text.index("<svg") :])
    # The browser chooses between Japanese and Chinese forms of a character by this.
    language = LANGUAGES.get(words._font[-2:], "en")
    return text.replace("<svg", f'<svg xml:lang="{language}"', 1)


def figures() -> list[Any]:
    """Each figure that was shown or is open. They are closed and forgotten."""
    _show()
    found = list(dict.fromkeys(_shown))
    _shown.clear()
    return found


def _show(*_: object, **__: object) -> None:
    """As in Jupyter, what is drawn after `plt.show()` goes into a new figure."""
    import matplotlib.pyplot as plt

    for figure in map(plt.figure, plt.get_fignums()):
        if len(figure.get_children()) > 1:  # the first is its background
            _shown.append(figure)
    plt.close("all")
