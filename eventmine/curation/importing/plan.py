"""What to do with an arriving document, given those in the workspace that have or once had its name."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from eventmine.curation.editing.annotation_set import IMPORTED, STANDING, AnnotationSet
from eventmine.curation.editing.identity import Identities
from eventmine.curation.project import Project
from eventmine.curation.store.codec import dumps
from eventmine.curation.store.records import SHARED, Record
from eventmine.document import Document, Layer, without_dangling
from eventmine.formats import brings_answers
from eventmine.formats.finding import entities_only
from eventmine.formats.serialization import document_to_json


@dataclass(frozen=True)
class Arrival:
    """`revises` marks a record of PubMed's, whose latest wording counts. `original` is the PDF that it came from.

    `as_filed` is the document in its file's own names, where the project has since renamed some of them.
    `entities_apart` says that its entities are no part of its answers, as those of an `.a1` are not.
    """

    document: Document
    may_be_finished: bool
    revises: bool = False
    original: bytes | None = field(default=None, repr=False)
    entities_apart: bool = True
    blind: bool = False
    as_filed: Document | None = field(default=None, repr=False)

    @cached_property
    def digest(self) -> str:
        """Of the name, the text and the annotations. A citation or sections make no other document."""
        content = document_to_json(self.as_filed or self.document)
        for detail in ("citation", "sections"):
            content.pop(detail, None)
        return hashlib.blake2b(dumps(content).encode(), digest_size=16).hexdigest()

    def without_work(self) -> "Arrival":
        """A curator's finished document, as it was before they began."""
        document = given_entities(self.document)
        if not self.entities_apart:
            document = document.with_annotations(())
        return replace(self, document=document, as_filed=None)


class Policy(NamedTuple):
    """The options of `import_files`. `independent` says that the project wants several reviews of each document."""

    curator: str
    reviewed: bool
    replace: bool
    blind: bool = False
    add_types: bool = False
    as_lead: bool = True
    independent: bool = False

    def finishes(self, arrival: Arrival) -> bool:
        return self.reviewed and arrival.may_be_finished

    def hides_work(self, arrival: Arrival, record: Record | None = None) -> bool:
        """Whether it is finished work that the next curator must not start from. `record` has its text already."""
        has_others = record is not None and (record.reviews_needed > 1 or bool(record.named - {self.curator}))
        return self.finishes(arrival) and (arrival.blind or self.independent or has_others)


class Action(Enum):
    ADD = auto()
    KEEP = auto()  # the workspace has it already, if perhaps among the deleted
    UPDATE = auto()  # the text is there, and its suggestions can give way with nothing lost
    REVIEW = auto()  # the text is there, and gains this curator's review
    IGNORE = auto()  # an earlier wording of a PubMed record
    REFUSE = auto()  # it would replace somebody's work
    LEAVE_TO_LEAD = auto()  # it would restore a document, or change what its curators start from


class Plan(NamedTuple):
    """`target` is the stored document to act on. `displaced` is one that must first give up its name."""

    action: Action
    target: Record | None = None
    displaced: Record | None = None


def received(arrival: Arrival, namesakes: Sequence[Record], policy: Policy, project: Project) -> Arrival:
    """The arrival as this workspace takes it: in today's names, and blind if it follows a blind document."""
    document = arrival.document
    if policy.blind or any(record.row.blind and _succeeds(arrival, record, policy) for record in namesakes):
        document = document if policy.finishes(arrival) else given_entities(document)
        arrival = replace(arrival, document=document, blind=True)

    renamed = project.from_file(document)
    return arrival if renamed is document else replace(arrival, document=renamed, as_filed=document)


def _succeeds(arrival: Arrival, record: Record, policy: Policy) -> bool:
    """Whether it is that document's text again, or a corrected text that is to take its place."""
    if record.row.text == arrival.document.text:
        return True
    replaces = policy.replace and record.row.name == arrival.document.name
    return not record.row.deleted and (replaces or (arrival.revises and follows_pubmed(record)))


def given_entities(document: Document) -> Document:
    """The document as blind work starts: with no answers, and nothing that a model made."""
    entities = entities_only(document)
    return entities.with_annotations(
        without_dangling(given for given in entities.annotations if given.confidence is None)
    )


def plan(arrival: Arrival, namesakes: Sequence[Record], policy: Policy) -> Plan:
    planned = _plan_for_lead(arrival, namesakes, policy)
    if policy.as_lead or planned.target is None:
        return planned
    if planned.action is Action.UPDATE and policy.finishes(arrival):
        return Plan(Action.REVIEW, planned.target)
    if planned.action is Action.UPDATE or planned.target.row.deleted:
        return Plan(Action.LEAVE_TO_LEAD)
    return planned


