"""Time every slider position as Jupyter draws it: `python -m benchmarks.sliders`."""

import contextlib
import io
import itertools
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from book.tools import contents
from book.tools.source import notebooks
from radlib import explore

LIMIT = 0.5  # seconds


def moves(path: Path) -> list[tuple[float, str]]:
    """For each position of each figure: seconds from the move to its finished HTML."""
    found = []

    def timed(figure: explore.SliderFigure) -> None:
        # Running the cell draws this position, so that is no move.
        figure.html(figure.start)
        places = [range(len(values)) for values in figure.values.values()]
        for at in itertools.product(*places) if places else []:
            start = time.perf_counter()
            figure.html(at)
            values = tuple(v[i] for v, i in zip(figure.values.values(), at))
            name = f"{figure.draw.__name__}{values}"
            found.append((time.perf_counter() - start, name))

    namespace = {"__name__": "__main__"}
    with (
        patch.object(explore, "show", timed),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for cell in notebooks.code_cells(notebooks.read(path)):
            exec(cell.source, namespace)
    return found


def main() -> None:
    every = []
    for path in contents.notebooks():
        found = moves(path)
        every += [seconds for seconds, _ in found]
        print("{:18} slowest {:.2f} s, at {}".format(path.stem, *max(found)))
    print(f"{len(every)} positions: median {np.median(every):.2f} s")
    if max(every) >= LIMIT:
        raise SystemExit(f"{sum(s >= LIMIT for s in every)} take {LIMIT} s or more")


if __name__ == "__main__":
    main()
