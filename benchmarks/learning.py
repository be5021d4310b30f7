"""What retraining gains from a curator, simulated from gold annotations.

python -m benchmarks.learning [--parts curve drift holding queue time] [--data ../shared] [--work build/paper]

The base is the linear model of ge11/train, since the bundled encoder has learned from id11 and ge13.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import mean

from benchmarks.paper import BOTH, Runs, header, row, total
from eventmine.curation.uncertainty import uncertainty
from eventmine.document import Coverage, Document, Layer, without_dangling
from eventmine.extraction.adaptation import adapt
from eventmine.extraction.memory import Memory
from eventmine.extraction.model import Model
from eventmine.extraction.training import train
from eventmine.scoring import matches

REVIEWED = 40


def shuffled(documents: Sequence[Document], seed: int = 0) -> list[Document]:
    return random.Random(seed).sample(list(documents), len(documents))


def only_rejecting(gold: Document, suggested: Document) -> Document:
    """A curator who rejects each wrong event and looks at nothing else."""
    _, right = matches(gold, suggested)
    wrong = tuple(event for event in suggested.events if event.id not in right)
    others = tuple(each for each in suggested.annotations if each.layer is Layer.ANSWERS and each not in wrong)
    kept = without_dangling(each for each in suggested.annotations if each.layer is Layer.ENTITIES)
    return replace(suggested, annotations=kept, near_misses=(), coverage=Coverage((), wrong, others))


def corrections_held(gold: Document, before: Document, after: Document) -> list[list[bool]]:
    """For each event that the curator added and each one rejected, whether extracting again agrees."""
    found, right = matches(gold, before)
    found_now, repeated = matches(gold, after)[0], matches(before, after, strict=True)[0]
    added = [event.id in found_now for event in gold.events if event.id not in found]
    return [added, [event.id not in repeated for event in before.events if event.id not in right]]


class Simulation(Runs):
    fields = ("id11", "cg13")

    @property
    def base(self) -> Model:
        return self.model("ge11", "+PR+FE", BOTH)

    @property
    def new_papers(self) -> list[Document]:
        known = {each.name.split("-")[1] for each in self.read("ge11", "train")}
        return shuffled([each for each in self.read("ge13", "train") if each.name.split("-")[1] not in known])[
            :REVIEWED
        ]

    def f(self, corpus: str, model: Model) -> float:
        return total(self.scores(corpus, model)).total.f

    def part_curve(self) -> None:
        sizes = (5, 10, 20, REVIEWED)
        others = ("with ge11/train", "corrections alone", "concatenated")
        header("Core F on devel, by reviewed documents", "Corpus", "0", *map(str, sizes), *(f"40, {n}" for n in others))
        base, corpus = self.base, self.read("ge11", "train")
        for name in self.fields:
            reviewed = shuffled(self.read(name, "train"))[:REVIEWED]
            curve = [self.f(name, adapt(base, reviewed[:size], cache=self.cache)) for size in sizes]
            rivals = (
                adapt(base, reviewed, corpus, self.cache),
                train(reviewed, BOTH, cache=self.cache),
                train([*corpus, *reviewed], BOTH, cache=self.cache),
            )
            row(name, self.f(name, base), *curve, *(self.f(name, model) for model in rivals))

    def part_drift(self) -> None:
        header("Core F on ge11/devel after 40 sections of ge13's new papers", "Base", "Retrained", "With ge11/train")
        base = self.base
        models = (adapt(base, self.new_papers, source, self.cache) for source in (None, self.read("ge11", "train")))
        row(self.f("ge11", base), *(self.f("ge11", model) for model in models))

    def part_holding(self) -> None:
        header("Corrections that hold on the same text", "Corpus", "Review", "Added", "Rejected", "All")
        for name in ("ge13", "id11", "cg13"):
            base, gold = self.base, self.new_papers if name == "ge13" else shuffled(self.read(name, "train"))[:REVIEWED]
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
                for order in (queue, *(shuffled(gold, seed) for seed in range(3))):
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
                for each in shuffled(self.read(name, "train"))[:REVIEWED]:
                    for path in (self.data / "corpora" / name / "train").glob(f"{each.name}.*"):
                        shutil.copy(path, folder)

                def timed(*arguments: object, workspace: Path = Path(scratch, "workspace")) -> int:
                    start = time.perf_counter()
                    command = [sys.executable, "-m", "eventmine", *map(str, arguments), "--workspace", str(workspace)]
                    subprocess.run(command, check=True, capture_output=True)
                    return round(time.perf_counter() - start)

                timed("import", folder, "--reviewed")
                shutil.copytree(Path(scratch, "workspace"), Path(scratch, "second"))
                row(name, "none", timed("retrain"))
                if name != "cg13":
                    continue
                corpus = self.data / "corpora" / "ge11" / "train"
                seconds = timed("retrain", "--base-corpus", corpus, workspace=Path(scratch, "second"))
                row(name, "ge11/train, parsing included", seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["curve", "drift", "holding", "queue", "time"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    options = parser.parse_args()
    for part in options.parts:
        getattr(Simulation(options.data, options.work), f"part_{part}")()


if __name__ == "__main__":
    main()
