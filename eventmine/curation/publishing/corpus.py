"""Builds a corpus's files, and writes them to a folder or a zip."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection, select

from eventmine import formats
from eventmine.curation.editing.annotation_set import KEPT
from eventmine.curation.editing.consensus import Status
from eventmine.curation.exporting import as_document, left_out_note
from eventmine.curation.project import read_project
from eventmine.curation.publishing import anonymity
from eventmine.curation.publishing.card import DataCard
from eventmine.curation.publishing.census import Census
from eventmine.curation.publishing.excerpts import excerpt
from eventmine.curation.publishing.splits import SPLITS, SplitPlan, deal, parse_shares, remember
from eventmine.curation.queries.index import current
from eventmine.curation.store.records import Record, storable, stream_records
from eventmine.curation.store.tables import documents, summaries
from eventmine.curation.team.agreement_scores import measure_agreement
from eventmine.curation.workspace import Workspace, read_setting, write_setting
from eventmine.document import Annotation, Document, Normalization, Note, without_dangling
from eventmine.errors import EventMineError
from eventmine.formats.annotations import brat_conf
from eventmine.formats.files.output import OutputFolder
from eventmine.phrasing import counted
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

CARD = "README.md"
# Those that can be read again. The others are reports.
CORPUS_FORMATS = ("brat", "standoff", *(name for name, format in formats.FORMATS.items() if format.reader))
_DESCRIPTION = "published description"


@dataclass(frozen=True)
class PublishOptions:
    """How to publish.

    Parameters
    ----------
    splits, seed
        The percentages of documents for train, devel and test, and the seed that deals them out.
    format
        One of `CORPUS_FORMATS`.
    title, licence
        For the data card.
    curator_names
        Name the curators in the card, and leave e-mail addresses in the guidelines. By default curators are numbered.
    notes
        Keep the curators' notes on annotations.
    """

    splits: Sequence[float] | str = SplitPlan.shares
    seed: int = SplitPlan.seed
    format: str = "brat"
    title: str = ""
    licence: str = ""
    curator_names: bool = False
    notes: bool = False


@dataclass(frozen=True)
class Published:
    """The card, the names of each split's documents, and what else the publisher should know."""

    card: DataCard
    splits: dict[str, list[str]]
    notes: list[str]

    def __str__(self) -> str:
        sizes = ", ".join(f"{len(names):,} in {split}" for split, names in self.splits.items())
        return " ".join([f"Published {counted(self.card.census.documents, 'document')}: {sizes}.", *self.notes])


def latest_options(workspace: Workspace) -> PublishOptions:
    """The splits, seed, format, title and licence of the last publication, or the defaults."""
    with workspace.reading() as connection:
        plan = SplitPlan.latest(connection)
        return PublishOptions(plan.shares, plan.seed, **read_setting(connection, _DESCRIPTION, {}))


def publish(workspace: Workspace, out: Path | str, progress: Progress = silent, **options: Any) -> Published:
    """Write the finished documents into `train`, `devel` and `test` in a folder, with a data card as `README.md`.

    `options` are the fields of `PublishOptions`; those not given are as in `latest_options`. An earlier edition in the
    folder is brought up to date. If a file of it has been changed or added since, nothing is written.
    """
    out = Path(out)
    formats.guard_output(out, ())
    files, published = _build(workspace, replace(latest_options(workspace), **options), progress)

    # A document that was renamed, deleted or dealt anew must not stay behind in its old split.
    present = (path.relative_to(out) for split in SPLITS for path in (out / split).rglob("*") if path.is_file())
    earlier = [path.as_posix() for path in present if not any(part.startswith(".") for part in path.parts)]
    OutputFolder(out, "publish").write(dict.fromkeys(earlier) | files)
    _make_latest(workspace, published.card)
    return published


def publish_zip(workspace: Workspace, progress: Progress = silent, **options: Any) -> tuple[bytes, Published]:
    """What `publish` would put in a folder."""
    files, published = _build(workspace, replace(latest_options(workspace), **options), progress)
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    _make_latest(workspace, published.card)
    return content.getvalue(), published


def _make_latest(workspace: Workspace, card: DataCard) -> None:
    with workspace.writing() as connection:
        card.plan.make_latest(connection)
        write_setting(connection, _DESCRIPTION, {"format": card.format, "title": card.title, "licence": card.licence})


def _build(workspace: Workspace, options: PublishOptions, progress: Progress) -> tuple[dict[str, bytes], Published]:
    plan = SplitPlan(parse_shares(options.splits), options.seed)
    if options.format not in CORPUS_FORMATS:
        raise EventMineError(f"{options.format!r} is no format for a corpus; choose one of {', '.join(CORPUS_FORMATS)}")

    with current(workspace) as connection:
        ids, left_out = _finished(connection)
        progress("Dealing out the splits", 0)
        dealt = deal(connection, ids, plan)
        edition = _Edition(options, _schema(connection, ids), len(ids), progress)
        for split in SPLITS:
            edition.add_split(connection, split, [id for id in ids if dealt.splits[id] == split])

    card, addresses = _card(workspace, edition, plan)
    with workspace.writing() as connection:
        remember(connection, plan, dealt)

    notes = [f"Left out {left_out_note(left_out)}."] if left_out else []
    notes += edition.remarks(plan)
    if dealt.moved:
        notes.append(f"In another split than in the last publication: {counted(dealt.moved, 'document')}.")
    if addresses:
        notes.append(f"E-mail addresses taken out of the guidelines: {addresses:,}.")
    return {CARD: card.markdown().encode(), **edition.files}, Published(card, edition.names, notes)


