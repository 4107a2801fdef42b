"""Parse the MyST that chapters use (docs/authoring.md), and make it plain Markdown."""

import re
from collections import Counter
from dataclasses import dataclass

from book.tools import BookError
from book.tools.rendering import templates
from radlib.words import tr

HTML = templates.Macros("markup.md")
DIRECTIVE = re.compile(
    r"^:::\{(?:prf:)?(?P<kind>[a-z]+)\} *(?P<title>.*)\n"
    r"(?P<options>(?::[a-z]+:.*\n)*)(?P<body>(?s:.*?))^::: *$",
    re.MULTILINE,
)

HEADING = re.compile(r"^(#{1,3}) (.*)", re.MULTILINE)
ANCHOR = re.compile(r'<a id="([\w-]+)"></a>')


@dataclass(frozen=True)
class Directive:
    kind: str
    title: str
    label: str
    body: str

    @classmethod
    def of(cls, match: re.Match[str]) -> "Directive":
        label = re.search(r":label: *(\S+)", match["options"])
        name = label[1] if label else ""
        return cls(match["kind"], match["title"].strip(), name, match["body"].strip())

    @property
    def name(self) -> str:
        """The kind of directive, such as "Theorem", in the edition's language."""
        known = {
            "definition": tr("Definition"),
            "lemma": tr("Lemma"),
            "proposition": tr("Proposition"),
            "theorem": tr("Theorem"),
            "corollary": tr("Corollary"),
            "proof": tr("Proof"),
            "exercise": tr("Exercise"),
            "hint": tr("Hint"),
            "solution": tr("Solution"),
            "note": tr("Note"),
            "warning": tr("Warning"),
        }
        return known.get(self.kind, self.kind.title())

    @property
    def folds(self) -> bool:
        return self.kind in ("proof", "solution", "hint")


def directives(text: str) -> list[Directive]:
    return [Directive.of(match) for match in DIRECTIVE.finditer(text)]


def names(text: str, chapter: int) -> dict[str, str]:
    """Map each label in a chapter's text to its name, such as 'Theorem 5.1'."""
    counts: Counter[str] = Counter()
    found = {}
    for directive in directives(text):
        counts[directive.kind] += 1
        if directive.label and not directive.folds:
            number = f"{chapter or ''}.{counts[directive.kind]}".lstrip(".")
            found[directive.label] = f"{directive.name} {number}"
    return found


def outline(text: str) -> str:
    """Keep only the targets of links: the headings and the labelled directives."""
    heads = re.findall(r"^#+ .*|^:::\{.*\n:label:.*", text, re.MULTILINE)
    return "\n\n".join(h if h[0] == "#" else f"{h}\n\nOmitted.\n:::" for h in heads)


def fold_all(text: str) -> str:
    """Turn each proof, hint and solution into a <details> element."""

    def replace(match: re.Match[str]) -> str:
        directive = Directive.of(match)
        return f"{HTML.fold(directive)}\n" if directive.folds else match[0]

    return DIRECTIVE.sub(replace, text)


def resolve_roles(text: str, named: dict[str, str], form: str) -> str:
    """Write each reference to a label as `form`, filled with `words` and `label`."""

    def replace(match: re.Match[str]) -> str:
        if match[2] not in named:
            advice = "Link to another page as in [words](05-counting.ipynb#label)"
            raise BookError(f"{match[0]} names no statement in its chapter. {advice}")
        return form.format(words=match[1] or named[match[2]], label=match[2])

    return re.sub(r"\{(?:prf:|num)?ref\}`(?:([^`<]+) <)?([\w-]+)>?`", replace, text)


def slug(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def anchor(name: str) -> str:
    return HTML.anchor(name)


def anchored(hashes: str, english: str, words: str) -> str:
    """Write a heading with the site's anchor for it. A page's title stays first."""
    parts = [anchor(slug(english)), f"{hashes} {words}"]
    return "\n\n".join(reversed(parts) if hashes == "#" else parts)


def plain(text: str, named: dict[str, str]) -> str:
    """Replace directives and roles with plain Markdown."""

    def replace(match: re.Match[str]) -> str:
        directive = Directive.of(match)
        target = anchor(directive.label) if directive.label else ""
        name = named.get(directive.label, directive.name)
        title = f" ({directive.title})" if directive.title else ""
        return f"{target}\n\n**{name}{title}.**\n\n{directive.body}\n".lstrip()

    text = DIRECTIVE.sub(replace, fold_all(ANCHOR.sub(lambda a: anchor(a[1]), text)))
    text = HEADING.sub(lambda found: anchored(found[1], found[2], found[2]), text)
    return resolve_roles(text, named, "[{words}](#{label})")
