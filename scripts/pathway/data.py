"""The pathway model's annotated training text, grouped by whose conventions it follows."""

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


def annotated_text(data: Path) -> tuple[dict[str, list[Document]], list[Document]]:
    """The documents of each task, and those of the target that are held out for calibration."""
    tasks, held_out = {}, []
    for task, names in CORPORA.items():
        documents = [restated(document) for name in names for document in read_corpus(data, name)]
        if task != "modifications":  # where no regulation is annotated, a perturbation has no effect to cause
            documents = [with_perturbations(document) for document in documents]
        if task == TARGET:
            documents, held_out = joint.split(documents)
        tasks[task] = [*documents, *swaps(documents)]
    tasks[TARGET] += generated(_SENTENCES_PER_TEMPLATE)
    return tasks, held_out
