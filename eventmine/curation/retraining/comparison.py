"""Judges a retrained model against the one in use, on reviewed documents that neither has learned from."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import sqrt
from typing import Any, NamedTuple

from eventmine.curation.editing.annotation_set import reach
from eventmine.curation.queries.tallies import ATTRIBUTES, ENTITIES, EVENTS, KINDS, RELATIONS, annotation_kind
from eventmine.document import Annotation, Attribute, Document, Layer, Span, without_dangling
from eventmine.extraction.manifest import fingerprint
from eventmine.phrasing import Phrases, counted, type_name
from eventmine.scoring import Scores, matches, score

# With fewer annotations to find, one of them moves F by several points, and the comparison would be a toss of a coin.
FEWEST = 20
_SETBACK = 10  # points of F on one kind, for which no gain on another makes up
_MOST_DOCUMENTS, _MOST_EXAMPLES = 200, 200
_TASKS = {ENTITIES: "entities", EVENTS: "core", RELATIONS: "relations", ATTRIBUTES: "attributes"}

# A model's answers to the held-out documents, for each kind of annotation that it is judged by.
Answers = Mapping[str, Sequence[Document]]


class ChangedAnswer(NamedTuple):
    """An annotation that only one of the two models finds, and whether the curators have it too."""

    document: str
    phrase: str
    correct: bool


class ComparedScore(NamedTuple):
    """How many annotations the curators have of a kind or a type, and the two models' F on them, in percent."""

    reviewed: int
    old_f: float
    new_f: float


@dataclass(frozen=True)
class Comparison:
    """`old_f` and `new_f` are means over `by_kind`. `kinds` gives the kind of each type in `by_type`."""

    documents: int
    annotations: int
    old_model: str
    old_f: float
    new_f: float
    by_type: dict[str, ComparedScore]
    gained: list[ChangedAnswer]
    lost: list[ChangedAnswer]
    by_kind: dict[str, ComparedScore] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)

    @property
    def setbacks(self) -> list[str]:
        """The kinds on which the new model is plainly worse."""
        measured = {kind: row for kind, row in self.by_kind.items() if row.reviewed >= FEWEST}
        return [kind for kind, row in measured.items() if row.new_f < row.old_f - _SETBACK]

    @property
    def worse(self) -> bool:
        return self.new_f < self.old_f or bool(self.setbacks)

    @property
    def conclusive(self) -> bool:
        """Whether it says anything of events or relations. Entities alone would not show that those are gone."""
        rows = (self.by_kind[kind] for kind in (EVENTS, RELATIONS) if kind in self.by_kind)
        return any(row.reviewed >= FEWEST and (row.old_f or row.new_f) for row in rows)

    @property
    def summary(self) -> str:
        held = counted(self.documents, "held-out document")
        summary = f"F {self.new_f:.1f} against {self.old_f:.1f} for {self.old_model}, on {held}"
        if len(self.by_kind) < 2:
            return summary
        parts = (f"{kind} {row.new_f:.1f} against {row.old_f:.1f}" for kind, row in self.by_kind.items())
        return f"{summary} ({', '.join(parts)})"

    def types_of(self, kind: str) -> dict[str, ComparedScore]:
        return {type: row for type, row in self.by_type.items() if self.kinds.get(type, EVENTS) == kind}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Comparison":
        data = dict(stored)
        if "events" in data:  # version 0.3 judged by events alone
            data["annotations"] = data.pop("events")
        data["by_kind"] = data.get("by_kind") or {EVENTS: (data["annotations"], data["old_f"], data["new_f"])}

        for side in ("gained", "lost"):
            data[side] = list(map(ChangedAnswer._make, data[side]))
        for table in ("by_type", "by_kind"):
            data[table] = {name: ComparedScore(*row) for name, row in data[table].items()}
        return cls(**data)


