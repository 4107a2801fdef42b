"""Runs in the kernel of the site's run, and draws a figure at every slider position."""

import itertools
from typing import Any

from IPython.display import display

from radlib import explore
from radlib.plots import _book_style

#: The type of the output that holds every frame.
FRAMES = "application/vnd.radlib.frames+json"


def show(figure: explore.SliderFigure) -> None:
    """Take the place of `explore.show`, and send out all the frames."""
    from matplotlib.text import Text

    text_sizes: set[float] = set()

    def frame(drawn: Any) -> str:
        encoded, _, _ = explore.as_webp(drawn)
        texts = [t for t in drawn.findobj(Text) if t.get_visible() and t.get_text()]
        text_sizes.update(float(text.get_fontsize()) for text in texts)
        return encoded

    positions = itertools.product(*(range(len(v)) for v in figure.values.values()))
    with _book_style():
        frames = [figure.render(at, frame) for at in positions]
    data = {
        "sliders": figure.sliders,
        "start": figure.start,
        "frames": frames,
        "alt": figure.alt,
        "caption": figure.caption,
        "words": figure.translator.source_strings,
        "text_sizes": sorted(text_sizes),  # in points; a deck enlarges the smallest
    }
    display({"text/plain": repr(figure), FRAMES: data}, raw=True)
