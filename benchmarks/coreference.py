"""The paper's Table 3: protein-mode scores on the COREF corpus, for each method.

python -m benchmarks.coreference [--corpus ../shared/corpora/coref11]
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from eventmine.coreference import Method, resolve, training
from eventmine.coreference.candidates import Chooser
from eventmine.coreference.ranker import Ranker
from eventmine.document import Document
from eventmine.formats import read
from eventmine.scoring import Score, evaluate
from eventmine.syntax.parse import Parse
from eventmine.syntax.parser import parse

CORPUS = Path(__file__).parents[2] / "shared" / "corpora" / "coref11"
PAPER_DEVEL = (53.5, 69.8, 60.5)
FOLDS = 5


class Row(NamedTuple):
    method: str
    split: str
    score: Score
    milliseconds: float  # a sentence, parsing aside


def _row(name: str, split: str, gold: list[Document], parses: list[Parse], methods: Sequence[str | Chooser]) -> Row:
    """The documents take the methods in turn."""
    start = time.process_time()
    answers = [
        resolve(document.with_annotations(document.entities), reading, methods[number % len(methods)], every=True)
        for number, (document, reading) in enumerate(zip(gold, parses, strict=True))
    ]
    milliseconds = 1000 * (time.process_time() - start) / sum(len(each.sentences) for each in parses)
    return Row(name, split, evaluate(gold, answers, "coref").total, milliseconds)


def _out_of_fold(gold: list[Document], parses: list[Parse]) -> list[Ranker]:
    examples = list(map(training.examples, gold, parses))
    return [
        Ranker(training.fit([each for number, own in enumerate(examples) if number % FOLDS != fold for each in own]))
        for fold in range(FOLDS)
    ]


def table3(corpus: Path = CORPUS, splits: Sequence[str] = ("train", "devel")) -> list[Row]:
    """A row for each method and split. On train, the learned ranker is cross-validated."""
    rows = []
    for split in splits:
        gold = list(read(corpus / split))
        parses = parse(gold)
        for method in Method:
            cross_validate = method is Method.LEARNED and split == "train"
            rows.append(_row(method, split, gold, parses, _out_of_fold(gold, parses) if cross_validate else [method]))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--splits", nargs="+", default=["train", "devel"])
    options = parser.parse_args()
    print("| Method | Split | Recall | Precision | F | ms a sentence |\n|---|---|---|---|---|---|")
    print("| As published | devel | {} | {} | {} | |".format(*PAPER_DEVEL))
    for method, split, score, milliseconds in table3(options.corpus, options.splits):
        print(
            f"| {method} | {split} | {score.recall:.1f} | {score.precision:.1f} | {score.f:.1f} | {milliseconds:.2f} |"
        )


if __name__ == "__main__":
    main()
