"""Format 2: samples that wait for a reviewer, a mark on the storage, a key that can change, and a fair queue."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("UPDATE installation SET format = 2")
    op.add_column("installation", sa.Column("sealed_digest_keys", sa.LargeBinary(), nullable=True))
    op.add_column("installation", sa.Column("storage_mark", sa.String(), nullable=True))
    op.add_column("writers", sa.Column("had_references", sa.Boolean(), nullable=False, server_default=sa.true()))
    with op.batch_alter_table("writers") as writers:
        writers.alter_column("had_references", server_default=None)
    op.create_table(
        "reviews",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("writer_uid", sa.String(), nullable=False),
        sa.Column("tenant", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=True),
        sa.Column("settled_by", sa.String(), nullable=True),
        sa.Column("settled_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["writer_uid"], ["writers.uid"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_reviews_queue", "reviews", ["tenant", "outcome", "id"], unique=False)
    op.create_index(op.f("ix_reviews_writer_uid"), "reviews", ["writer_uid"], unique=False)
    op.create_table(
        "erased_replies",
        sa.Column("slot", sa.String(), nullable=False),
        sa.Column("erased_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("slot"),
    )
    op.create_index(op.f("ix_erased_replies_erased_at"), "erased_replies", ["erased_at"], unique=False)
    op.drop_index("ix_jobs_queue", "jobs")
    op.create_index("ix_jobs_queue", "jobs", ["status", "lane", "tenant", "id"], unique=False)
    op.create_index("ix_jobs_turns", "jobs", ["tenant", "lane", "started_at"], unique=False)
