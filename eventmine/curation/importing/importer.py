"""One import: plans each document, runs the model where it is needed, and stores a batch at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from eventmine.curation.editing.annotation_set import IMPORTED, AnnotationSet
from eventmine.curation.importing import rows
from eventmine.curation.importing.loading import loaded_model
from eventmine.curation.importing.plan import Action, Arrival, Plan, Policy, follows_pubmed, plan
from eventmine.curation.importing.result import Imported
from eventmine.curation.papers import find_twins
from eventmine.curation.queries.index import reindex
from eventmine.curation.queries.statement_index import merge_stale
from eventmine.curation.reviews import ReviewTransaction
from eventmine.curation.store import naming
from eventmine.curation.store.curators import known_name
from eventmine.curation.store.location import resolve_model
from eventmine.curation.store.records import BATCH, Record, batches, load_records
from eventmine.curation.store.tables import documents
from eventmine.curation.workspace import Workspace, widen_schema
from eventmine.errors import InputError
from eventmine.extraction.manifest import read_manifest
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
_CURATED = (
    "not imported, as its annotations would replace a curated document of that name; "
    "ask to replace it (--replace), which keeps the old one among the deleted"
)


class Importer:
    def __init__(
        self, workspace: Workspace, policy: Policy, schema: Schema | None, on_error: OnError, progress: Progress
    ) -> None:
        self._workspace, self._on_error, self._progress = workspace, on_error, progress
        self._model, self._result = workspace.active_model, Imported()
        self._manifest = read_manifest(resolve_model(workspace.folder, self._model))
        with workspace.writing() as connection:
            self._policy = policy._replace(curator=known_name(connection, policy.curator))
            widen_schema(connection, self._manifest.schema | (schema or Schema()))
        self._given_types: set[str] = set()  # of the entities that the model was given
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
                namesakes = _namesakes(connection, batch)
            plans = [plan(arrival, namesakes[arrival.document.name], self._policy) for arrival in batch]
            new = [arrival for arrival, planned in zip(batch, plans, strict=True) if planned.action in _NEW_CONTENT]

            report("Finding events" if any(map(self._extracts, new)) else "Importing", done + len(batch) / 4)
            prepared = self._prepare(new)
            report("Importing", done + len(batch) * 3 / 4)
            self._store(batch, prepared)
            done += len(batch)
            report("Reading", done)

    def withdraw(self, names: Sequence[str]) -> None:
        """Delete the records that PubMed has deleted, but for those that someone has worked on."""
        for batch in batches(names):
            with self._workspace.writing() as connection:
                for _, record in _pubmed_records(connection, batch):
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
        if note := self._manifest.schema_for(self._given_types).unused_note(self._given_types):
            notes.append(note)
        if self._unanchored:
            notes.append(unanchored_note(self._unanchored))
        return result

    def _withdraw(self, connection: Connection, record: Record) -> None:
        if record.row.deleted:
            return
        if follows_pubmed(record):
            connection.execute(
                documents.update().where(documents.c.id == record.row.id), {"deleted": True, "stale": True}
            )
            self._result.removed.append(record.row.name)
        else:
            note = f"{record.row.name}: PubMed has deleted this citation. It is kept, as it holds more than that."
            self._result.notes.append(note)

    def _extracts(self, arrival: Arrival) -> bool:
        return not (self._policy.finishes(arrival) or brings_answers(arrival.document))

    def _prepare(self, arrivals: Sequence[Arrival]) -> dict[str, rows.Content]:
        """Their contents, by name."""
        prepared, wanted = {}, []
        for arrival in arrivals:
            if self._extracts(arrival):
                wanted.append(arrival.document)
            else:
                prepared[arrival.document.name] = rows.content_of(arrival.document, IMPORTED)

        results = loaded_model(self._workspace, self._model).pipe(wanted) if wanted else ()
        for given, result in zip(wanted, results, strict=True):
            prepared[given.name] = rows.content_of(replace(result, entities_given=given.entities_given), self._model)
        return prepared

    def _store(self, batch: Sequence[Arrival], prepared: dict[str, rows.Content]) -> None:
        """The model ran outside this transaction, so what to do is decided again inside it."""
        names = [arrival.document.name for arrival in batch]
        errors: list[InputError] = []
        taken: dict[int, tuple[Arrival, Action]] = {}
        touched: set[int] = set()
        with self._workspace.writing() as connection:
            namesakes = _namesakes(connection, batch)
            for name, arrival in zip(names, batch, strict=True):
                records = namesakes[name]
                if any(record.row.id in touched for record in records):  # one that was renamed has two names
                    records = _namesakes(connection, [arrival])[name]
                touched.update(record.row.id for record in records)

                planned = plan(arrival, records, self._policy)
                if planned.action is Action.REFUSE:
                    errors.append(InputError(name, None, _CURATED))
                elif planned.action in _NEW_CONTENT and name not in prepared:
                    errors.append(InputError(name, None, "was changed by someone else meanwhile; try again"))
                elif planned.target:
                    self._amend(connection, arrival, planned, prepared.get(name, {}), names)
                    taken[planned.target.row.id] = arrival, planned.action
                else:
                    taken[self._insert(connection, arrival, planned, prepared[name], names)] = arrival, Action.ADD
            self._complete(connection, taken, touched)
        for error in errors:
            self._on_error(error)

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
        return rows.insert(connection, name, arrival, content, self._extracts(arrival))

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
            self._given_types.update(span.type for span in arrival.document.entities)
        if self._policy.reviewed and not self._policy.finishes(arrival):
            self._unanswered.append(name)

    def _complete(self, connection: Connection, taken: dict[int, tuple[Arrival, Action]], touched: set[int]) -> None:
        """Start the reviews of what was stored, and bring the schema and the index up to date."""
        changed = {id: arrival for id, (arrival, action) in taken.items() if action not in (Action.KEEP, Action.IGNORE)}
        learned = Schema.learn(arrival.document for arrival in changed.values())
        widen_schema(connection, learned | self._manifest.schema_for(self._given_types))

        updated = [id for id, (_, action) in taken.items() if action is Action.UPDATE]
        for record in load_records(connection, documents.c.id.in_(updated)):
            for owner in record.reviews:  # who have undone all their edits, and so start from the new suggestions
                review = ReviewTransaction(connection, record, self._policy.curator, owner)
                review.begin(record.suggestions, "Imported again")

        finished = [id for id, arrival in changed.items() if self._policy.finishes(arrival)]
        written = {}
        for record in load_records(connection, documents.c.id.in_(finished)):
            written[record.row.id] = self._add_review(connection, record, changed[record.row.id])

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


def _namesakes(connection: Connection, arrivals: Sequence[Arrival]) -> dict[str, list[Record]]:
    """For each arrival's name, the documents that have it or were imported under it."""
    names = [arrival.document.name for arrival in arrivals]
    found: dict[str, dict[int, Record]] = {name: {} for name in names}
    for record in load_records(connection, documents.c.name.in_(names) | documents.c.origin.in_(names)):
        for name in found.keys() & {record.row.name, record.row.origin}:
            found[name][record.row.id] = record

    revised = [arrival.document.name for arrival in arrivals if arrival.revises]
    for name, record in _pubmed_records(connection, revised):
        found[name][record.row.id] = record
    return {name: list(records.values()) for name, records in found.items()}


def _pubmed_records(connection: Connection, names: Sequence[str]) -> Iterator[tuple[str, Record]]:
    """The documents that came as these PubMed records, from whichever folder."""
    by_citation = {name.rpartition("/")[2]: name for name in names}
    pmids = [citation.removeprefix("PMID-") for citation in by_citation]
    for record in load_records(connection, documents.c.pmid.in_(pmids)) if pmids else ():
        if name := by_citation.get(record.row.origin.rpartition("/")[2]):
            yield name, record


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