def _finished(connection: Connection) -> tuple[list[int], Counter[str]]:
    """The finished documents' ids, and the others' number by status."""
    query = select(documents.c.id, summaries.c.status).join(summaries).where(~documents.c.deleted)
    rows = connection.execute(query.order_by(documents.c.name)).all()
    ids = [id for id, status in rows if status == Status.FINISHED]
    others = Counter(status for _, status in rows if status != Status.FINISHED)
    if not ids:
        waiting = f": {left_out_note(others)}" if others else ""
        raise EventMineError(f"No document is finished, so there is nothing to publish{waiting}.")
    return ids, others


def _schema(connection: Connection, ids: Sequence[int]) -> Schema:
    """A project's own schema, whole. Any other has a model's types too, so only those that the corpus uses are kept."""
    project = read_project(connection)
    if project.own:
        return project.schema
    used: set[str] = set()
    for record in stream_records(connection, ids):
        used.update(annotation.type for annotation in record.settled.annotation_set.having(*KEPT))
    return project.schema.without(project.schema.types - used)


@dataclass
class _Edition:
    """The splits' files by their paths, as they are made."""

    options: PublishOptions
    schema: Schema
    total: int
    progress: Progress
    files: dict[str, bytes] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)
    census: Census = field(default_factory=Census)
    losses: Counter[str] = field(default_factory=Counter)
    private_notes: int = 0
    unread: int = 0
    wholly_unread: list[str] = field(default_factory=list)

    def add_split(self, connection: Connection, split: str, ids: Sequence[int]) -> None:
        self.names[split] = []
        if not ids:
            return
        format, schema = self.options.format, self.schema
        content, written = formats.write_zip(self._documents(connection, split, ids), format, schema)
        self.losses += written.losses
        with ZipFile(BytesIO(content)) as archive:
            self.files |= {f"{split}/{name}": archive.read(name) for name in archive.namelist()}
        # Every format needs the schema beside it, and each split must stand by itself.
        self.files.setdefault(f"{split}/{brat_conf.NAME}", brat_conf.annotation_conf(schema).encode())

    def _documents(self, connection: Connection, split: str, ids: Sequence[int]) -> Iterator[Document]:
        for record in stream_records(connection, ids):
            self.progress("Writing the corpus", self.census.documents / self.total)
            document = self._for_readers(record)
            if not document.text:
                self.wholly_unread.append(document.name)
                continue
            self.census.add(split, record, document)
            self.names[split].append(document.name)
            yield document

    def _for_readers(self, record: Record) -> Document:
        """The settled version, without what only its curators had a use for."""
        settled = record.settled.annotation_set
        document = as_document(record.paper, settled)
        kept: list[Annotation] = []
        for annotation in document.annotations:
            if isinstance(annotation, Note) and not self.options.notes:
                self.private_notes += 1
            elif isinstance(annotation, Normalization):
                kept.append(replace(annotation, reasons=(), alternatives=()))
            else:  # the reasons of a settled difference name its curators
                kept.append(replace(annotation, reasons=()) if annotation.reasons else annotation)

        document = document.with_annotations(without_dangling(kept))
        if not settled.skipped:
            return document
        read = excerpt(document, settled.complete(len(document.text)))
        self.unread += len(document.annotations) - len(read.annotations)
        return read

    def remarks(self, plan: SplitPlan) -> list[str]:
        remarks = formats.Written(self.options.format, losses=self.losses).notes()
        if empty := [split for split in plan.wanted if not self.names[split]]:
            remarks.append(f"There are too few different texts to fill {' and '.join(empty)}.")
        if self.census.partly_read:
            remarks.append(
                f"Cut to the text that was read: {counted(self.census.partly_read, 'document')}, "
                f"leaving out {counted(self.unread, 'annotation')} in the rest."
            )
        if self.wholly_unread:
            remarks.append(f"Left out, since no sentence was read to its end: {', '.join(self.wholly_unread)}.")
        if self.private_notes:
            remarks.append(f"Curators' notes left out: {self.private_notes:,}.")
        return remarks


def _card(workspace: Workspace, edition: _Edition, plan: SplitPlan) -> tuple[DataCard, int]:
    """The card, and how many addresses were taken out of its guidelines."""
    options, curators = edition.options, edition.census.curators
    # Of all documents: leaving out those that are still disputed would flatter the figures.
    agreement = measure_agreement(workspace, progress=edition.progress)
    guidelines, addresses = workspace.guidelines(), 0

    if not options.curator_names:
        others = {curator for pair in agreement.pairs for curator in pair.curators}.difference(curators)
        numbered = anonymity.numbered([*curators, *sorted(others)])
        curators, agreement = [numbered[curator] for curator in curators], anonymity.renamed(agreement, numbered)
        guidelines, addresses = anonymity.without_addresses(guidelines)

    title, licence = storable(options.title).strip() or "An annotated corpus", storable(options.licence).strip()
    return DataCard(title, licence, options.format, plan, edition.census, curators, agreement, guidelines), addresses
