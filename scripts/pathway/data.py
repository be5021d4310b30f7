"""The pathway model's annotated training text, grouped by whose conventions it follows."""

from collections.abc import Collection
from pathlib import Path

import eventmine
from eventmine.document import Document
from eventmine.extraction.training import joint
from scripts.pathway.corpora import restated
from scripts.pathway.perturbations import with_perturbations
from scripts.pathway.swaps import swaps
from scripts.pathway.templates import generated

TARGET = "pathway"
CORPORA = {TARGET: ("pc13", "cg13"), "genia": ("ge09", "ge13", "id11"), "modifications": ("epi11",)}
_SENTENCES_PER_TEMPLATE = 20


def read_corpus(data: Path, name: str) -> list[Document]:
    return list(eventmine.read(data / "corpora" / name / "train"))


def _documents(data: Path, task: str, without: Collection[str]) -> list[Document]:
    names = [name for name in CORPORA[task] if name not in without]
    documents = [restated(document) for name in names for document in read_corpus(data, name)]
    if task == "modifications":  # where no regulation is annotated, a perturbation has no effect to cause
        return documents
    return [with_perturbations(document) for document in documents]


def held_out_text(data: Path, without: Collection[str] = ()) -> list[Document]:
    """The target's documents that the model is calibrated on, and does not learn from."""
    return joint.split(_documents(data, TARGET, without))[1]


def annotated_text(data: Path, without: Collection[str]) -> dict[str, list[Document]]:
    tasks = {}
    for task in CORPORA:
        documents = _documents(data, task, without)
        if task == TARGET:
            documents, _ = joint.split(documents)
        tasks[task] = [*documents, *swaps(documents)]
    tasks[TARGET] += generated(_SENTENCES_PER_TEMPLATE)
    return tasks
