from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from paraph.types import Modality
from paraph.verification.decisions import Flag
from paraph_server.schemas.samples import Label


class Review(BaseModel):
    """Something that needs a person's say."""

    id: str = Field(description="For an enrolment, the pending sample's id.")
    kind: Literal["enrolment"]
    external_id: str | None = Field(None, description="The caller's own name for the item. An enrolment has none.")
    writer_id: str = Field(examples=["writer-1"])
    modality: Modality
    score: float | None = Field(
        description="Against the references as they were when it came. Null if there were none."
    )
    flags: list[Flag]
    reasons: list[str] = Field(description="What differed from the references, and what limited the comparison.")
    sent_by: str = Field(description="The id of the key that sent it.")
    created_at: datetime
    outcome: Label | None = Field(description="Null while it waits.")
    settled_by: str | None = Field(description="A key's id. Null if later references came to accept the sample.")
    settled_at: datetime | None


class Settlement(BaseModel):
    model_config = ConfigDict(extra="forbid")

    outcome: Label = Field(description="`genuine` makes a pending sample a reference, and `forgery` erases it.")
    learn: bool = Field(False, description="Keep a forgery as a known forgery.")
