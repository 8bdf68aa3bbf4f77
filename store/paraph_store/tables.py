"""The database's tables. Times are seconds since the epoch. Change them only with a migration."""

import secrets
import time

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
)

ID_PATTERN = "^[0-9a-f]{32}$"

metadata = MetaData()


def new_id() -> str:
    """Ids sort by the time they were made, so they also order and page the lists."""
    return f"{time.time_ns():016x}{secrets.token_hex(8)}"


def sample_file(sample_id: str) -> str:
    return f"sample-{sample_id}"


def _owner(*, primary_key: bool = False) -> Column[str]:
    owner = ForeignKey("writers.uid", ondelete="CASCADE")
    return Column("writer_uid", String, owner, nullable=False, primary_key=primary_key, index=not primary_key)


installation = Table(
    "installation",
    metadata,
    Column("format", Integer, primary_key=True, autoincrement=False),
    Column("key_check", LargeBinary, nullable=False),
    Column("sealed_digest_keys", LargeBinary),
    Column("storage_mark", String),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", String, primary_key=True),
    Column("digest", String, nullable=False, unique=True),
    Column("name", String, nullable=False),
    Column("tenant", String, nullable=False),
    Column("scopes", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)

writers = Table(
    "writers",
    metadata,
    Column("uid", String, primary_key=True),
    Column("tenant", String, nullable=False),
    Column("name", String, nullable=False),
    Column("sealed_key", LargeBinary, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("fingerprint_batches", Integer, nullable=False),
    Column("failed_at", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("had_references", Boolean, nullable=False),
    Index("ix_writers_name", "tenant", "name", unique=True),
)

samples = Table(
    "samples",
    metadata,
    Column("id", String, primary_key=True),
    _owner(),
    Column("modality", String, nullable=False),
    Column("label", String, nullable=False),
    Column("details", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
)

reviews = Table(
    "reviews",
    metadata,
    Column("id", String, primary_key=True),
    _owner(),
    Column("tenant", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("details", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("outcome", String),
    Column("settled_by", String),
    Column("settled_at", Double),
    Index("ix_reviews_queue", "tenant", "outcome", "id"),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("id", String, primary_key=True),
    _owner(),
    Column("modality", String, nullable=False),
    Column("model", String, nullable=False),
    Column("options", JSON, nullable=False),
    Column("reference_ids", JSON, nullable=False),
    Column("forgery_ids", JSON, nullable=False),
    Column("job_id", String, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", String, primary_key=True),
    _owner(),
    Column("tenant", String, nullable=False),
    Column("modality", String, nullable=False),
    Column("model", String, nullable=False),
    Column("options", JSON, nullable=False),
    Column("lane", String, nullable=False),
    Column("status", String, nullable=False),
    Column("progress", Double, nullable=False),
    Column("seconds_left", Double),
    Column("attempts", Integer, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("holder", String),
    Column("lease_until", Double),
    Column("resume_file", String),
    Column("checkpoint_id", String),
    Column("error", String),
    Column("created_at", Double, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double, index=True),
    Index("ix_jobs_queue", "status", "lane", "tenant", "id"),
    Index("ix_jobs_turns", "tenant", "lane", "started_at"),
    Index("ix_jobs_tenant", "tenant", "id"),
)

fingerprints = Table(
    "fingerprints",
    metadata,
    _owner(primary_key=True),
    Column("batch", Integer, primary_key=True, autoincrement=False),
    Column("origin", String, nullable=False),
    Column("digest", String, nullable=False),
    Column("sealed", LargeBinary, nullable=False),
    Index("ix_fingerprints_digest", "writer_uid", "digest"),
)

verifications = Table(
    "verifications",
    metadata,
    Column("id", String, primary_key=True),
    _owner(),
    Column("result", JSON, nullable=False),
)

replies = Table(
    "replies",
    metadata,
    Column("slot", String, primary_key=True),
    _owner(),
    Column("request", String, nullable=False),
    Column("reply", JSON, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
)

erased_replies = Table(
    "erased_replies",
    metadata,
    Column("slot", String, primary_key=True),
    Column("erased_at", Double, nullable=False, index=True),
)

audit = Table(
    "audit",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("at", Double, nullable=False),
    Column("tenant", String, nullable=False),
    Column("key_id", String, nullable=False),
    Column("request_id", String, nullable=False),
    Column("action", String, nullable=False),
    Column("writer_digest", String, nullable=False, index=True),
    Column("sealed_writer", LargeBinary, nullable=False),
    Column("detail", JSON, nullable=False),
    Index("ix_audit_tenant", "tenant", "id"),
)

discards = Table(
    "discards",
    metadata,
    Column("writer_uid", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("due", Double, nullable=False, index=True),
)

presence = Table(
    "presence",
    metadata,
    Column("id", String, primary_key=True),
    Column("lane", String, primary_key=True),
    Column("until", Double, nullable=False),
)

calibrations = Table(
    "calibrations",
    metadata,
    Column("modality", String, primary_key=True),
    Column("verifier", String, primary_key=True),
    Column("references", Integer, primary_key=True, autoincrement=False),
    Column("accept", Double, nullable=False),
    Column("reject", Double, nullable=False),
    Column("false_accept_rate", Double, nullable=False),
)
