"""Questions as Jupyter widgets.

Texts are sent as Markdown, which JupyterLab, VS Code and Colab all typeset.
"""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets
from IPython.display import display

from radlib.ask.marking import Option, Variant
from radlib.words import tr


def _write(area: Any, text: str) -> None:
    data = {"text/markdown": text, "text/plain": text}
    output = {"output_type": "display_data", "data": data, "metadata": {}}
    area.outputs = (output,) if text else ()


def _verdict(right: bool, why: str) -> str:
    verdict = tr("Right.") if right else tr("Not quite.")
    return f"**{verdict}** {why}"


def _button(text: str, action: Callable[[], None]) -> Any:
    button = ipywidgets.Button(description=text, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button


def _show(name: str, text: str, controls: Sequence[Any]) -> tuple[Any, Any]:
    """Display a question, and return the areas for its text and for the reply.

    A viewer without widgets shows `text` or `name`.
    """
    prompt, reply = ipywidgets.Output(), ipywidgets.Output()
    _write(prompt, text)
    box = ipywidgets.VBox([prompt, ipywidgets.HBox(controls), reply])
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    plain = {"text/markdown": text, "text/plain": name}
    display({**plain, "application/vnd.jupyter.widget-view+json": view}, raw=True)
    return prompt, reply


def show_choice(name: str, text: str, options: dict[str, Option], guess: bool) -> None:
    verdict = tr("Choose an answer first.")

    def choose(letter: str) -> None:
        nonlocal verdict
        verdict = _verdict(options[letter].right, options[letter].why)
        guessed = tr("Your guess is {0}. Read on, or reveal it.", letter)
        _write(reply, guessed if guess else verdict)

    buttons = [_button(letter, partial(choose, letter)) for letter in options]
    if guess:
        buttons.append(_button(tr("Reveal"), lambda: _write(reply, verdict)))
    _, reply = _show(name, text, buttons)


def show_number(name: str, public: Sequence[Variant]) -> None:
    # The box sends its text when the reader presses Enter or leaves it.
    entry = ipywidgets.Text(
        description=tr("Your answer"), continuous_update=False, layout={"width": "16em"}
    )
    variants = itertools.cycle(public)
    variant = next(variants)

    def mark() -> None:
        try:
            _write(reply, _verdict(*variant.mark(entry.value)))
        except ValueError as error:
            _write(reply, str(error))

    def show_answer() -> None:
        _write(reply, f"**{variant.written(variant.answer)}.** {variant.why}")

    def next_variant() -> None:
        nonlocal variant
        variant, entry.value = next(variants), ""
        _write(prompt, variant.markdown)
        _write(reply, "")

    entry.observe(lambda _: mark(), "value")
    check = _button(tr("Check"), mark)
    show = _button(tr("Show the answer"), show_answer)
    other = _button(tr("Other numbers"), next_variant)
    prompt, reply = _show(name, variant.markdown, [entry, check, show, other])