def _plan_for_lead(arrival: Arrival, namesakes: Sequence[Record], policy: Policy) -> Plan:
    document = arrival.document
    holder = next((record for record in namesakes if record.row.name == document.name), None)
    same_text = [record for record in namesakes if record.row.text == document.text]
    same_text.sort(key=lambda record: (record.row.deleted, record is not holder))
    if arrival.blind and not policy.finishes(arrival):
        if same_text and not same_text[0].row.blind and not same_text[0].row.deleted:
            return _plan_to_blind(arrival, same_text[0], policy)
        same_text = [record for record in same_text if record.row.blind]

    if arrival.revises:
        holder = next((record for record in namesakes if not record.row.deleted and follows_pubmed(record)), holder)
    rival = holder if holder and not holder.row.deleted else None

    if known := next((record for record in same_text if _has_it_all(record, arrival, policy)), None):
        if policy.replace and known is not holder:
            return Plan(Action.KEEP, known, displaced=holder)
        if known.row.deleted and rival and arrival.revises:
            return Plan(Action.IGNORE, rival)
        return Plan(Action.KEEP, known)

    if same_text and not same_text[0].row.deleted:
        return _plan_on_same_text(arrival, same_text[0], policy)
    if rival and not policy.replace and not (arrival.revises and follows_pubmed(rival)):
        return Plan(Action.ADD)
    return Plan(Action.ADD, displaced=holder)


def follows_pubmed(record: Record) -> bool:
    """Whether it is only a title and abstract from PubMed, which PubMed may revise or withdraw."""
    is_abstract = all(section.kind in ("title", "abstract") for section in record.paper.sections)
    return bool(record.row.pmid) and is_abstract and not _is_curated(record) and not _imported_ids(record.suggestions)


def _plan_to_blind(arrival: Arrival, record: Record, policy: Policy) -> Plan:
    """The text is there with suggestions."""
    if _can_give_way(record, arrival):
        return Plan(Action.UPDATE, record)
    return Plan(Action.ADD, displaced=record) if policy.replace else Plan(Action.KEEP, record)


def _can_give_way(record: Record, arrival: Arrival) -> bool:
    contents = _Contents(arrival, record)
    return not _is_curated(record) and contents.imported <= contents.arriving


def _plan_on_same_text(arrival: Arrival, record: Record, policy: Policy) -> Plan:
    if not policy.hides_work(arrival, record) and _can_give_way(record, arrival):
        return Plan(Action.UPDATE, record)
    own = record.reviews.get(policy.curator)
    if policy.finishes(arrival) and not (own and (own.active or own.joined)):
        return Plan(Action.REVIEW, record)
    if policy.replace:
        return Plan(Action.ADD, displaced=record)
    # A second copy would let one text be curated in two ways, and teach both.
    return Plan(Action.REFUSE if _is_curated(record) else Action.ADD)


def _has_it_all(record: Record, arrival: Arrival, policy: Policy) -> bool:
    """Whether a document of the same text already has all that the arrival brings."""
    if policy.finishes(arrival):
        own = record.reviews.get(policy.curator)
        if own and own.digest == arrival.digest:
            return True
        review = record.finished_reviews.get(policy.curator)
        return review is not None and _Contents(arrival, record).is_export_of(review)

    if arrival.digest == record.row.digest:
        return True
    if policy.replace:
        return False
    if arrival.digest in (review.digest for review in record.reviews.values()):
        return True
    contents, settled = _Contents(arrival, record), record.settled.annotation_set
    if not brings_answers(arrival.document):
        return contents.arriving <= contents.imported or (_is_curated(record) and contents.is_part_of(settled))
    if contents.arriving == contents.imported and not record.row.extracted:
        return True
    return _is_curated(record) and contents.is_export_of(settled)


def _is_curated(record: Record) -> bool:
    """Edits that were all undone are no work."""
    return bool(record.annotation_sets) or SHARED in record.reviews


def _imported_ids(suggestions: AnnotationSet) -> list[str]:
    return [id for id, entry in suggestions.entries.items() if entry.source == IMPORTED]


class _Contents:
    """Annotations as sets of numbers, by their content, since ids change from file to file."""

    def __init__(self, arrival: Arrival, record: Record) -> None:
        self._identities = Identities()
        self.arriving = self._standing(AnnotationSet.suggested(arrival.document, IMPORTED))
        numbers = self._identities(record.suggestions.annotations)
        self.imported = {numbers[id] for id in _imported_ids(record.suggestions)}

    def is_part_of(self, review: AnnotationSet) -> bool:
        return self.arriving <= self._standing(review)

    def is_export_of(self, review: AnnotationSet) -> bool:
        """The shared tasks' files have no place for coreference."""
        return self.is_part_of(review) and self._standing(review, without=Layer.COREFERENCE) <= self.arriving

    def _standing(self, review: AnnotationSet, without: Layer | None = None) -> set[int]:
        numbers = self._identities(review.annotations)
        return {numbers[annotation.id] for annotation in review.having(*STANDING) if annotation.layer is not without}
