from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from paraph.types import Modality
from paraph.verification.decisions import Decision, Flag


class Thresholds(BaseModel):
    accept: float = Field(description="A score this high is accepted.")
    review: float = Field(description="A score below this is rejected.")


class Difference(BaseModel):
    aspect: Literal["shape", "proportions", "speed", "pressure", "strokes"]
    size: float = Field(description="1 is the edge of the writer's usual range.")
    text: str = Field(examples=["Written more slowly than the references."])


class Verification(BaseModel):
    id: str
    writer_id: str = Field(examples=["writer-1"])
    decision: Decision
    score: float = Field(ge=0, le=1, description="Higher for genuine, and comparable across writers.")
    threshold: float = Field(description="The same as `thresholds.accept`.")
    thresholds: Thresholds
    operating_point: str = Field(examples=["balanced"])
    flags: list[Flag] = Field(description="Any flag rules out `accept`, and leaves the score alone.")
    model: str = Field(description="The verifier.", examples=["paraph"])
    checkpoint: str | None = Field(description="Null if none was used.")
    modality: Modality = Field(description="The probe's.")
    references: int = Field(description="How many references the probe was compared with.")
    nearest: str = Field(description="The id of the most similar reference.")
    differences: list[Difference]
    notes: list[str] = Field(description="How the comparison was made, such as by shape alone.")
    warnings: list[str] = Field(description="What reading the file found.")
    picture: str | None = Field(None, description="With `picture=true`, the differences as a PNG, in base64.")
    created_at: datetime
