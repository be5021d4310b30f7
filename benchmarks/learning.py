"""What retraining gains from a curator, simulated from gold annotations.

python -m benchmarks.learning [--parts PART ...] [--data ../shared] [--work build/paper]

The base is the linear model of ge11/train, since the bundled encoder has learned from id11 and ge13.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from statistics import mean

import eventmine
from benchmarks.paper import BOTH, Runs, header, row, total
from eventmine.curation.queries.uncertainty import uncertainty
from eventmine.document import Coverage, Document, Event, Layer, without_dangling
from eventmine.extraction.memory import Memory
from eventmine.extraction.model import Model
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.extraction.training.from_corpus import train
from eventmine.scoring import matches

REVIEWED = 40
DRAWS = range(3)  # seeds for the choice of documents


def shuffled(documents: Sequence[Document], seed: int = 0) -> list[Document]:
    return random.Random(seed).sample(list(documents), len(documents))


def rejecting(suggested: Document, wrong: Collection[Event]) -> Document:
    """The work of a curator who rejects these events and looks at nothing else."""
    others = tuple(each for each in suggested.annotations if each.layer is Layer.ANSWERS and each not in wrong)
    return replace(
        suggested, annotations=suggested.entities, near_misses=(), coverage=Coverage((), tuple(wrong), others)
    )


def only_rejecting(gold: Document, suggested: Document) -> Document:
    _, right = matches(gold, suggested)
    return rejecting(suggested, [event for event in suggested.events if event.id not in right])


def banned(document: Document, ban: str) -> list[Event]:
    """The events of this type, or with a trigger that starts so."""
    return [
        each for each in document.events if each.type == ban or document.quote(document[each.trigger]).startswith(ban)
    ]


def without(document: Document, events: Collection[Event]) -> Document:
    return document.with_annotations(without_dangling(each for each in document.annotations if each not in events))


def corrections_held(gold: Document, before: Document, after: Document) -> list[list[bool]]:
    """For each event that the curator added and each one rejected, whether extracting again agrees."""
    found, right = matches(gold, before)
    found_now, repeated = matches(gold, after)[0], matches(before, after, strict=True)[0]
    added = [event.id in found_now for event in gold.events if event.id not in found]
    return [added, [event.id not in repeated for event in before.events if event.id not in right]]


class Simulation(Runs):
    fields = ("id11", "cg13")

    @cached_property
    def base(self) -> Model:
        return self.model("ge11", "+PR+FE", BOTH)

    @cached_property
    def base_corpus(self) -> BaseCorpus:
        return BaseCorpus.prepare(self.base, self.read("ge11", "train"), self.cache)

    def reviewed(self, corpus: str, seed: int = 0) -> list[Document]:
        """Of ge13, only the five papers that ge11 lacks."""
        documents = self.read(corpus, "train")
        if corpus == "ge13":
            known = {each.name.split("-")[1] for each in self.read("ge11", "train")}
            documents = [each for each in documents if each.name.split("-")[1] not in known]
        return shuffled(documents, seed)[:REVIEWED]

    def f(self, corpus: str, model: Model) -> float:
        return total(self.scores(corpus, model)).total.f

    def retrained(self, documents: Sequence[Document]) -> list[Model]:
        """Without the base corpus, and with it."""
        return [adapt(self.base, documents, corpus, self.cache) for corpus in (None, self.base_corpus)]

    def part_curve(self) -> None:
        sizes = (1, 5, 10, 20, REVIEWED)
        header(f"Core F on devel by reviewed documents, mean of {len(DRAWS)}", "Corpus", "Base", "0", *map(str, sizes))
        for name, title, base in (
            *((name, "linear", self.base) for name in self.fields),
            ("cg13", "`ge`", eventmine.load("ge")),
        ):
            draws = [self.reviewed(name, seed) for seed in DRAWS]
            curve = [mean(self.f(name, adapt(base, each[:n], cache=self.cache)) for each in draws) for n in sizes]
            row(name, title, self.f(name, base), *curve)

    def part_rivals(self) -> None:
        ways = ("Retrained", "Retrained with ge11/train", "Corrections alone", "Concatenated with ge11/train")
        header(f"Core F on devel after {REVIEWED} documents", "Corpus", "Draw", *ways)
        for name in self.fields:
            table = []
            for seed in DRAWS:
                reviewed = self.reviewed(name, seed)
                alone = train(reviewed, BOTH, cache=self.cache)
                both = self.kept(f"ge11 and draw {seed} of {name}", [*self.read("ge11", "train"), *reviewed], BOTH)
                table.append([self.f(name, model) for model in (*self.retrained(reviewed), alone, both)])
                row(name, seed + 1, *table[-1])
            row(name, "mean", *map(mean, zip(*table, strict=True)))

    def part_drift(self) -> None:
        title = f"Core F on ge11/devel after {REVIEWED} sections of ge13's new papers"
        header(title, "Draw", "Base", "Retrained", "Retrained with ge11/train")
        for seed in DRAWS:
            row(seed + 1, *(self.f("ge11", each) for each in (self.base, *self.retrained(self.reviewed("ge13", seed)))))

    def part_conventions(self) -> None:
        title = f"The bundled ge after a curator refuses something in {REVIEWED} documents of ge11/train"
        header(title, "Refused", "Rejections", "Left on devel: before", "Finished documents", "Rejections only")
        base, gold, unseen = eventmine.load("ge"), self.reviewed("ge11"), self.read("ge11", "devel")
        suggested = list(base.pipe(gold, cache=self.cache))
        for ban in ("Binding", "expression", "induc"):
            finished = [without(each, banned(each, ban)) for each in gold]
            rejections = [rejecting(each, banned(each, ban)) for each in suggested]
            models = base, *(adapt(base, lessons, cache=self.cache) for lessons in (finished, rejections))
            left = (sum(len(banned(each, ban)) for each in model.pipe(unseen, cache=self.cache)) for model in models)
            row(ban, sum(len(banned(each, ban)) for each in suggested), *left)

    def part_holding(self) -> None:
        header("Corrections that hold on the same text", "Corpus", "Review", "Added", "Rejected", "All")
        for name in ("ge13", "id11", "cg13"):
            base, gold = self.base, self.reviewed(name)
            before = list(base.pipe(gold, cache=self.cache))
            retrained = adapt(base, gold, cache=self.cache)
            models = {"finished": retrained, "finished, weights alone": replace(retrained, memory=Memory())}
            if name == "ge13":
                models["rejections only"] = adapt(base, list(map(only_rejecting, gold, before)), cache=self.cache)
            for review, model in models.items():
                each = map(corrections_held, gold, before, model.pipe(gold, cache=self.cache))
                added, rejected = ([held for part in parts for held in part] for parts in zip(*each, strict=True))
                added = [] if review == "rejections only" else added
                shares = (
                    f"{mean(held):.0%} of {len(held)}" if held else "" for held in (added, rejected, added + rejected)
                )
                row(name, review, *shares)

    def part_queue(self) -> None:
        header(
            "Core F on devel, by reviewed sentences", "Corpus", "Sentences", "Uncertainty first", "Random, mean of 3"
        )
        base = self.base
        for name in ("id11", "epi11"):
            gold = self.read(name, "train")
            suggested = {each.name: each for each in base.pipe(gold, cache=self.cache)}
            queue = sorted(gold, key=lambda each: -uncertainty(suggested[each.name]))
            for budget in (200, 500):
                figures = []
                for order in (queue, *(shuffled(gold, seed) for seed in DRAWS)):
                    spent = accumulate(len(suggested[each.name].sentences) for each in order)
                    reviewed = [each for each, sentences in zip(order, spent, strict=True) if sentences <= budget]
                    figures.append(self.f(name, adapt(base, reviewed, cache=self.cache)))
                row(name, budget, figures[0], mean(figures[1:]))

    def part_time(self) -> None:
        header(
            "`eventmine retrain` of the bundled ge on 40 documents, with the comparison",
            "Corpus",
            "Base corpus",
            "Seconds",
        )
        for name in self.fields:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch, "reviewed")
                folder.mkdir()
                for each in self.reviewed(name):
                    for path in (self.data / "corpora" / name / "train").glob(f"{each.name}.*"):
                        shutil.copy(path, folder)

                def timed(*arguments: object, workspace: Path = Path(scratch, "workspace")) -> int:
                    start = time.perf_counter()
                    command = [sys.executable, "-m", "eventmine", *map(str, arguments), "--workspace", str(workspace)]
                    subprocess.run(command, check=True, capture_output=True)
                    return round(time.perf_counter() - start)

                timed("import", folder, "--reviewed")
                with_corpus = ("retrain", "--base-corpus", self.data / "corpora" / "ge11" / "train")
                for title, arguments in (("none", ("retrain",)), ("ge11/train, parsing included", with_corpus)):
                    copy = shutil.copytree(Path(scratch, "workspace"), Path(scratch, title[:4]))
                    row(name, title, timed(*arguments, workspace=copy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["curve", "rivals", "drift", "conventions", "holding", "queue", "time"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    options = parser.parse_args()
    simulation = Simulation(options.data, options.work)
    for part in options.parts:
        getattr(simulation, f"part_{part}")()


if __name__ == "__main__":
    main()
