"""The database's tables as they are today. The migrations in db/ build them."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
)

metadata = MetaData()

# Compared byte by byte on both databases, so that they sort alike and a prefix is a range.
Key = Text().with_variant(Text(collation="C"), "postgresql")


class Time(TypeDecorator[datetime]):
    """UTC, stored without a zone because SQLite has none."""

    impl, cache_ok = DateTime, True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def _table(name: str, /, *keys: Any, optional: tuple[str, ...] = (), **columns: Any) -> Table:
    others = (Column(column, type, nullable=column in optional) for column, type in columns.items())
    first = [key for key in keys if isinstance(key, Column)]
    indexes = [key for key in keys if isinstance(key, Index)]
    return Table(name, metadata, *first, *others, *indexes)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _document(**options: bool) -> Column[int]:
    return Column("document_id", Integer, ForeignKey("documents.id"), nullable=False, **options)  # type: ignore[arg-type]


settings = _table("settings", Column("name", Text, primary_key=True), value=JSON)

# The first layer: what was imported or suggested.
# `revision` counts a document's changes, and `baseline` is the revision that gave it its suggestions.
# `stale` says that the third layer is behind. `origin` is the name that it had in its file.
# `opening` is its first sentence, which stands in for an unknown `title`.
# A `blind` document gets no suggestions from a model. `reviews_needed` is set where it differs from the project's.
documents = _table(
    "documents",
    _id(),
    Column("blind", Boolean, nullable=False, server_default=false()),
    Column("reviews_needed", Integer),
    Index("documents_by_name", "name", unique=True),
    Index("documents_by_stale", "stale"),
    *(Index(f"documents_by_{column}", column) for column in ("digest", "origin", "pmid", "pmcid", "doi")),
    name=Key,
    origin=Key,
    opening=Text,
    pmid=Key,
    pmcid=Key,
    doi=Key,
    title=Text,
    year=Text,
    journal=Text,
    digest=Text,
    extracted=Boolean,
    deleted=Boolean,
    revision=Integer,
    baseline=Integer,
    stale=Boolean,
    updated=Time,
)
contents = _table(
    "contents",
    _document(primary_key=True),
    entities_given=Boolean,
    sentences=JSON,
    sections=JSON,
    abbreviations=JSON,
    text=Text,
    suggestions=Text,
)
originals = _table("originals", _document(primary_key=True), content=LargeBinary)  # the PDF that it was read from

# The second layer: each curator's decisions. `steps` is an append-only log, and a review's `sheet` is its sum.
# `undo` and `redo` are the tops of two stacks of steps, which `below` links. `digest` marks an imported review.
# `joined` says that its curator has gone over to the review that is shared for settling.
reviews = _table(
    "reviews",
    _id(),
    _document(),
    Column("joined", Boolean, nullable=False, server_default=false()),
    Index("reviews_by_document", "document_id", "curator", unique=True),
    Index("reviews_by_curator", "curator", "active", "finished", "document_id"),
    optional=("digest", "undo", "redo"),
    curator=Text,
    active=Boolean,
    finished=Boolean,
    baseline=Integer,
    digest=Text,
    undo=Integer,
    redo=Integer,
    sheet=Text,
)
steps = _table(
    "steps",
    _id(),
    Column("review_id", Integer, ForeignKey("reviews.id"), nullable=False),
    Index("steps_by_review", "review_id", "revision"),
    optional=("below", "receipt"),
    revision=Integer,
    curator=Text,
    time=Time,
    action=Text,
    summary=Text,
    below=Integer,
    receipt=Text,  # the browser's id for an edit, so that one sent twice is made once
    selection=JSON,
    before=Text,
    after=Text,
)

# Who does what: see staffing.py. `reservations` has the document that the queue last gave each curator.
# `openings` has the time at which each curator first saw a document.
assignments = _table(
    "assignments",
    _document(primary_key=True),
    Column("curator", Text, primary_key=True),
    Index("assignments_by_curator", "curator", "kind", "document_id"),
    kind=Text,
)
reservations = _table("reservations", Column("curator", Text, primary_key=True), _document(), time=Time)
openings = _table("openings", _document(primary_key=True), Column("curator", Text, primary_key=True), time=Time)

# The third layer: the settled result, in the forms that lists, search and the graph need. See index.py.
summaries = _table(
    "summaries",
    _document(primary_key=True),
    status=Text,
    events=Integer,
    pending=Integer,
    decisions=Integer,
    progress=Float,
    curators=JSON,
    folded=Text,
)
tallies = _table("tallies", _document(index=True), model=Text, kind=Text, accepted=Integer, rejected=Integer)
used_names = _table("used_names", _document(primary_key=True), revision=Integer, names=Text)  # of the schema's names
sentences = _table(
    "sentences",
    _document(primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    start=Integer,
    stop=Integer,
    folded=Text,
)
facts = _table(
    "facts",
    _document(),
    Index("facts_by_place", "document_id", "place"),
    Index("facts_by_name", "name", "document_id", "place", "type", "role", "sentence"),
    Index("facts_by_identifier", "identifier", "document_id", "place", "type", "role", "sentence"),
    Index("facts_by_type", "type", "document_id", "place", "role", "sentence"),
    Index("facts_by_role", "role", "document_id", "place", "sentence"),
    place=Integer,
    sentence=Integer,
    annotation=Text,
    type=Text,
    state=Text,
    role=Text,
    name=Key,
    identifier=Key,
    words=Text,
    marks=Text,
)

# A row of `evidence` is a statement in a sentence. `statements` merges the equal ones. See statement_index.py.
_STATEMENT_KEY: dict[str, Any] = {"subject": Key, "effect": Text, "object": Key, "aspect": Text, "negated": Boolean}
evidence = _table(
    "evidence",
    _document(index=True),
    Index("evidence_by_statement", "statement", "document_id", "place", "section", "reviewed"),
    optional=("confidence",),
    statement=Key,
    place=Integer,
    **_STATEMENT_KEY,
    subject_name=Key,
    object_name=Key,
    speculated=Boolean,
    wording=Text,
    confidence=Float,
    reviewed=Boolean,
    paper=Text,
    section=Text,
    sentence=Integer,
    annotation=Text,
    marks=Text,
)
statements = _table(
    "statements",
    Column("key", Key, primary_key=True),
    Index("statements_by_subject", "subject"),
    Index("statements_by_object", "object"),
    Index("statements_by_aspect", "aspect"),
    opposite=Key,
    **_STATEMENT_KEY,
    subject_name=Key,
    object_name=Key,
    speculated=Boolean,
    papers=Integer,
    sentences=Integer,
    reviewed=Integer,
    confidence=Float,
    sections=Integer,  # a bit for each kind
    conflict=Boolean,
    novelty=Text,
)
stale_statements = _table("stale_statements", Column("key", Key, primary_key=True))
known = _table(  # what the user's own database has, by the file that it was loaded from
    "known",
    Index("known_by_ends", "subject", "object"),
    Index("known_by_source", "source"),
    source=Key,
    **_STATEMENT_KEY,
)
synonyms = _table("synonyms", _document(index=True), Index("synonyms_by_name", "name", "other"), name=Key, other=Key)

versions = _table(
    "versions",
    _id(),
    optional=("comparison", "base_corpus"),
    name=Text,
    base=Text,
    base_corpus=Text,
    curator=Text,
    created=Time,
    learned=JSON,
    comparison=JSON,
    verdict=Text,
    activated=Boolean,
)
jobs = _table(
    "jobs",
    _id(),
    optional=("base_corpus", "version"),
    kind=Text,
    curator=Text,
    base_corpus=Text,
    state=Text,
    claimed=Boolean,
    stage=Text,
    fraction=Float,
    message=Text,
    started=Time,
    version=Text,
)
