"""Statements from raw text, against curated ones, and how far their confidences can be trusted.

python -m benchmarks.pathway [--data ../shared] [--model pathway]
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np

import eventmine
from benchmarks.entities import load_scorer
from benchmarks.paper import header, row
from eventmine.document import Document
from eventmine.extraction.model import Model
from eventmine.formats import statements_frame
from eventmine.statements.derivation import derive_statements
from scripts.pathway.data import held_out_text

SETS = ("signor", "bel", "bel-wide", "plain")
Rows = list[dict[str, str]]


def extracted_rows(model: Model, folder: Path) -> Rows:
    """The rows of `statements.tsv`, the surest first."""
    frame = statements_frame(model.pipe(eventmine.read(folder / "texts")))
    return frame.sort_values("confidence", ascending=False, kind="stable").astype(str).to_dict("records")


def curated_sets(model: Model, data: Path, scorer: ModuleType) -> None:
    header(
        "Curated statements", "Set", "Recall", "Precision", "F", "Wrong way", "Sites", "Precision of the top quarter"
    )
    for name in SETS:
        folder = data / "statements" / name
        answers, rows = scorer.rows(folder / "answers.tsv"), extracted_rows(model, folder)
        score = scorer.score(answers, rows)
        aspects = {answer["aspect"] for answer in answers}
        scored = [found for found in rows if aspects == {""} or found["aspect"] in aspects]
        top = scorer.score(answers, scored[: len(scored) // 4])
        row(name, *(score[key] for key in ("recall", "precision", "f", "wrong_way", "site_recall")), top["precision"])


def _judged(gold: Document, answer: Document) -> Iterator[tuple[float | None, bool]]:
    def said(document: Document) -> dict[tuple, float | None]:
        statements = derive_statements(replace(document, sentences=answer.sentences))
        return {
            (found.subject.span, found.effect, found.object.span, found.aspect, found.negated): found.confidence
            for found in statements
        }

    true = said(gold)
    for key, confidence in said(answer).items():
        yield confidence, key in true


def calibration(model: Model, data: Path) -> None:
    """On annotated abstracts, where every statement is known. Entities are given, and are not identified."""
    model = replace(model, config=replace(model.config, entity_kinds=False))
    held_out = held_out_text(data)
    judged = [
        pair for gold, answer in zip(held_out, model.pipe(held_out), strict=True) for pair in _judged(gold, answer)
    ]
    confidence, right = np.array(judged, float).T
    bins = np.minimum(confidence * 5, 4).astype(int)

    header("Confidence of statements", "Confidence", "Statements", "Mean confidence", "Right")
    for bin in np.unique(bins):
        inside = bins == bin
        row(
            f"{bin / 5} to {(bin + 1) / 5}",
            inside.sum(),
            f"{confidence[inside].mean():.0%}",
            f"{right[inside].mean():.0%}",
        )
    print(f"\nExpected calibration error: {np.abs(np.bincount(bins, right - confidence)).sum() / len(right):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--model", default="pathway")
    options = parser.parse_args()
    model = eventmine.load(options.model)
    curated_sets(model, options.data, load_scorer(options.data / "statements"))
    calibration(model, options.data)


if __name__ == "__main__":
    main()
