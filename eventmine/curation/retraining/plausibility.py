"""Checks a version that cannot be scored: does it suggest about as much as the model in use?

That needs no answers, so it runs on text that nobody has reviewed. It catches a model that has collapsed or floods.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from eventmine.curation.retraining.comparison import FEWEST_EVENTS, in_reviewed_sentences, question
from eventmine.document import Document, without_dangling
from eventmine.extraction.memory import Memory
from eventmine.phrasing import counted

if TYPE_CHECKING:
    from eventmine.extraction.model import Model

_CHARACTERS = 20_000  # of text to check on: about 15 abstracts
_COLLAPSE = 1 / 4  # of what the old model finds
_FLOOD = 2  # times what the old model finds, and times what the curators' own annotations would lead one to expect


def objection(
    old_name: str,
    old: "Model",
    new: "Model",
    unreviewed: Iterable[Document],
    corrections: Sequence[Document],
    cache: Path | None = None,
) -> str | None:
    """Why the new model should not replace the old one, as a sentence; None if its output is plausible.

    Where unreviewed text runs short, the corrected texts make up the rest. Both models read them as if for the first
    time, without their records of reviewed sentences.
    """
    texts = list(_sample(chain(unreviewed, (_as_new(document, old) for document in corrections))))
    before = list(replace(old, memory=Memory()).pipe(texts, cache=cache))
    after = list(replace(new, memory=Memory()).pipe(texts, cache=cache))
    expected = _events_per_character(corrections) * sum(len(document.text) for document in texts)

    def finds(noun: str, new_count: int, old_count: int) -> str:
        where = counted(len(texts), "document")
        return f"In {where}, {old_name} finds {old_count:,} {noun} and this version finds {new_count:,}."

    old_events, new_events = _count(before, "events"), _count(after, "events")
    old_entities, new_entities = _count(before, "entities"), _count(after, "entities")
    advice = "Check that no document was finished, or imported as reviewed, without its annotations."
    if _collapsed(new_events, old_events):
        return f"{finds('events', new_events, old_events)} {advice}"
    if _collapsed(new_entities, old_entities):
        return f"{finds('entities', new_entities, old_entities)} {advice}"
    if new_events > _FLOOD * max(old_events, expected) + FEWEST_EVENTS:
        return f"{finds('events', new_events, old_events)} Finish a few documents, to show it what is not an event."
    return None


def _as_new(correction: Document, old: "Model") -> Document:
    """A corrected text without its answers. One with no entities is raw text, if the model can tag that."""
    asked = question(correction)
    return asked if asked.entities else replace(asked, entities_given=not old.config.tag_entities)


def _collapsed(new_count: int, old_count: int) -> bool:
    return old_count >= FEWEST_EVENTS and new_count < _COLLAPSE * old_count


def _count(documents: Iterable[Document], kind: str) -> int:
    return sum(len(getattr(document, kind)) for document in documents)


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


def _events_per_character(corrections: Sequence[Document]) -> float:
    """How dense the curators' events are: in wholly reviewed sentences, or in all their text if that is denser."""
    reviewed_length = reviewed_events = 0
    for document in corrections:
        reviewed_length += sum(end - start for start, end in document.coverage.complete) if document.coverage else 0
        reviewed_events += len(in_reviewed_sentences(document, document).events)
    length = sum(len(document.text) for document in corrections)
    return max(reviewed_events / max(reviewed_length, 1), _count(corrections, "events") / max(length, 1))
