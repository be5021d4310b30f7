"""How whole the prose comes out of papers, as PDF and as JATS, and how much of the bibliography comes with it.

    python -m benchmarks.papers ../shared/papers [--layouts]

The folder holds `pdf/`, `jats/` and its scorer, `score.py`. With `--layouts`, each paper is also set in our own.
"""

import argparse
import os
import runpy
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lxml import etree

import eventmine
from benchmarks.typesetting import LAYOUTS, Paper, typeset
from eventmine.document import Document


def scored(folder: Path, documents: Iterable[Document]) -> dict[str, Any]:
    score = runpy.run_path(str(folder / "score.py"))["score"]
    with tempfile.TemporaryDirectory() as texts:
        eventmine.write(documents, texts)
        return score(folder / "jats", texts)


def as_paper(path: Path) -> Paper:
    """A JATS file's prose and references, to be set anew."""
    (document,) = eventmine.read(path)
    parts: dict[str, list[Any]] = {"title": [], "abstract": [], "caption": [], "body": []}
    for section in document.sections:
        text = document.text[section.start : section.end].translate(_RAISED_AS_PLAIN)
        lines = [line for line in text.splitlines() if line != section.heading]
        if section.kind in parts:
            parts[section.kind].append(" ".join(lines).removeprefix(f"{section.heading}. "))
        else:
            parts["body"].append((section.heading, lines))
    references = [_reference(element) for element in etree.parse(path).iterfind(".//ref")]
    abstract = " ".join(parts["abstract"]) or "This paper has no abstract of its own."
    return Paper(parts["title"][0], abstract, parts["body"], parts["caption"], references)


# The standard fonts of PDF lack these.
_RAISED_AS_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉‐‑", "0123456789+-0123456789--")


def _reference(element: etree._Element) -> str:
    def field(tag: str) -> str:
        return " ".join(element.xpath(f"string(.//{tag})").split())

    names = [f"{name.findtext('surname')} {name.findtext('given-names', 'A')[:1]}" for name in element.iter("name")]
    place = f"{field('source')}. {field('year')};{field('volume')}:{field('fpage')}."
    return f"{', '.join(names[:3]) or 'Anonymous'}. {field('article-title')}. {place}"


def cpu_seconds(work: Callable[[], Any]) -> tuple[Any, float]:
    """Its result and the time that it took, in this process and its children."""
    start = time.process_time() + sum(os.times()[2:4])
    result = work()
    return result, time.process_time() + sum(os.times()[2:4]) - start


def report(name: str, scores: dict[str, Any]) -> None:
    worst = min(scores["by_paper"].values())
    print(f"{name:32} {scores['whole_sentences']:15} {worst:11} {scores['references_let_in']:18}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layouts", action="store_true")
    arguments = parser.parse_args()
    folder = arguments.folder

    print(f"{'':32} whole sentences worst paper references let in")
    documents, reading = cpu_seconds(lambda: list(eventmine.read(folder / "pdf")))
    report("PDF", scored(folder, documents))
    report("JATS", scored(folder, eventmine.read(folder / "jats")))
    if arguments.layouts:
        papers = {path.stem: as_paper(path) for path in sorted((folder / "jats").glob("*.xml"))}
        for name, layout in LAYOUTS.items():
            files = [(f"{stem}.pdf", typeset(paper, layout)) for stem, paper in papers.items()]
            report(name, scored(folder, eventmine.read(*files)))

    model = eventmine.load()
    model("The model is loaded before it is timed.")
    _, extracting = cpu_seconds(lambda: list(model.pipe(documents)))
    print(f"CPU time for {len(documents)} PDFs: {reading:.1f} s to read, {extracting:.1f} s to extract")


if __name__ == "__main__":
    main()
