from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from paraph.types import Modality


class Checkpoint(BaseModel):
    """A trained model. For each modality and model, the newest one serves."""

    id: str
    modality: Modality
    model: str = Field(examples=["paraph"])
    options: dict[str, Any] = Field(examples=[{"seed": 0}])
    samples: list[str] = Field(description="The references that it was trained on.")
    size: int = Field(description="In bytes.")
    created_at: datetime


class CheckpointReport(Checkpoint):
    figures: dict[str, float] = Field(description="Such as variety, closeness to the references and share of copies.")
    losses: dict[str, list[float]] = Field(description="Each training curve, by name.")
