from datetime import datetime

from pydantic import BaseModel, Field

from paraph.types import Modality
from paraph_server.schemas.checkpoints import Checkpoint
from paraph_server.schemas.jobs import Job
from paraph_server.schemas.samples import Sample


class WriterSummary(BaseModel):
    id: str = Field(examples=["writer-1"])
    references: dict[Modality, int] = Field(
        description="By modality. Pending samples are not counted.", examples=[{"image": 5}]
    )
    created_at: datetime


class Writer(WriterSummary):
    samples: list[Sample]
    checkpoints: list[Checkpoint] = Field(description="Newest first.")
    jobs: list[Job] = Field(description="The latest 20, newest first.")


class Training(BaseModel):
    writer_id: str = Field(examples=["writer-1"])
    jobs: list[Job] = Field(description="One for each modality.")


class Enrolment(Training):
    samples: list[Sample] = Field(description="One for each file, in order. A duplicate gives the sample it repeats.")
    consistency: dict[Modality, float | None] = Field(
        description="How alike the writer's references are, from 0 to 1. Null with a single reference.",
        examples=[{"image": 0.8}],
    )
    promoted: list[str] = Field([], description="The ids of earlier pending samples that are now references.")
    note: str | None = Field(None, description="Which of these samples are pending, and how to approve them.")
