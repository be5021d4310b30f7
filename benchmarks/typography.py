"""Typesets a clean corpus as journals do, and scores the events found against those found in the clean text.

python -m benchmarks.typography [--corpus ../shared/corpora/ge09/devel] [--model ge] [--documents N] [--styles ...]
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import eventmine
from benchmarks.paper import header, row
from eventmine.document import Document, Range, Span
from eventmine.scoring import evaluate
from eventmine.syntax.typography.view import NormalView, Replacement

Style = Callable[[str, random.Random], Iterator[Replacement]]

_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:al|vs|no|No))(?<!Fig)(?<!\b\w\.\w)\.(?= [A-Z]| [a-z]+[-A-Z\d]| ?\n)")
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SYLLABLE = re.compile(r"(?<=[A-Za-z][a-z])(?:(?<=[aeiouy])|(?<=[aeiouy][^aeiouy]))(?=[b-df-hj-np-tv-z][a-z]{2})")
_LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}
_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "Delta": "Δ", "epsilon": "ε", "kappa": "κ"}
_GREEK |= {"zeta": "ζ", "theta": "θ", "lambda": "λ", "sigma": "σ", "microM": "µM", "microg": "µg", "'": "′"}
_NARROW, _WIDE = set("fijlrt .,;:()-I1"), set("mwMW")


def citations(text: str, chance: random.Random) -> Iterator[Replacement]:
    """One form for the whole text, after half of its sentences."""
    form = chance.choice(["{}".format, "[{}]".format, lambda numbers: numbers.translate(_RAISED)])
    for stop in _SENTENCE_END.finditer(text):
        if chance.random() < 0.5:
            first = chance.randint(1, 60)
            numbers = chance.choice([f"{first}", f"{first},{first + 1}", f"{first}–{first + 3}"])
            yield Replacement(*stop.span(), "." + form(numbers.replace("–", chance.choice("–-"))))


def _width(words: str) -> float:
    """In a proportional font."""
    return sum(0.6 if letter in _NARROW else 1.6 if letter in _WIDE else 1.1 for letter in words)


def _lines(text: str, chance: random.Random, hyphenate: bool) -> Iterator[Replacement]:
    column, measure = chance.randint(45, 90), chance.choice([len, _width])
    for paragraph in re.finditer(r".+", text):
        start = paragraph.start()
        places = [(space.start(), space.end(), "\n") for space in re.finditer(r"(?<=\S) (?=\S)", paragraph[0])]
        places += [(dash.start(), dash.end(), "-\n") for dash in re.finditer(r"(?<=\w)-(?=\w)", paragraph[0])]
        for cut in _SYLLABLE.finditer(paragraph[0]) if hyphenate else ():
            places.append((cut.start() - 1, cut.start(), paragraph[0][cut.start() - 1] + "-\n"))

        last = None
        for first, stop, new in [*sorted(places), (len(paragraph[0]), len(paragraph[0]), "\n")]:
            place = Replacement(paragraph.start() + first, paragraph.start() + stop, new)
            if last and measure(text[start : place.start] + new[:-1]) > column:
                yield last
                start = last.end
            last = place


def hyphenated(text: str, chance: random.Random) -> Iterator[Replacement]:
    """Wrapped in a column, with a word broken wherever a syllable of it fits."""
    return _lines(text, chance, hyphenate=True)


def wrapped(text: str, chance: random.Random) -> Iterator[Replacement]:
    """At a count of characters or in a proportional font, with no blank line after a heading or a paragraph."""
    return _lines(text, chance, hyphenate=False)


def ligatures(text: str, chance: random.Random) -> Iterator[Replacement]:
    for found in re.finditer(rf"{'|'.join(_LIGATURES)}|[a-z]{_SYLLABLE.pattern}", text):
        if found[0] in _LIGATURES:
            yield Replacement(*found.span(), _LIGATURES[found[0]])
        elif chance.random() < 0.3:
            yield Replacement(*found.span(), found[0] + "\xad")


def greek(text: str, chance: random.Random) -> Iterator[Replacement]:
    for found in re.finditer(rf"{'|'.join(_GREEK)}|-", text):
        yield Replacement(*found.span(), _GREEK.get(found[0]) or chance.choice("‐‑–−"))


STYLES: dict[str, tuple[str, Sequence[Style]]] = {
    "citations": ("citation marks after the full stop", [citations]),
    "hyphenated": ("words hyphenated at line ends", [hyphenated]),
    "ligatures": ("soft hyphens and ligatures", [ligatures]),
    "greek": ("Greek letters and Unicode dashes", [greek]),
    "wrapped": ("lines wrapped inside sentences", [wrapped]),
    "all": ("all of these", [citations, hyphenated, ligatures, greek]),
}


def typeset(document: Document, styles: Sequence[Style]) -> NormalView:
    """The typeset text, whose `original` offsets are those of the clean one."""
    view, chance = NormalView(document.text), random.Random(document.name)
    for style in styles:
        view = view.edited(style(view.text, chance))
    return view


def moved(document: Document, text: str, move: Callable[[int, int], Range]) -> Document:
    annotations = (
        replace(annotation, fragments=tuple(move(*fragment) for fragment in annotation.fragments))
        if isinstance(annotation, Span)
        else annotation
        for annotation in document.annotations
    )
    return replace(document, text=text, annotations=tuple(annotations), near_misses=())


def agreement(model: eventmine.Model, given: Sequence[Document], clean: Sequence[Document], style: str) -> float:
    """The F of the events with their secondary arguments, where those of the `clean` text count as the truth."""
    views = [typeset(document, STYLES[style][1]) for document in given]
    answers = model.pipe(moved(document, view.text, view.normal) for document, view in zip(given, views, strict=True))
    back = [moved(found, plain.text, view.original) for found, plain, view in zip(answers, given, views, strict=True)]
    return evaluate(clean, back, "arguments").total.f


def with_and_without_entities(documents: Sequence[Document]) -> list[list[Document]]:
    given = [document.with_annotations(document.entities) for document in documents]
    return [given, [replace(document, annotations=(), entities_given=False) for document in documents]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpora/ge09/devel"))
    parser.add_argument("--model", default="ge")
    parser.add_argument("--documents", type=int, help="use a seeded sample of this many")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=list(STYLES))
    options = parser.parse_args()

    model, documents = eventmine.load(options.model), list(eventmine.read(options.corpus))
    inputs = with_and_without_entities(random.Random(0).sample(documents, options.documents or len(documents)))
    clean = [list(model.pipe(side)) for side in inputs]
    header("F against the clean text", "The text has", "Entities given", "From raw text")
    for style in options.styles:
        row(STYLES[style][0], *(agreement(model, *side, style) for side in zip(inputs, clean, strict=True)))


if __name__ == "__main__":
    main()
