"""Runs in the page's Python, for test_live_plots.py. It prints its results as JSON."""

import json

from inpage import integers

integers.install()

from inpage import plots  # noqa: E402

plots.start()

import plot_gallery  # noqa: E402

from radlib import words  # noqa: E402


def attempt(code):
    plots.restyle()
    try:
        exec(code, dict(vars(plot_gallery)))
        return [plots.svg(figure, crop=True) for figure in plots.figures()]
    except Exception as error:
        plots.figures()
        return f"{type(error).__name__}: {error}"


results = {}
for draw in plot_gallery.PICTURES:
    draw()
    (results[draw.__name__],) = map(plots.svg, plots.figures())
with open("attempts.json") as file:
    results |= {code: attempt(code) for code in json.load(file)}

words.use({"draws": "回数", "mean $x$": "平均 $x$"}, "Noto Sans CJK JP")
figure, ax = plot_gallery.plt.subplots()
ax.set(title="draws", ylabel="mean $x$")
words.FigureTranslator().figure(figure)
results["edition"] = plots.svg(figure)
print(json.dumps(results))
