"""The bundled models on the development sets, through `eventmine extract`, with their calibration and errors.

python -m benchmarks.accuracy [--data ../shared]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import eventmine
from benchmarks.paper import header, row
from eventmine.document import Document, Event, Span
from eventmine.scoring import evaluate, matches

RUNS = (
    ("ge", "ge11", ("core", "arguments", "modifications")),
    ("ge", "ge09", ("core",)),
    ("epi", "epi11", ("core", "full")),
    ("id", "id11", ("core", "full")),
)


def extracted(model: str, folder: Path, raw: bool) -> list[Document]:
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "in"), Path(scratch, "out")
        shutil.copytree(folder, source, ignore=shutil.ignore_patterns("*.a2", *["*.a1"] * raw))
        command = [sys.executable, "-m", "eventmine", "extract", source, "--out", out, "--model", model]
        subprocess.run(command, check=True, capture_output=True)
        return list(eventmine.read(out))


def report(name: str, gold: Sequence[Document], answers: Sequence[Document], task: str) -> None:
    result = evaluate(gold, answers, task).total
    row(name, task, result.recall, result.precision, result.f)


def calibration(gold: Sequence[Document], answers: Sequence[Document]) -> None:
    """Ten bins of equal width. An event is right if the core task matches it."""
    found = []
    for truth, answer in zip(gold, answers, strict=True):
        _, right = matches(truth, answer)
        nested = {each.id for each in answer.events if any(isinstance(answer[id], Event) for id in each.references)}
        found += [(event.confidence, event.id in right, event.id in nested) for event in answer.events]
    confidence, correct, nests = np.array(found).T
    header("Calibration on ge11/devel", "Events", "Count", "Expected calibration error", "Right at 0.85 to 0.95")
    for name, chosen in (("all", nests >= 0), ("nested", nests == 1)):
        bins = np.minimum(confidence[chosen] * 10, 9).astype(int)
        error = np.abs(np.bincount(bins, (correct - confidence)[chosen])).sum() / chosen.sum()
        sure = correct[chosen & (abs(confidence - 0.9) <= 0.05)]
        row(name, chosen.sum(), f"{error:.3f}", f"{sure.mean():.0%} of {len(sure)}")


def cause(event: Event, own: Document, other: Document, matched: set[str], sentences: Sequence[tuple[int, int]]) -> str:
    """Why an event of one side has no match on the other, in the order of the pipeline."""

    def sentence(span: Span) -> int:
        return sum(end <= span.start for _, end in sentences)

    trigger = own.anchor(event.id)
    triggers = ((each.type, other.anchor(each.id)) for each in other.events)
    types = {type for type, span in triggers if span.start < trigger.end and trigger.start < span.end}
    if any(sentence(own.anchor(id)) != sentence(trigger) for id in event.references):
        return "an argument is in another sentence"
    if not types:
        return "the other side has no trigger there"
    if event.type not in types:
        return "the type differs"
    if any(isinstance(own[id], Event) and id not in matched for id in event.references):
        return "a nested event is unmatched"
    return "the arguments differ"


def errors(gold: Sequence[Document], answers: Sequence[Document]) -> None:
    missed: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for truth, answer in zip(gold, answers, strict=True):
        found, right = matches(truth, answer)
        for counts, own, other, matched in ((missed, truth, answer, found), (wrong, answer, truth, right)):
            counts.update(cause(e, own, other, matched, answer.sentences) for e in own.events if e.id not in matched)
    header("Errors on ge11/devel, core", "Cause", "Missed events", "Wrong events")
    for name, _ in (missed + wrong).most_common():
        row(name, missed[name], wrong[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    corpora = parser.parse_args().data / "corpora"
    header("Bundled models, default options", "Set", "Task", "Recall", "Precision", "F")
    for model, corpus, tasks in RUNS:
        gold = list(eventmine.read(corpora / corpus / "devel"))
        answers = extracted(model, corpora / corpus / "devel", raw=False)
        for task in tasks:
            report(corpus, gold, answers, task)
        if corpus == "ge11":
            papers = [[each for each in side if each.name.startswith("PMC")] for side in (gold, answers)]
            report("ge11, full papers only", *papers, "core")
            answers = extracted(model, corpora / corpus / "devel", raw=True)
            for task in ("entities", "core"):
                report("ge11 from raw text", gold, answers, task)
    gold = list(eventmine.read(corpora / "ge11" / "devel"))
    answers = list(eventmine.load("ge").pipe(gold))  # standoff files hold no confidences
    calibration(gold, answers)
    errors(gold, answers)


if __name__ == "__main__":
    main()
