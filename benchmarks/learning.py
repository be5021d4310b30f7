"""What retraining gains from a curator, simulated from gold annotations.

python -m benchmarks.learning [--base MODEL] [--fields CORPUS ...] [--parts PART ...] [--draws N]

The base is a bundled model, a model's folder, or `linear`: the paper's pipeline trained on ge11/train.
The ablation reads training sets only. The other parts score development sets, and chose nothing.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import mean

import eventmine
from benchmarks.paper import BOTH, Runs, header, row
from eventmine.curation.editing.annotation_set import reach
from eventmine.curation.store.location import DEFAULT_MODEL
from eventmine.document import Coverage, Document, Event, Layer, without_dangling
from eventmine.extraction.memory import Memory
from eventmine.extraction.model import Model
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.extraction.training.from_corpus import train
from eventmine.learning.settings import DEFAULT_SETTINGS, CorrectionSettings
from eventmine.scoring import Score, evaluate, matches

REVIEWED = 40
PARTS = ("curve", "names", "rivals", "adding", "drift", "conventions", "holding", "ablation", "time")
ABLATIONS = {
    "nothing": DEFAULT_SETTINGS,
    "without the positives' extra weight": CorrectionSettings(positive_weight=1),
    "with three folds": CorrectionSettings(folds=3),
    "without treating a new field apart": CorrectionSettings(new_field_share=1, new_field_agreement=0),
}


def shuffled(documents: Sequence[Document], seed: int = 0) -> list[Document]:
    return random.Random(seed).sample(list(documents), len(documents))


def renamed(document: Document) -> Document:
    """With names for its types of event that no model has."""
    types = {event.type: f"Own_{event.type}" for event in document.events}
    return document.with_annotations(
        replace(annotation, type=types.get(annotation.type, annotation.type)) for annotation in document.annotations
    )


def rejecting(suggested: Document, wrong: Collection[Event]) -> Document:
    """The work of a curator who rejects these events and looks at nothing else."""
    answers = (annotation for annotation in suggested.annotations if annotation.layer is Layer.ANSWERS)
    coverage = Coverage((), tuple(wrong), tuple(answer for answer in answers if answer not in wrong))
    return replace(suggested, annotations=suggested.entities, near_misses=(), coverage=coverage)


def only_adding(gold: Document, suggested: Document) -> Document:
    """The work of a curator who adds the events that were missed, and judges no suggestion."""
    found, _ = matches(gold, suggested)
    added = reach((event.id for event in gold.events if event.id not in found), lambda id: gold[id].references)
    added |= {entity.id for entity in gold.entities}
    kept = tuple(annotation for annotation in gold.annotations if annotation.id in added)
    return replace(gold, annotations=kept, coverage=Coverage())


def banned(document: Document, ban: str) -> list[Event]:
    """The events of this type, or with a trigger that starts so."""
    return [event for event in document.events if event.type == ban or event.text.startswith(ban)]


def without(document: Document, events: Collection[Event]) -> Document:
    kept = (annotation for annotation in document.annotations if annotation not in events)
    return document.with_annotations(without_dangling(kept))


def corrections_held(gold: Document, before: Document, after: Document) -> list[bool]:
    """For each event that the curator added and each one rejected, whether extracting again agrees."""
    found, right = matches(gold, before)
    found_now, repeated = matches(gold, after)[0], matches(before, after, strict=True)[0]
    added = [event.id in found_now for event in gold.events if event.id not in found]
    rejected = [event.id not in repeated for event in before.events if event.id not in right]
    return added + rejected


class Simulation(Runs):
    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options.data, options.work)
        self.base_name, self.fields, self.draws = options.base, options.fields, range(options.draws)
        self.corpus_name, self.sizes = options.base_corpus, options.sizes
        base = self.model("ge11", "+PR+FE", BOTH) if options.base == "linear" else eventmine.load(options.base)
        # Every part but the timing gives the entities.
        self.base = replace(base, config=replace(base.config, tag_entities=False))

    @cached_property
    def base_corpus(self) -> BaseCorpus:
        return BaseCorpus.prepare(self.base, self.read(self.corpus_name, "train"), self.cache)

    def reviewed(self, corpus: str, seed: int = 0) -> list[Document]:
        """Of ge13, only the five papers that ge11 lacks."""
        documents = self.read(corpus, "train")
        if corpus == "ge13":
            known = {document.name.split("-")[1] for document in self.read("ge11", "train")}
            documents = [document for document in documents if document.name.split("-")[1] not in known]
        return shuffled(documents, seed)[:REVIEWED]

    def retrained(self, corrections: Sequence[Document], corpus: BaseCorpus | None = None) -> Model:
        return adapt(self.base, corrections, corpus, self.cache)

    def suggested(self, documents: Sequence[Document], model: Model | None = None) -> list[Document]:
        return list((model or self.base).pipe(documents, cache=self.cache))

    def score(self, gold: Sequence[Document], model: Model) -> Score:
        """Of the core events, or of the relations where there are no events."""
        task = "core" if any(document.events for document in gold) else "relations"
        return evaluate(gold, self.suggested(gold, model), task).total

    def f(self, corpus: str, model: Model) -> float:
        return self.score(self.read(corpus, "devel"), model).f

    def part_curve(self) -> None:
        header("F on devel, by reviewed documents", "Corpus", "0", *map(str, self.sizes))
        for name in self.fields:
            draws = [self.reviewed(name, seed) for seed in self.draws]
            curve = [mean(self.f(name, self.retrained(draw[:size])) for draw in draws) for size in self.sizes]
            row(name, self.f(name, self.base), *curve)

    def part_names(self) -> None:
        header("F on devel after 20 documents", "Corpus", "With its own names", "With names that the base lacks")
        for name in self.fields:
            draws = [self.reviewed(name, seed)[:20] for seed in self.draws]
            gold = list(map(renamed, self.read(name, "devel")))
            others = (self.score(gold, self.retrained(list(map(renamed, draw)))).f for draw in draws)
            row(name, mean(self.f(name, self.retrained(draw)) for draw in draws), mean(others))

    def part_rivals(self) -> None:
        ways = ("Retrained", f"Retrained with {self.corpus_name}/train", "Trained on the corrections alone")
        header(f"Core F on devel after {REVIEWED} documents", "Corpus", "Draw", *ways)
        for name in self.fields:
            for seed in self.draws:
                reviewed = self.reviewed(name, seed)
                alone = train(reviewed, BOTH, cache=self.cache)
                models = self.retrained(reviewed), self.retrained(reviewed, self.base_corpus), alone
                row(name, seed + 1, *(self.f(name, model) for model in models))

    def part_adding(self) -> None:
        header(f"On devel, after {REVIEWED} documents", "Corpus", "Review", "Suggestions", "Precision", "Recall")
        for name in self.fields:
            gold = self.reviewed(name)
            added = list(map(only_adding, gold, self.suggested(gold)))
            models = {"none": self.base, "only adding": self.retrained(added), "finished": self.retrained(gold)}
            for review, model in models.items():
                score = self.score(self.read(name, "devel"), model)
                row(name, review, score.answers, score.precision, score.recall)

    def part_drift(self) -> None:
        header(f"Core F on ge11/devel after {REVIEWED} sections of ge13's new papers", "Draw", "Base", "Retrained")
        before = self.f("ge11", self.base)
        for seed in self.draws:
            row(seed + 1, before, self.f("ge11", self.retrained(self.reviewed("ge13", seed))))

    def part_conventions(self) -> None:
        title = f"After a curator refuses something in {REVIEWED} documents of ge11/train"
        header(title, "Refused", "Rejections", "Left on devel: before", "Finished documents", "Rejections only")
        gold, unseen = self.reviewed("ge11"), self.read("ge11", "devel")
        suggested, before = self.suggested(gold), self.suggested(unseen)
        for ban in ("Binding", "expression", "induc"):
            finished = [without(document, banned(document, ban)) for document in gold]
            rejections = [rejecting(document, banned(document, ban)) for document in suggested]
            after = [self.suggested(unseen, self.retrained(lessons)) for lessons in (finished, rejections)]
            counts = []
            for documents in (suggested, before, *after):
                counts.append(sum(len(banned(document, ban)) for document in documents))
            row(ban, *counts)

    def part_holding(self) -> None:
        header("Corrections that hold on the same text", "Corpus", "Corrections", "Hold", "By the weights alone")
        for name in ("ge13", *self.fields):
            gold = self.reviewed(name)
            before, retrained = self.suggested(gold), self.retrained(gold)
            shares = []
            for model in (retrained, replace(retrained, memory=Memory())):
                held = []
                for documents in zip(gold, before, self.suggested(gold, model), strict=True):
                    held += corrections_held(*documents)
                shares.append(f"{mean(held):.0%}")
            row(name, len(held), *shares)

    def part_ablation(self) -> None:
        header("Core F on 50 training documents, after 20 others", "Changed", *self.fields)
        splits = [shuffled(self.read(name, "train")) for name in self.fields]
        for title, settings in ABLATIONS.items():
            models = (adapt(self.base, split[:20], cache=self.cache, settings=settings) for split in splits)
            row(title, *(self.score(split[20:70], model).f for split, model in zip(splits, models, strict=True)))

    def part_time(self) -> None:
        title = f"`eventmine retrain` on {REVIEWED} documents, with the comparison"
        header(title, "Corpus", "Base corpus", "Seconds", "CPU seconds")
        corpus = self.data / "corpora" / self.corpus_name / "train"
        for name in self.fields:
            with tempfile.TemporaryDirectory() as scratch:
                # With a changed text, the base has not learned from a document, so that it can be held out.
                documents = [replace(document, text=f"{document.text} End.") for document in self.reviewed(name)]
                eventmine.write(documents, Path(scratch, "reviewed"))
                workspace = Path(scratch, "workspace")
                timed(workspace, "models", "use", self.base_name)
                timed(workspace, "import", Path(scratch, "reviewed"), "--reviewed")
                copy = shutil.copytree(workspace, Path(scratch, "copy"))
                row(name, "none", *timed(workspace, "retrain"))
                row(name, f"{self.corpus_name}/train", *timed(copy, "retrain", "--base-corpus", corpus))


def timed(workspace: Path, *arguments: object) -> tuple[int, int]:
    """Run a command, and return the seconds that it took on the clock and on the processor."""

    def now() -> tuple[float, float]:
        times = os.times()
        return time.perf_counter(), times.children_user + times.children_system

    start = now()
    command = [sys.executable, "-m", "eventmine", *map(str, arguments), "--workspace", str(workspace)]
    subprocess.run(command, check=True, capture_output=True)
    end = now()
    return round(end[0] - start[0]), round(end[1] - start[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--base", default=DEFAULT_MODEL)
    parser.add_argument("--base-corpus", default="pc13", help="a corpus that the base has learned from; ge09 for ge")
    parser.add_argument("--fields", nargs="+", default=["cg13", "id11"], help="the corpora that the curator works on")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--draws", type=int, default=3, help="random choices of the reviewed documents")
    parser.add_argument("--sizes", nargs="+", type=int, default=[5, 10, 20, REVIEWED], help="the curve's points")
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    options = parser.parse_args()

    simulation = Simulation(options)
    heads = simulation.base.encoder
    with heads.encoder.remembering() if heads else nullcontext():
        for part in options.parts:
            getattr(simulation, f"part_{part}")()


if __name__ == "__main__":
    main()
