"""Checks a version that cannot be scored: does it suggest about as much as the model in use?

That needs no answers, so it runs on text that nobody has reviewed. It catches a model that has collapsed or floods.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from eventmine.curation.project import Project
from eventmine.curation.queries.tallies import ENTITIES, EVENTS, RELATIONS, annotation_kind
from eventmine.curation.retraining.comparison import FEWEST, question, reviewed_counts
from eventmine.document import Document, without_dangling
from eventmine.extraction.memory import Memory
from eventmine.phrasing import counted
from eventmine.schema import Schema

if TYPE_CHECKING:
    from eventmine.extraction.model import Model

_CHARACTERS = 20_000  # of text to check on: about 15 abstracts
_COLLAPSE = 1 / 4  # of what the old model finds
_FLOOD = 2  # times what the old model finds, and times what the curators' own annotations would lead one to expect
_NO_PROJECT = Project(Schema())


def objection(
    old_name: str,
    old: "Model",
    new: "Model",
    unreviewed: Iterable[Document],
    corrections: Sequence[Document],
    cache: Path | None = None,
    project: Project = _NO_PROJECT,
) -> str | None:
    """Why the new model should not replace the old one, as a sentence; None if its output is plausible.

    Where unreviewed text runs short, the corrected texts make up the rest. Both models read them as if for the first
    time, without their records of reviewed sentences. Only what the `project` would show its curators counts.
    """
    texts = list(_sample(chain(unreviewed, (_as_new(document, old) for document in corrections))))
    before, after = (_counts(answers(replace(model, memory=Memory()), project, texts, cache)) for model in (old, new))

    def finds(kind: str) -> str:
        where = counted(len(texts), "document")
        return f"In {where}, {old_name} finds {before[kind]:,} {kind} and this version finds {after[kind]:,}."

    # To a project that annotates relations in their place, the base model's events are no loss.
    annotated = _counts(corrections)
    wanted = [EVENTS] if annotated[EVENTS] or not annotated[RELATIONS] else []
    for kind in (*wanted, RELATIONS, ENTITIES):
        if before[kind] >= FEWEST and after[kind] < _COLLAPSE * before[kind]:
            advice = "Check that no document was finished, or imported as reviewed, without its annotations."
            return f"{finds(kind)} {advice}"

    length = sum(len(document.text) for document in texts)
    for kind in (EVENTS, RELATIONS):
        if after[kind] > _FLOOD * max(before[kind], _per_character(corrections, kind) * length) + FEWEST:
            return f"{finds(kind)} Finish a few documents, to show it where there are none."
    return None


def answers(model: "Model", project: Project, questions: Iterable[Document], cache: Path | None) -> list[Document]:
    """What the project's curators would be shown."""
    asked = [project.for_model(document, model.schema) for document in questions]
    return [project.from_model(answer) for answer in model.pipe(asked, cache=cache)]


def _as_new(correction: Document, old: "Model") -> Document:
    """A corrected text without its answers. One with no entities is raw text, if the model can tag that."""
    asked = question(correction)
    return asked if asked.entities else replace(asked, entities_given=not old.config.tag_entities)


def _counts(documents: Iterable[Document]) -> Counter[str | None]:
    return Counter(annotation_kind(annotation) for document in documents for annotation in document.annotations)


def _sample(documents: Iterable[Document]) -> Iterator[Document]:
    """The first of these documents, the last one cut short."""
    room = _CHARACTERS
    for document in documents:
        if len(document.text) >= room:
            inside = without_dangling(span for span in document.entities if span.end <= room)
            yield Document(document.name, document.text[:room], inside, document.entities_given)
            return
        room -= len(document.text)
        yield document


def _per_character(corrections: Sequence[Document], kind: str) -> float:
    """How dense the curators' annotations are: in wholly reviewed sentences, or in all their text if that is denser."""
    reviewed_length = 0
    for document in corrections:
        reviewed_length += sum(end - start for start, end in document.coverage.complete) if document.coverage else 0
    length = sum(len(document.text) for document in corrections)
    in_reviewed = reviewed_counts(corrections)[kind] / max(reviewed_length, 1)
    return max(in_reviewed, _counts(corrections)[kind] / max(length, 1))
