"""Who reviews what, documents without suggestions, and which documents have been opened."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("documents", sa.Column("blind", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("documents", sa.Column("reviews_needed", sa.Integer(), nullable=True))
    op.create_index("documents_by_digest", "documents", ["digest"])

    op.create_table(
        "assignments",
        sa.Column("document_id", sa.Integer(), sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("curator", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
    )
    op.create_index("assignments_by_curator", "assignments", ["curator", "kind", "document_id"])
    op.create_table(
        "reservations",
        sa.Column("curator", sa.Text(), primary_key=True),
        sa.Column("document_id", sa.Integer(), sa.ForeignKey("documents.id"), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
    )

    op.create_table(
        "openings",
        sa.Column("document_id", sa.Integer(), sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("curator", sa.Text(), primary_key=True),
        sa.Column("time", sa.DateTime(), nullable=False),
    )

    op.create_table(
        "used_names",
        sa.Column("document_id", sa.Integer(), sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("names", sa.Text(), nullable=False),
    )

    op.drop_column("summaries", "uncertainty")
    op.add_column("tallies", sa.Column("kind", sa.Text(), nullable=False, server_default="events"))
    op.execute("UPDATE documents SET stale = TRUE WHERE id IN (SELECT document_id FROM tallies)")
    # Reviews that differ on an identifier now dispute it.
    op.execute(
        "UPDATE documents SET stale = TRUE WHERE id IN "
        "(SELECT document_id FROM reviews WHERE active GROUP BY document_id HAVING count(*) > 1)"
    )
