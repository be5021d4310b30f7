"""Papers' citations, sections and files; statements; names that can change; one spelling for each curator."""

import re
import unicodedata
from collections import defaultdict
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.execute("ALTER TABLE documents RENAME COLUMN title TO opening")
    for name in ("origin", "pmid", "pmcid", "doi"):
        op.add_column("documents", sa.Column(name, KEY, nullable=False, server_default=""))
        op.create_index(f"documents_by_{name}", "documents", [name])
    for name in ("title", "year", "journal"):
        op.add_column("documents", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    op.add_column("contents", sa.Column("sections", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("reviews", sa.Column("joined", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("steps", sa.Column("receipt", sa.Text(), nullable=True))
    op.add_column("summaries", sa.Column("folded", sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "originals",
        sa.Column("document_id", sa.Integer(), sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )

    _index_statements()

    connection = op.get_bind()
    _record_the_model(connection)
    _read_names(connection)
    _merge_spellings(connection)
    op.execute(
        "UPDATE reviews SET joined = TRUE WHERE document_id IN (SELECT document_id FROM reviews WHERE curator = '')"
    )
    op.execute("UPDATE documents SET stale = TRUE")  # so the next query fills the index anew


def _index_statements() -> None:
    op.drop_table("edges")
    op.execute("DELETE FROM facts")
    op.add_column("facts", sa.Column("identifier", KEY, nullable=False, server_default=""))
    op.create_index("facts_by_identifier", "facts", ["identifier", "document_id", "place", "type", "role", "sentence"])

    text, number, flag = sa.Text(), sa.Integer(), sa.Boolean()
    ends = {"subject": KEY, "effect": text, "object": KEY, "aspect": text, "negated": flag}
    named = ends | {"subject_name": KEY, "object_name": KEY, "speculated": flag}
    op.create_table(
        "evidence",
        sa.Column("document_id", number, sa.ForeignKey("documents.id"), nullable=False, index=True),
        sa.Column("confidence", sa.Float()),
        *_required(statement=KEY, place=number, **named, wording=text, reviewed=flag, paper=text, section=text),
        *_required(sentence=number, annotation=text, marks=text),
    )
    op.create_index("evidence_by_statement", "evidence", ["statement", "document_id", "place", "section", "reviewed"])
    op.create_table(
        "statements",
        sa.Column("key", KEY, primary_key=True),
        *_required(opposite=KEY, **named, papers=number, sentences=number, reviewed=number, confidence=sa.Float()),
        *_required(sections=number, conflict=flag, novelty=text),
    )
    for column in ("subject", "object", "aspect"):
        op.create_index(f"statements_by_{column}", "statements", [column])
    op.create_table("stale_statements", sa.Column("key", KEY, primary_key=True))
    op.create_table("known", *_required(source=KEY, **ends))
    op.create_index("known_by_ends", "known", ["subject", "object"])
    op.create_index("known_by_source", "known", ["source"])


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, type, nullable=False) for name, type in types.items()]


def _record_the_model(connection: sa.Connection) -> None:
    """Format 1 recorded no model until one was chosen, and meant `ge`."""
    settings = sa.table("settings", sa.column("name", sa.Text), sa.column("value", sa.JSON))
    if not connection.scalar(sa.select(settings.c.name).where(settings.c.name == "active model")):
        connection.execute(settings.insert().values(name="active model", value="ge"))


def _read_names(connection: sa.Connection) -> None:
    """Each document was imported under its name, and those from PubMed have their id in it."""
    rows = []
    for id, name in connection.execute(sa.text("SELECT id, name FROM documents")):
        origin = name.removesuffix(f" (deleted, no. {id})")
        pubmed = re.fullmatch(r"PMID-([1-9][0-9]*)", origin)
        rows.append({"id": id, "origin": origin, "pmid": pubmed[1] if pubmed else ""})
    if rows:
        connection.execute(sa.text("UPDATE documents SET origin = :origin, pmid = :pmid WHERE id = :id"), rows)


def _merge_spellings(connection: sa.Connection) -> None:
    """Make "ana" and "Ana" one curator, under the spelling that came first.

    Where both reviewed a document, the finished or else the later review is hers. The other is kept, as "Ana (2)".
    """
    query = "SELECT id, document_id, curator, active, finished FROM reviews WHERE curator != '' ORDER BY id"
    spellings: dict[str, str] = {}
    alike: defaultdict[tuple[int, str], list[Any]] = defaultdict(list)
    for review in connection.execute(sa.text(query)):
        alike[review.document_id, spellings.setdefault(_key(review.curator), review.curator)].append(review)

    rename = sa.text("UPDATE reviews SET curator = :name WHERE id = :id")
    for (_, name), reviews in alike.items():
        own, *others = sorted(reviews, key=lambda review: (review.active, review.finished, review.id), reverse=True)
        numbered = (f"{name} ({number})" for number in count(2))
        unused = (other for other in numbered if _key(other) not in spellings)
        for review, other in zip(others, unused, strict=False):
            connection.execute(rename, {"id": review.id, "name": other})
        if own.curator != name:
            connection.execute(rename, {"id": own.id, "name": name})


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
