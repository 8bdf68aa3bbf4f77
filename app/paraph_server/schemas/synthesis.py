from typing import Any

from pydantic import BaseModel, Field

from paraph.types import Modality
from paraph_server.schemas.samples import Encoding, Label


class SyntheticSample(BaseModel):
    """Holds one of `image`, `pen` and `text`, by the encoding."""

    index: int
    kind: Label
    seed: int
    sources: list[str] = Field(description="The references that this sample draws on.")
    image: str | None = Field(None, description="A PNG, in base64.")
    pen: dict[str, Any] | None = Field(None, description="A pen signature in the native format.")
    text: str | None = Field(None, description="The file, for csv, signature_pad, inkml and svg.")


class SynthesisSettings(BaseModel):
    """All that is needed to get the same samples again."""

    writer_id: str = Field(examples=["writer-1"])
    modality: Modality
    model: str = Field(examples=["paraph"])
    checkpoint: str
    kind: Label
    seed: int
    variation: float
    skill: float
    encoding: Encoding


class Synthesis(SynthesisSettings):
    samples: list[SyntheticSample]
