"""An invented paper, and small PDFs drawn line by line."""

import io
import random

from reportlab.pdfgen.canvas import Canvas

from benchmarks.typesetting import Paper
from eventmine.formats import read

_NAMES = ("TRAF2", "STAT6", "JAK1", "CD40", "MDM2", "AKT1", "SMAD3", "BCL2")
_VERBS = ("bound to", "was phosphorylated by", "increased the expression of", "did not recruit", "was degraded with")
_PLACES = ("resting cells", "the nucleus", "all the cultures that we examined", "mice that were kept in the dark")
_WORDS = ("kinase", "receptor", "signalling", "control", "feedback", "memory", "ligand", "turnover", "switch")
_random = random.Random(7)


def _sentence():
    first, second = _random.sample(_NAMES, 2)
    return (
        f"{first} {_random.choice(_VERBS)} {second} in {_random.choice(_PLACES)} after {_random.randrange(2, 999)} min."
    )


def _paragraphs(count):
    return [" ".join(_sentence() for _ in range(_random.randrange(4, 9))) for _ in range(count)]


PAPER = Paper(
    "A kinase that decides the fate of resting cells",
    _paragraphs(1)[0],
    [(heading, _paragraphs(8)) for heading in ("Introduction", "Methods", "Results", "Discussion")],
    ["The amount of each protein is shown for three cultures. The bars give the range of the values."],
    [
        f"Quill A, Tarn CD. On the {' and '.join(_random.sample(_WORDS, 3))} of cells. Invent J. {1990 + n};{n}:12-19."
        for n in range(1, 16)
    ],
)


def drawn(*pages, **options):
    """A PDF of pages that are each a list of `(x, y, text)`, with a font and a size if need be, or a function."""
    output = io.BytesIO()
    canvas = Canvas(output, **options)
    for page in pages:
        for item in page:
            if callable(item):
                item(canvas)
            else:
                x, y, text, *font = item
                canvas.setFont(*font or ("Times-Roman", 10))
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def column(x, y, *lines):
    return [(x, y - 12 * index, line) for index, line in enumerate(lines)]


def one(name, content):
    (document,) = read((name, content.encode() if isinstance(content, str) else content))
    return document


def results(name, content):
    """The documents of a file, and what was said about it."""
    said = []
    return list(read((name, content.encode() if isinstance(content, str) else content), on_error=said.append)), said


def outline(document):
    return [
        (section.heading, section.kind, document.text[section.start : section.end]) for section in document.sections
    ]
