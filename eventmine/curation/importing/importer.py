"""One import: plans each document, runs the model where it is needed, and stores a batch at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet
from eventmine.curation.importing import rows
from eventmine.curation.importing.admitting import Admission
from eventmine.curation.importing.loading import extracted
from eventmine.curation.importing.namesakes import find_namesakes, pubmed_records
from eventmine.curation.importing.plan import (
    Action,
    Arrival,
    Plan,
    Policy,
    follows_pubmed,
    plan,
    received,
)
from eventmine.curation.importing.result import Imported
from eventmine.curation.papers import find_twins
from eventmine.curation.project import Project, admit_suggestions, read_project
from eventmine.curation.project.usage import names_in, record_names
from eventmine.curation.queries.index import reindex
from eventmine.curation.queries.statement_index import merge_stale
from eventmine.curation.retraining import automatic
from eventmine.curation.reviews import ReviewTransaction
from eventmine.curation.store import naming
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.records import BATCH, Record, batches, load_records
from eventmine.curation.store.staffing import project_number
from eventmine.curation.store.tables import documents
from eventmine.curation.workspace import Workspace
from eventmine.document import Document
from eventmine.errors import InputError
from eventmine.formats import brings_answers
from eventmine.formats.files.listing import OnError
from eventmine.formats.losses import unanchored_note
from eventmine.phrasing import counted
from eventmine.progress import Progress
from eventmine.schema import Schema

# A batch is one transaction, for which other curators' edits wait.
_BATCH_CHARACTERS = 200_000
_NAMES_IN_A_NOTE = 10
_NEW_CONTENT = (Action.ADD, Action.UPDATE)
_REFUSALS = {
    Action.REFUSE: (
        "not imported, as its annotations would replace a curated document of that name; "
        "ask to replace it (--replace), which keeps the old one among the deleted"
    ),
    Action.LEAVE_TO_LEAD: "not imported, as it would restore or change a document, which only a lead can do",
}


class _Prepared(NamedTuple):
    content: rows.Content
    answer: Document | None = None  # the model's


class _Taken(NamedTuple):
    arrival: Arrival
    action: Action
    suggestions: Document | None

    @property
    def names(self) -> set[str]:
        """Those of the schema that it was stored with."""
        found: set[str] = set()
        for document in filter(None, (self.arrival.document, self.suggestions)):
            unsettled = (*document.coverage.rejected, *document.coverage.context) if document.coverage else ()
            found |= names_in((*document.annotations, *document.near_misses, *unsettled))
        return found


class Importer:
    def __init__(
        self, workspace: Workspace, policy: Policy, schema: Schema | None, on_error: OnError, progress: Progress
    ) -> None:
        self._workspace, self._on_error, self._progress = workspace, on_error, progress
        self._model, self._result = workspace.active_model, Imported()
        self._admission = Admission(workspace, self._model, policy)
        with workspace.writing() as connection:
            curator, independent = known_name(connection, policy.curator), project_number(connection) > 1
            self._policy = policy._replace(curator=curator, independent=independent)
            self._admission.begin(connection, schema)
        self._without_answers: list[str] = []  # blind documents whose files had some
        self._not_blind: list[str] = []
        self._unanswered: list[str] = []
        self._unanchored = 0

    def add(self, arrivals: Iterable[Arrival], expected: int) -> None:
        """`expected` is a guess at their number, for the progress bar."""
        done = 0

        def report(stage: str, count: float) -> None:
            self._progress(stage, count / expected if count <= expected and expected else count / (count + BATCH))

        report("Reading", 0)
        for batch in _in_batches(arrivals):
            with self._workspace.reading() as connection:
                namesakes, project = find_namesakes(connection, batch), read_project(connection)
            new = []
            for arrival in batch:
                records = namesakes[arrival.document.name]
                arrival = received(arrival, records, self._policy, project)
                has_content = plan(arrival, records, self._policy).action in _NEW_CONTENT
                if has_content and not (self._extracts(arrival) and self._admission.refusal(project, arrival.document)):
                    new.append(arrival)

            report("Finding events" if any(map(self._extracts, new)) else "Importing", done + len(batch) / 4)
            prepared = self._prepare(new, project)
            report("Importing", done + len(batch) * 3 / 4)
            self._store(batch, prepared)
            done += len(batch)
            report("Reading", done)

    def withdraw(self, names: Sequence[str]) -> None:
        """Delete the records that PubMed has deleted, but for those that someone has worked on."""
        for batch in batches(names):
            with self._workspace.writing() as connection:
                for _, record in pubmed_records(connection, batch):
                    self._withdraw(connection, record)

    def finish(self) -> Imported:
        merge_stale(self._workspace)  # now, so that the Statements page opens at once
        result, notes = self._result, self._result.notes
        if result.replaced:
            notes.append(f"Replaced {_listed(result.replaced)}. What was there is among the deleted documents.")
        if result.removed:
            notes.append(f"Moved to the deleted documents, as PubMed has deleted them: {_listed(result.removed)}.")
        if self._unanswered:
            notes.append(
                f"Not taken as reviewed, having no answers: {_listed(self._unanswered)}. "
                "To say that a text has no events, give it an empty .a2."
            )
        if self._without_answers:
            notes.append(
                f"Blind, so only the entities were taken from the annotations of {_listed(self._without_answers)}. "
                "To keep the rest, import it as a curator's finished work (--reviewed)."
            )
        if self._not_blind:
            notes.append(
                f"Not blind, being there already with annotations: {_listed(self._not_blind)}. "
                "To start afresh, ask to replace them (--replace)."
            )
        notes += self._admission.notes(bool(result.extracted))
        if self._unanchored:
            notes.append(unanchored_note(self._unanchored))
        if self._policy.reviewed and (job := automatic.start_if_due(self._workspace)):
            notes.append(job.started_note)
        return result

    def _withdraw(self, connection: Connection, record: Record) -> None:
        if record.row.deleted:
            return
        if not self._policy.as_lead:
            note = f"{record.row.name}: PubMed has deleted this citation. It is kept, as only a lead can delete it."
            self._result.notes.append(note)
        elif follows_pubmed(record):
            connection.execute(
                documents.update().where(documents.c.id == record.row.id), {"deleted": True, "stale": True}
            )
            self._result.removed.append(record.row.name)
        else:
            note = f"{record.row.name}: PubMed has deleted this citation. It is kept, as it holds more than that."
            self._result.notes.append(note)

    def _extracts(self, arrival: Arrival) -> bool:
        return not (arrival.blind or self._policy.finishes(arrival) or brings_answers(arrival.document))

    def _prepare(self, arrivals: Sequence[Arrival], project: Project) -> dict[str, _Prepared]:
        """The slow part of storing them, by name."""
        prepared, wanted = {}, []
        for arrival in arrivals:
            if self._extracts(arrival):
                wanted.append(arrival.document)
            else:
                prepared[arrival.document.name] = _Prepared(rows.content_of(arrival.document))
        if not wanted:
            return prepared

        questions = [project.for_model(document, self._admission.manifest.schema) for document in wanted]
        self._admission.given_types.update(span.type for question in questions for span in question.entities)
        for given, answer in zip(wanted, extracted(self._workspace, self._model, questions), strict=True):
            prepared[given.name] = _Prepared(rows.content_of(given, answer.sentences), answer)
        return prepared

    def _store(self, batch: Sequence[Arrival], prepared: dict[str, _Prepared]) -> None:
        """The model ran outside this transaction, so what to do is decided again inside it."""
        names = [arrival.document.name for arrival in batch]
        errors: list[InputError] = []
        taken: dict[int, _Taken] = {}
        touched: set[int] = set()
        with self._workspace.writing() as connection:
            namesakes, project = find_namesakes(connection, batch), read_project(connection)
            for name, sent in zip(names, batch, strict=True):
                records = namesakes[name]
                if any(record.row.id in touched for record in records):  # one that was renamed has two names
                    records = find_namesakes(connection, [sent])[name]
                touched.update(record.row.id for record in records)

                arrival = received(sent, records, self._policy, project)
                planned = plan(arrival, records, self._policy)
                if refusal := self._refusal(arrival, planned.action, project, name in prepared):
                    errors.append(InputError(name, None, refusal))
                    continue

                self._note_blindness(sent, arrival, planned)
                id, stored = self._take(connection, arrival, planned, prepared.get(name), names)
                taken[id] = _Taken(arrival, planned.action, stored)
            self._complete(connection, taken, touched)
        for error in errors:
            self._on_error(error)

    def _refusal(self, arrival: Arrival, action: Action, project: Project, is_prepared: bool) -> str | None:
        if action in _REFUSALS:
            return _REFUSALS[action]
        if action in (*_NEW_CONTENT, Action.REVIEW) and (refusal := self._admission.refusal(project, arrival.document)):
            return refusal
        if action in _NEW_CONTENT and not is_prepared:
            return "was changed by someone else meanwhile; try again"
        return None

    def _note_blindness(self, sent: Arrival, arrival: Arrival, planned: Plan) -> None:
        if not arrival.blind:
            return
        if planned.target and not planned.target.row.blind and planned.action is not Action.UPDATE:
            self._not_blind.append(planned.target.row.name)
        elif len(sent.document.annotations) > len(arrival.document.annotations):
            self._without_answers.append(arrival.document.name)

    def _take(
        self,
        connection: Connection,
        arrival: Arrival,
        planned: Plan,
        prepared: _Prepared | None,
        names: Collection[str],
    ) -> tuple[int, Document | None]:
        """Returns the stored document's id, and its suggestions if they are new."""
        content: rows.Content = {}
        suggestions = None
        if prepared and planned.action in _NEW_CONTENT:
            suggestions, source = self._start(arrival).document, IMPORTED
            if prepared.answer and self._extracts(arrival):
                suggestions = _with_given(admit_suggestions(connection, prepared.answer), arrival.document)
                source = self._model
            content = rows.with_suggestions(prepared.content, suggestions, source)

        if planned.target is None:
            return self._insert(connection, arrival, planned, content, names), suggestions
        self._amend(connection, arrival, planned, content, names)
        return planned.target.row.id, suggestions

    def _start(self, arrival: Arrival) -> Arrival:
        """What of it other curators start from."""
        return arrival.without_work() if self._policy.hides_work(arrival) else arrival

    def _insert(
        self, connection: Connection, arrival: Arrival, planned: Plan, content: rows.Content, names: Collection[str]
    ) -> int:
        given = arrival.document.name
        if old := planned.displaced:
            name = old.row.name
            naming.set_aside(connection, old.row.id, name)
        else:
            name = naming.free_name(connection, given, names)
            if name != given:
                self._result.notes.append(
                    f"{given}: another document has this name. Both are kept, this one as {name}."
                )
        (self._result.replaced if old and not old.row.deleted else self._result.added).append(name)
        self._count_content(name, arrival)
        return rows.insert(connection, name, self._start(arrival), content, self._extracts(arrival))

    def _amend(
        self, connection: Connection, arrival: Arrival, planned: Plan, content: rows.Content, names: Collection[str]
    ) -> None:
        """Act on the stored document of the same text. To import a deleted one is to restore it."""
        action, record, old = planned
        assert record
        result, id, name = self._result, record.row.id, record.row.name
        if action is Action.IGNORE:
            result.unchanged.append(name)
            result.notes.append(f"{name}: the workspace has a later wording, which stays.")
            return

        gained = rows.fill_in(connection, record, arrival)
        if old:
            naming.set_aside(connection, old.row.id, name := old.row.name)
            connection.execute(documents.update().where(documents.c.id == id), {"name": name})
        if old or record.row.deleted:
            name = naming.bring_back(connection, id, name, names)
            (result.replaced if old and not old.row.deleted else result.added).append(name)
        else:
            (result.updated if gained or action is not Action.KEEP else result.unchanged).append(name)
        if action is Action.UPDATE:
            rows.update(connection, record, arrival, content, self._extracts(arrival))
            self._count_content(name, arrival)
        elif self._policy.reviewed and not self._policy.finishes(arrival):
            self._unanswered.append(name)

    def _count_content(self, name: str, arrival: Arrival) -> None:
        self._unanchored += arrival.document.unanchored
        if self._extracts(arrival):
            self._result.extracted.append(name)
        if arrival.blind:
            self._result.blind.append(name)
        if self._policy.reviewed and not self._policy.finishes(arrival):
            self._unanswered.append(name)

    def _complete(self, connection: Connection, taken: dict[int, _Taken], touched: set[int]) -> None:
        """Start the reviews of what was stored, and bring the schema and the index up to date."""
        changed = {id: one.arrival for id, one in taken.items() if one.action not in (Action.KEEP, Action.IGNORE)}
        self._admission.grow(connection, [arrival.document for arrival in changed.values()])

        updated = [id for id, one in taken.items() if one.action is Action.UPDATE]
        for record in load_records(connection, documents.c.id.in_(updated)):
            for owner in record.reviews:  # who have undone all their edits, and so start from the new suggestions
                review = ReviewTransaction(connection, record, self._policy.curator, owner)
                review.begin(record.suggestions, "Imported again")

        finished = [id for id, arrival in changed.items() if self._policy.finishes(arrival)]
        written = {}
        for record in load_records(connection, documents.c.id.in_(finished)):
            written[record.row.id] = self._add_review(connection, record, changed[record.row.id])

        record_names(connection, {id: one.names for id, one in taken.items() if one.action is Action.ADD})
        stale = load_records(connection, documents.c.id.in_({*taken, *touched}) & documents.c.stale)
        reindex(connection, [replace(record, at_hand=written.get(record.row.id, {})) for record in stale])
        self._note_twins(connection, [record.row.name for record in stale if record.row.id in taken])

    def _add_review(self, connection: Connection, record: Record, arrival: Arrival) -> dict[str, AnnotationSet]:
        curator = self._policy.curator
        review = rows.as_review(replace(arrival.document, sentences=record.paper.sentences))
        ReviewTransaction(connection, record, curator, curator).begin(review, "Imported as reviewed", arrival.digest)
        return {curator: review}

    def _note_twins(self, connection: Connection, names: Sequence[str]) -> None:
        named: set[str] = set()
        for name, twins in find_twins(connection, names).items():
            if not named.issuperset(twins):
                self._result.notes.append(
                    f"{name}: by its ids, the same paper as {_listed(twins)}. Delete one of them."
                )
            named.add(name)


def _with_given(answer: Document, given: Document) -> Document:
    """What the file gave stays just as it was, though the model read it under other names."""
    own = {annotation: annotation for annotation in given.annotations}
    return answer.with_annotations(own.get(annotation, annotation) for annotation in answer.annotations)


def _in_batches(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    """No name comes twice in a batch, so that the second is planned once the first is stored."""
    batch: dict[str, Arrival] = {}
    size = 0
    for arrival in arrivals:
        if arrival.document.name in batch or len(batch) == BATCH or size >= _BATCH_CHARACTERS:
            yield list(batch.values())
            batch, size = {}, 0
        batch[arrival.document.name] = arrival
        size += len(arrival.document.text)
    if batch:
        yield list(batch.values())


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_IN_A_NOTE
    return ", ".join(names[:_NAMES_IN_A_NOTE]) + (f" and {counted(more, 'other')}" if more > 0 else "")