def hold_out(lessons: Sequence[Document], learned: Collection[str]) -> list[Document]:
    """Up to a quarter of the documents, from those with reviewed sentences whose text is not among `learned`.

    Half of those stay in training, or the trial could know nothing new. Empty if there is too little to tell.
    """
    scorable = [lesson for lesson in lessons if lesson.coverage and lesson.coverage.complete]
    fresh = [lesson for lesson in scorable if fingerprint(lesson.text) not in learned]
    fresh.sort(key=lambda lesson: fingerprint(lesson.text))  # as good as random, and repeatable

    held = fresh[: min(len(lessons) // 4, len(fresh) // 2, _MOST_DOCUMENTS)]
    return held if reviewed_counts(held).total() >= FEWEST else []


def reviewed_counts(lessons: Iterable[Document]) -> Counter[str]:
    """How many annotations of each kind the wholly reviewed sentences have."""
    counts: Counter[str] = Counter()
    for lesson in lessons:
        counts.update(kind for annotation in _reviewed(lesson, lesson) if (kind := annotation_kind(annotation)))
    return counts


def question(lesson: Document) -> Document:
    """A reviewed document without its answers."""
    context = lesson.coverage.context if lesson.coverage else ()
    unreviewed = (span for span in context if isinstance(span, Span) and span.layer is Layer.ENTITIES)
    return replace(lesson, annotations=(*lesson.entities, *unreviewed), coverage=None)


def compare(held: Sequence[Document], old_model: str, old: Answers, new: Answers) -> Comparison | None:
    """Score the two models in the reviewed sentences of `held`. None if those have too little of the answered kinds."""
    by_kind, by_type, kinds = {}, {}, {}
    gained, lost = [], []
    for kind in filter(new.__contains__, KINDS):
        old_scores, new_scores = Scores(), Scores()
        only_new, only_old = [], []
        for lesson, *answers in zip(held, old[kind], new[kind], strict=True):
            gold, before, after = (_scored_part(document, lesson, kind) for document in (lesson, *answers))
            old_scores += score(gold, before, _TASKS[kind])
            new_scores += score(gold, after, _TASKS[kind])
            only_new += _only_in(after, before, gold, kind)
            only_old += _only_in(before, after, gold, kind)
        if not new_scores.total.gold:
            continue

        by_kind[kind] = ComparedScore(new_scores.total.gold, old_scores.total.f, new_scores.total.f)
        for type in sorted({*old_scores.by_type, *new_scores.by_type}):
            old_score, new_score = old_scores.of([type]), new_scores.of([type])
            by_type[type], kinds[type] = ComparedScore(old_score.gold, old_score.f, new_score.f), kind
        gained += only_new[: _MOST_EXAMPLES // len(new)]
        lost += only_old[: _MOST_EXAMPLES // len(new)]

    overall = _mean(by_kind.values())
    if overall.reviewed < FEWEST:
        return None
    return Comparison(len(held), overall.reviewed, old_model, *overall[1:], by_type, gained, lost, by_kind, kinds)


def _mean(rows: Collection[ComparedScore]) -> ComparedScore:
    """Each kind counts by the square root of its number, so that a rare one adds little noise and none is drowned."""
    total_weight = sum(sqrt(row.reviewed) for row in rows)
    old_f = new_f = 0.0
    for row in rows:
        share = sqrt(row.reviewed) / total_weight
        old_f += share * row.old_f
        new_f += share * row.new_f
    return ComparedScore(sum(row.reviewed for row in rows), old_f, new_f)


def _reviewed(document: Document, lesson: Document) -> list[Annotation]:
    """The document's annotations that stand where the lesson is complete."""
    complete = lesson.coverage.complete if lesson.coverage else ()

    def inside(annotation: Annotation) -> bool:
        return any(start <= document.anchor(annotation.id).start < end for start, end in complete)

    return [annotation for annotation in document.annotations if annotation_kind(annotation) and inside(annotation)]


def _scored_part(document: Document, lesson: Document, kind: str) -> Document:
    """The reviewed annotations of one kind, with what they refer to."""
    own = (annotation.id for annotation in _reviewed(document, lesson) if annotation_kind(annotation) == kind)
    ids = reach(own, lambda id: document[id].references)
    if kind != ENTITIES:
        ids |= {given.id for given in (*document.entities, *document.equivalences)}
    kept = (annotation for annotation in document.annotations if annotation.id in ids)
    return document.with_annotations(without_dangling(kept))


def _only_in(one: Document, other: Document, gold: Document, kind: str) -> list[ChangedAnswer]:
    _, shared = matches(other, one, _TASKS[kind])
    _, correct = matches(gold, one, _TASKS[kind])
    phrases = Phrases(one)

    changed = []
    for annotation in one.annotations:
        if annotation_kind(annotation) == kind and annotation.id not in shared:
            changed.append(ChangedAnswer(one.name, _in_words(annotation, phrases), annotation.id in correct))
    return changed


def _in_words(annotation: Annotation, phrases: Phrases) -> str:
    if isinstance(annotation, Span):
        return f"{phrases.of(annotation)} ({type_name(annotation.type)})"
    if isinstance(annotation, Attribute):
        value = "" if annotation.value is None else f": {annotation.value}"
        return f"{phrases[annotation.target]} ({type_name(annotation.type)}{value})"
    return phrases.of(annotation)
