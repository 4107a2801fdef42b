"""The chapters' questions as a quiz for Moodle, for Canvas or on paper."""

import hashlib
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast
from xml.etree import ElementTree
from zipfile import ZipFile, ZipInfo

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from book.tools import questions
from coursework import files
from coursework.reports import pages
from radlib.ask import Choice, Number, Variant
from radlib.ask.questions import LETTERS, shuffled

MOST_VARIANTS = 40  # every numerical question has more than this


class Item(NamedTuple):
    """One question of the book: a choice, or the variants of a numerical question."""

    chapter: int
    title: str
    variants: Sequence[Choice | Variant]


def draw(chapters: list[str], count: int, seed: str) -> list[Item]:
    return [
        Item(n, title, q.private(count, seed) if isinstance(q, Number) else [q])
        for n, title, q in questions.for_quiz(",".join(chapters))
    ]


def plain(value: float) -> str:
    """Write a number with no exponent, and without the noise in its last bits."""
    return f"{Decimal(f'{round(value, 12) + 0.0:.14g}'):f}"


def moodle(items: list[Item]) -> bytes:
    text = pages.render("moodle.xml", items=items, book=questions, plain=plain)
    ElementTree.indent(root := ElementTree.fromstring(text))
    return bytes(ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True))


def _text2qti(title: str, shown: Choice | Variant) -> list[str]:
    """One question in text2qti's format, which has inline mathematics alone."""
    if isinstance(shown, Choice):
        entries = [("1.", shown.text)]
        for each in shown.options:
            entries += [("*a)" if each.right else "a)", each.text), ("...", each.why)]
    else:
        entries = [("1.", f"{shown.text} {shown.instruction}"), ("...", shown.why)]
        if slips := [f"If you gave {x}: {why}" for x, why in questions.mistakes(shown)]:
            entries.append(("-", "\n\n".join(slips)))
    lines = [f"Title: {title}"]
    for start, text in entries:
        text = re.sub(r"(?s)\$\$\s*(.*?)\s*\$\$", r"$\\displaystyle \1$", text)
        lines.append(f"{start:4}" + text.strip().replace("\n", "\n    "))
    return lines


def canvas(items: list[Item], heading: str) -> bytes:
    """A QTI 1.2 package, in which each student gets one of a question's variants."""
    lines = [f"Quiz title: {heading}", "Shuffle answers: true"]
    lines.append("Show correct answers: false")
    numerical = []
    for _, title, variants in items:
        if isinstance(variants[0], Choice):
            lines += _text2qti(title, variants[0])
            continue
        lines += ["GROUP", "pick: 1", "points per question: 1"]
        for shown in cast(list[Variant], variants):
            # Canvas rounds a typed answer to four places, so ask for no more.
            numerical.append(replace(shown, decimals=min(shown.decimals, 4)))
            lines += [*_text2qti(title, numerical[-1]), "= 1"]
        lines.append("END_GROUP")
    quiz = Quiz("\n".join(lines), config=Config())
    quiz.points_possible = len(items)  # text2qti counts every variant
    # Replace each "= 1", as that syntax keeps four decimals and no range can end at 0.
    entries = [q for q in quiz.questions_and_delims if getattr(q, "numerical_raw", "")]
    for entry, shown in zip(entries, numerical, strict=True):
        entry.numerical_exact_html_xml = plain(shown.exact)
        entry.numerical_min_html_xml = plain(shown.exact - shown.tolerance)
        entry.numerical_max_html_xml = plain(shown.exact + shown.tolerance)
    dated, packed = ZipFile(io.BytesIO(QTI(quiz).zip_bytes())), io.BytesIO()
    with ZipFile(packed, "w") as package:  # the same seed gives the same bytes any day
        for name in dated.namelist():
            data = re.sub(rb"(?<=dateTime>)[\d-]+", b"2000-01-01", dated.read(name))
            package.writestr(ZipInfo(name, (2000, 1, 1, 0, 0, 0)), data)
    return packed.getvalue()


def _on_paper(shown: Choice | Variant, seed: str) -> tuple[str, str]:
    """A question and its entry in the mark scheme, in Markdown."""
    accept = ""
    if isinstance(shown, Choice):
        options = shuffled(shown.options, f"{seed}:{shown.label}")
        shown = replace(shown, options=tuple(options))
        lettered = [f"**{c}.** {option.text}" for c, option in shown.lettered.items()]
        problem = "\n\n".join([shown.text, *lettered])
    else:
        problem = f"{shown.text} {shown.instruction}"
        low, high = shown.exact - shown.tolerance, shown.exact + shown.tolerance
        accept = f"Accept {plain(low)} to {plain(high)}. " if shown.tolerance else ""
    answer, why = questions.key(shown)
    slips = [f"- *{reply}:* {reason}" for reply, reason in questions.mistakes(shown)]
    return problem, "\n".join([f"Answer: **{answer}.** {accept}{why}\n", *slips])


def papers(items: list[Item], heading: str, count: int, seed: str) -> dict[str, bytes]:
    """Papers A, B, … and their mark schemes, each with its own numbers and order."""
    found = {}
    for i, letter in enumerate(LETTERS[:count]):
        asked = [_on_paper(v[i % len(v)], f"{seed}:{i}") for _, _, v in items]
        problems, answers = map(list, zip(*asked))
        # Printed on both, so that a paper is never marked by another quiz's scheme.
        code = hashlib.sha256(repr(problems).encode()).hexdigest()[:6]
        page = partial(pages.render, "paper.html", code=code)
        title = f"{letter}: {heading}"
        paper = page(title=f"Paper {title}", texts=problems, sources=[])
        scheme = page(title=f"Mark scheme {title}", texts=answers, sources=items)
        found[f"-{letter}.html"] = paper.encode()
        found[f"-{letter}-scheme.html"] = scheme.encode()
    return found


def export(
    chapters: list[str], form: str, count: int, seed: str, out: Path
) -> list[Path]:
    """Write the quiz into ``out``, and return its files."""
    most = len(LETTERS) if form == "paper" else MOST_VARIANTS
    if not 1 <= count <= most:
        raise ValueError(f"--variants must be from 1 to {most} for {form}, not {count}")
    if not seed.strip():
        raise ValueError("--seed is empty. Choose a word or a number, and keep it.")
    if not (items := draw(chapters, count, seed)):
        raise ValueError("Name a chapter by its number.")
    numbers = [str(chapter) for chapter in sorted({item.chapter for item in items})]
    word = "chapters" if numbers[1:] else "chapter"
    heading = f"{questions.TITLE}, {word} {', '.join(numbers)}"
    if form == "paper":
        made = papers(items, heading, count, seed)
    elif form == "qti":
        made = {".zip": canvas(items, heading)}
    else:
        made = {".xml": moodle(items)}
    paths = {out / f"quiz-{'-'.join(numbers)}{end}": made[end] for end in made}
    for path, data in paths.items():  # a mark scheme may belong to papers already sat
        if path.exists() and path.read_bytes() != data:
            raise ValueError(f"{path} holds another quiz. Move it, or change --out.")
    for path, data in paths.items():
        files.write(path, data)
    return list(paths)
