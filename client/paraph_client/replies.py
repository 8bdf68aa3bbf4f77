"""The service's replies. Its OpenAPI page describes each field."""

import base64
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Modality = Literal["image", "pen"]
Kind = Literal["genuine", "forgery"]
Encoding = Literal["png", "json", "csv", "signature_pad", "inkml", "svg"]
JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Reply(BaseModel):
    """Fields that a newer service adds are kept."""

    model_config = ConfigDict(extra="allow", frozen=True)


class Job(Reply):
    id: str
    writer_id: str
    modality: Modality
    model: str
    status: JobStatus
    progress: float
    seconds_left: float | None
    error: str | None
    note: str | None
    checkpoint: str | None
    created_at: datetime

    @property
    def finished(self) -> bool:
        return self.status not in ("queued", "running")


class Quality(Reply):
    complexity: float
    warnings: list[str]


class Described(Reply):
    modality: Modality
    format: str
    warnings: list[str]
    quality: Quality
    points: int | None = None
    strokes: int | None = None
    width: int | None = None
    height: int | None = None


class Inspection(Described):
    synthetic: bool
    enrollable: bool
    preview: str = Field(repr=False)
    pen: dict[str, Any] | None = Field(default=None, repr=False)


class Sample(Described):
    id: str
    label: Kind
    status: Literal["enrolled", "pending"]
    name: str | None
    created_at: datetime


class Enrolment(Reply):
    writer_id: str
    samples: list[Sample]
    jobs: list[Job]
    consistency: dict[Modality, float | None]
    promoted: list[str]
    note: str | None

    @property
    def pending(self) -> list[Sample]:
        """Those that are not references until they are approved, or until later references accept them."""
        return [sample for sample in self.samples if sample.status == "pending"]


class Review(Reply):
    id: str
    kind: str
    external_id: str | None
    writer_id: str
    modality: Modality
    score: float | None
    flags: list[str]
    reasons: list[str]
    created_at: datetime
    outcome: Kind | None
    settled_by: str | None


class Checkpoint(Reply):
    id: str
    modality: Modality
    model: str
    options: dict[str, Any]
    samples: list[str]
    created_at: datetime


class Report(Checkpoint):
    figures: dict[str, float]
    losses: dict[str, list[float]] = Field(repr=False)


class WriterSummary(Reply):
    id: str
    references: dict[Modality, int]
    created_at: datetime


class Writer(WriterSummary):
    samples: list[Sample]
    checkpoints: list[Checkpoint]
    jobs: list[Job]


class Thresholds(Reply):
    accept: float
    review: float


class Difference(Reply):
    aspect: str
    size: float
    text: str


class Verification(Reply):
    id: str
    writer_id: str
    decision: Literal["accept", "review", "reject"]
    score: float
    thresholds: Thresholds
    operating_point: str
    flags: list[str]
    model: str
    checkpoint: str | None
    references: int
    nearest: str
    differences: list[Difference]
    notes: list[str]
    warnings: list[str]
    picture: str | None = Field(default=None, repr=False)

    @property
    def accepted(self) -> bool:
        return self.decision == "accept"

    @property
    def picture_png(self) -> bytes:
        if self.picture is None:
            raise ValueError("There is no picture. Call verify with picture=True.")
        return base64.b64decode(self.picture)

    def __bool__(self) -> bool:
        """`if paraph.verify(...)` must not let a forgery through."""
        return self.accepted
