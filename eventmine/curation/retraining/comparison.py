"""Judges a retrained model against the one in use, on reviewed documents that neither has learned from."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from eventmine.curation.editing.annotation_set import reach
from eventmine.document import Document, Event, Layer, Span, without_dangling
from eventmine.extraction.manifest import fingerprint
from eventmine.phrasing import Phrases, counted
from eventmine.scoring import Scores, matches, score

# With fewer events to find, one of them moves F by several points, and the comparison would be a toss of a coin.
FEWEST_EVENTS = 20
_MOST_DOCUMENTS, _MOST_EXAMPLES = 200, 200


class ChangedEvent(NamedTuple):
    """An event that only one of the two models finds, and whether the curators have it too."""

    document: str
    phrase: str
    correct: bool


@dataclass(frozen=True)
class Comparison:
    """Core F in percent. `by_type` gives each type's reviewed events, its old F and its new F."""

    documents: int
    events: int
    old_model: str
    old_f: float
    new_f: float
    by_type: dict[str, tuple[int, float, float]]
    gained: list[ChangedEvent]
    lost: list[ChangedEvent]

    @property
    def worse(self) -> bool:
        return self.new_f < self.old_f

    @property
    def summary(self) -> str:
        held = counted(self.documents, "held-out document")
        return f"F {self.new_f:.1f} against {self.old_f:.1f} for {self.old_model}, on {held}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Comparison":
        gained, lost = (list(map(ChangedEvent._make, data[side])) for side in ("gained", "lost"))
        by_type = {type: tuple(row) for type, row in data["by_type"].items()}
        return replace(cls(**data), by_type=by_type, gained=gained, lost=lost)


def hold_out(lessons: Sequence[Document], learned: Collection[str]) -> list[Document]:
    """Up to a quarter of the documents, from those with reviewed sentences whose text is not among `learned`.

    Half of those stay in training, or the trial could know nothing new. Empty if there is too little to tell.
    """
    scorable = [lesson for lesson in lessons if lesson.coverage and lesson.coverage.complete]
    fresh = [lesson for lesson in scorable if fingerprint(lesson.text) not in learned]
    fresh.sort(key=lambda lesson: fingerprint(lesson.text))  # as good as random, and repeatable

    held = fresh[: min(len(lessons) // 4, len(fresh) // 2, _MOST_DOCUMENTS)]
    events = sum(len(in_reviewed_sentences(lesson, lesson).events) for lesson in held)
    return held if events >= FEWEST_EVENTS else []


def question(lesson: Document) -> Document:
    """A reviewed document without its answers."""
    context = lesson.coverage.context if lesson.coverage else ()
    unreviewed = (span for span in context if isinstance(span, Span) and span.layer is Layer.ENTITIES)
    return replace(lesson, annotations=(*lesson.entities, *unreviewed), coverage=None)


def compare(held: Sequence[Document], old_model: str, old: Iterable[Document], new: Iterable[Document]) -> Comparison:
    """Score the two models' answers to `held`, in its reviewed sentences only."""
    old_scores, new_scores, gained, lost = Scores(), Scores(), [], []
    for lesson, *answers in zip(held, old, new, strict=True):
        gold, before, after = (in_reviewed_sentences(document, lesson) for document in (lesson, *answers))
        old_scores += score(gold, before)
        new_scores += score(gold, after)
        gained += _only_in(after, before, gold)
        lost += _only_in(before, after, gold)

    by_type = {}
    for type in sorted({*old_scores.by_type, *new_scores.by_type}):
        old_score, new_score = old_scores.of([type]), new_scores.of([type])
        by_type[type] = old_score.gold, old_score.f, new_score.f
    totals = old_scores.total.gold, old_model, old_scores.total.f, new_scores.total.f
    return Comparison(len(held), *totals, by_type, gained[:_MOST_EXAMPLES], lost[:_MOST_EXAMPLES])


def in_reviewed_sentences(document: Document, lesson: Document) -> Document:
    """The document with only the events that stand where the lesson is complete."""
    complete = lesson.coverage.complete if lesson.coverage else ()

    def inside(event: Event) -> bool:
        return any(start <= document.anchor(event.id).start < end for start, end in complete)

    ids = reach((event.id for event in document.events if inside(event)), lambda id: document[id].references)
    ids |= {given.id for given in (*document.entities, *document.equivalences)}
    kept = (annotation for annotation in document.annotations if annotation.id in ids)
    return document.with_annotations(without_dangling(kept))


def _only_in(one: Document, other: Document, gold: Document) -> list[ChangedEvent]:
    _, shared = matches(other, one)
    _, correct = matches(gold, one)
    phrases = Phrases(one)
    own = (event.id for event in one.events if event.id not in shared)
    return [ChangedEvent(one.name, phrases[id], id in correct) for id in own]
