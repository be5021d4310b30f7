"""The paper's Tables 3, 4 and 5 with the linear pipeline, and what each general method adds.

python -m benchmarks.paper [--tables 3 4 5 methods] [--data ../shared] [--work build/paper]

Parses and models are kept in the work folder, so a second run only scores. Delete it after changing the code.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import eventmine
from benchmarks.coreference import PAPER_DEVEL, table3
from eventmine.document import Document
from eventmine.extraction.config import Config
from eventmine.extraction.model import Model
from eventmine.extraction.training.from_corpus import train
from eventmine.scoring import Scores, randomization_test, score
from eventmine.syntax.training import train_parser

BASE = Config(parse_modification=False, feature_extension=False, tag_entities=False)
PR, FE = replace(BASE, parse_modification=True), replace(BASE, feature_extension=True)
BOTH = replace(PR, feature_extension=True)
SIMPLE = ("Gene_expression", "Transcription", "Protein_catabolism", "Phosphorylation", "Localization")
KINDS = (SIMPLE, ("Binding",), ("Regulation", "Positive_regulation", "Negative_regulation"))
TABLE_4 = {
    "Base": (BASE, (79.41, 49.18, 46.78, 58.15)),
    "+PR": (PR, (78.60, 50.92, 47.32, 58.34)),
    "+FE": (FE, (80.31, 48.69, 47.31, 58.51)),
    "+PR+FE": (BOTH, (80.16, 50.52, 47.48, 58.81)),
}


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    row(*cells)
    row(*["---"] * len(cells))


def total(scores: Sequence[Scores]) -> Scores:
    return sum(scores, Scores())


def significance(scores: Sequence[Scores], base: Sequence[Scores]) -> str:
    return "" if scores is base else f"{randomization_test(base, scores):.3f}"


class Runs:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work, self.cache = data, work, work / "parses"

    def read(self, corpus: str, split: str) -> list[Document]:
        return list(eventmine.read(self.data / "corpora" / corpus / split))

    def kept(
        self,
        name: str,
        documents: Sequence[Document],
        config: Config,
        sources: Sequence[Sequence[Document]] = (),
        stack: Sequence[Model] = (),
    ) -> Model:
        """Train a model, unless the work folder has it."""
        if not (folder := self.work / name).exists():
            train(documents, config, sources, stack, self.cache).save(folder)
        return eventmine.load(folder)

    def model(self, corpus: str, name: str, config: Config, source: str = "", stack: Sequence[Model] = ()) -> Model:
        sources = [self.read(source, "train")] if source else []
        return self.kept(f"{corpus} {name}", self.read(corpus, "train"), config, sources, stack)

    def scores(self, corpus: str, model: Model, task: str = "core") -> list[Scores]:
        gold = self.read(corpus, "devel")
        return [score(*pair, task) for pair in zip(gold, model.pipe(gold, cache=self.cache), strict=True)]

    def table_3(self) -> None:
        header("Table 3: coreference, protein mode", "Method", "Set", "Recall", "Precision", "F")
        row("the paper's figures", "devel", *PAPER_DEVEL)
        for method, split, result, _ in table3(self.data / "corpora" / "coref11"):
            row(method, split, result.recall, result.precision, result.f)

    def table_4(self) -> None:
        header("Table 4: GE09 core F (the paper's in brackets)", "", "Simple", "Binding", "Regulation", "All", "p")
        base: list[Scores] = []
        for name, (config, paper) in TABLE_4.items():
            scores = self.scores("ge09", self.model("ge09", name, config))
            base = base or scores
            ours = [*(total(scores).of(types).f for types in KINDS), total(scores).total.f]
            row(name, *(f"{a:.2f} ({b:.2f})" for a, b in zip(ours, paper, strict=True)), significance(scores, base))

    def table_5(self) -> None:
        header("Table 5: F on the development sets", "Corpus", "System", "F", "The paper's", "p against Base")

        def compare(corpus: str, task: str, *systems: tuple[str, Model, float | str]) -> None:
            base: list[Scores] = []
            for name, model, paper in systems:
                scores = self.scores(corpus, model, task)
                base = base or scores
                row(f"{corpus} {task}", name, total(scores).total.f, paper, significance(scores, base))

        def system(corpus: str, name: str, config: Config, paper: float | str, **how: object) -> tuple:
            return name, self.model(corpus, name, config, **how), paper

        compare("ge09", "core", system("ge09", "Base", BASE, 58.15), system("ge09", "+PR+FE", BOTH, 58.81))
        compare("ge11", "core", system("ge11", "Base", BASE, 55.67), system("ge11", "+PR+FE", BOTH, 56.73))
        compare("ge11", "modifications", system("ge11", "+PR+FE", BOTH, "26.24 (test set)"))
        adapted = system("id11", "+DA", BASE, 49.64, source="ge11")
        best = system("id11", "+PR+FE+DA", BOTH, 51.24, source="ge11")
        added = system("id11", "+PR+FE, concatenated", replace(BOTH, instance_weighting=False), 50.58, source="ge11")
        compare("id11", "full", system("id11", "Base", BASE, 47.88), adapted, best, added)
        compare(
            "epi11",
            "full",
            system("epi11", "Base", BASE, 50.96),
            system("epi11", "+DA", BASE, 52.26, stack=[adapted[1]]),
            system("epi11", "+PR+FE+DA", BOTH, 52.39, stack=[best[1]]),
        )
        compare("cg13", "full", system("cg13", "+PR+FE", BOTH, ""))

    def table_methods(self) -> None:
        header("The general methods: GE09 core", "System", "F", "p against +PR+FE")
        second = self.work / "genia-parser"
        if not second.exists():
            train_parser(sorted((self.data / "treebanks" / "genia-ud").glob("*.conllu")), second, passes=6)
        systems = {
            "+PR+FE": BOTH,
            "without cross-validation": replace(BOTH, cross_validation=False),
            "without dictionary expansion": replace(BOTH, dictionary_expansion=False),
            "without type generalisation": replace(BOTH, type_generalisation=False),
            "without trigger filtering": replace(BOTH, trigger_filtering=False),
            "with a second parser from genia-ud": replace(BOTH, parsers=(str(second.resolve()),)),
        }
        base: list[Scores] = []
        for name, config in systems.items():
            scores = self.scores("ge09", self.model("ge09", name, config))
            base = base or scores
            row(name, total(scores).total.f, significance(scores, base))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tables = ["3", "4", "5", "methods"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    options = parser.parse_args()
    for table in options.tables:
        getattr(Runs(options.data, options.work), f"table_{table}")()


if __name__ == "__main__":
    main()
