from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from paraph.types import Modality

JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Job(BaseModel):
    """One training of one model on one modality of a writer."""

    id: str
    writer_id: str = Field(examples=["writer-1"])
    modality: Modality
    model: str = Field(examples=["paraph"])
    options: dict[str, Any] = Field(examples=[{"seed": 0}])
    status: JobStatus
    progress: float = Field(ge=0, le=1)
    seconds_left: float | None = Field(description="An estimate, while the job runs.")
    error: str | None = Field(description="Why the job failed, or why its last attempt did.")
    note: str | None = Field(description="Why the job is not moving, such as that no worker is running.")
    attempts: int
    checkpoint: str | None = Field(description="What the job made, once it has succeeded.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
