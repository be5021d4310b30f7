"""Scores tagging and identifiers on BioRED, and counts the curated statements whose two ends are found.

python -m benchmarks.entities --data ../shared
"""

import argparse
import csv
import importlib.util
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType

from eventmine.document import Document, Normalization
from eventmine.entities.identifiers import identify
from eventmine.entities.ncbi import ncbi_identifiers
from eventmine.entities.tagger import BUNDLED, Tagger
from eventmine.entities.types import CHEMICAL, DISEASE, GENE_TYPES, PROTEIN, VARIANT
from scripts.entity_corpora import Abstract, held_out, read_pubtator

Annotate = Callable[[Sequence[Document]], list[Document]]


def precision_recall_f(gold: set, found: set) -> tuple[float, float, float]:
    right = 100 * len(gold & found)
    return right / max(len(found), 1), right / max(len(gold), 1), 2 * right / max(len(gold) + len(found), 1)


def biored_scores(abstracts: Sequence[Abstract], annotate: Annotate) -> dict[str, tuple[float, float, float]]:
    """Mentions by type and exact offsets, and identifiers as a set for each abstract. Families count as genes."""
    gold, found = defaultdict(set), defaultdict(set)
    documents = annotate([Document(abstract.name, abstract.text) for abstract in abstracts])
    for abstract, document in zip(abstracts, documents, strict=True):
        for mention in abstract.mentions:
            gold[mention.type].add((abstract.name, mention.start, mention.end))
            gold[f"{mention.type} identifiers"] |= {(abstract.name, id) for id in mention.identifiers}
        identifiers = ncbi_identifiers(document)
        for span in document.entities:
            type = PROTEIN if span.type in GENE_TYPES else span.type
            found[type].add((abstract.name, span.start, span.end))
            exported = [id for id in identifiers.get(span.id, ()) if id.startswith(("NCBIGene:", "MESH:"))]
            found[f"{type} identifiers"] |= {(abstract.name, id) for id in exported}
    measures = [PROTEIN, CHEMICAL, DISEASE, VARIANT, *(f"{type} identifiers" for type in (PROTEIN, CHEMICAL, DISEASE))]
    return {measure: precision_recall_f(gold[measure], found[measure]) for measure in measures}


def load_scorer(statements: Path) -> ModuleType:
    specification = importlib.util.spec_from_file_location("score", statements / "score.py")
    assert specification and specification.loader
    scorer = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(scorer)
    return scorer


def both_ends(folder: Path, scorer: ModuleType, annotate: Annotate) -> float:
    """The percentage of answers whose subject and object are both named in their text, by the scorer's rule."""
    texts = [Document(path.stem, path.read_text(encoding="utf-8")) for path in sorted(folder.glob("texts/*.txt"))]
    names = {}
    for document in annotate(texts):
        standard = defaultdict(list)
        for normalization in document.all(Normalization):
            standard[normalization.target].append(normalization.name)
        written = [name for span in document.entities for name in standard[span.id] or [document.quote(span)]]
        names[document.name] = set(map(scorer.standard, written))

    with (folder / "answers.tsv").open(encoding="utf-8", newline="") as file:
        answers = list(csv.DictReader(file, delimiter="\t"))
    found = 0
    for answer in answers:
        found += all(scorer.accepted(answer[end]) & names[answer["document"]] for end in ("subject", "object"))
    return 100 * found / len(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared"), help="the folder of the corpora")
    parser.add_argument("--tagger", type=Path, default=BUNDLED)
    parser.add_argument("--held-out", action="store_true", help="score the held-out training abstracts, for a pilot")
    options = parser.parse_args()
    tagger = Tagger.load(options.tagger)

    def annotate(documents: Sequence[Document]) -> list[Document]:
        return identify(tagger.tag(documents))

    development = options.data / "entities" / "biored-devel.pubtator"
    abstracts = held_out(options.data) if options.held_out else list(read_pubtator(development))
    started = time.process_time()
    scores = biored_scores(abstracts, annotate)
    words = sum(len(abstract.text.split()) for abstract in abstracts)
    print(f"{words / (time.process_time() - started):,.0f} words in a second of CPU time")
    for measure, (precision, recall, f) in scores.items():
        print(f"{measure:22} precision {precision:.1f}  recall {recall:.1f}  F {f:.1f}")

    scorer = load_scorer(options.data / "statements")
    for name in ("signor", "bel", "bel-wide", "plain"):
        print(f"{name:22} both ends {both_ends(options.data / 'statements' / name, scorer, annotate):.1f}")


if __name__ == "__main__":
    main()
