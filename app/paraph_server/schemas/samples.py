from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from paraph.types import Modality

Label = Literal["genuine", "forgery"]
Encoding = Literal["png", "json", "csv", "signature_pad", "inkml", "svg"]


class Quality(BaseModel):
    complexity: float = Field(description="From 0 to 1. A simple signature is easy to forge.")
    warnings: list[str]


class Described(BaseModel):
    """A pen signature has `points` and `strokes`; an image has `width` and `height`, after cleaning."""

    modality: Modality
    format: str = Field(examples=["png"])
    warnings: list[str]
    quality: Quality
    points: int | None = None
    strokes: int | None = None
    width: int | None = None
    height: int | None = None


class Inspection(Described):
    synthetic: bool = Field(description="The file is marked as a synthetic sample.")
    enrollable: bool = Field(description="False for what cannot protect anyone, such as a dot or a straight line.")
    preview: str = Field(description="A small PNG, in base64.")
    pen: dict[str, Any] | None = Field(None, description="A pen signature in the native format.")


class PageView(BaseModel):
    page: int
    pages: int
    image: str = Field(description="The page, upright and not cleaned, as a PNG in base64. Crop it in fractions.")


class Sample(Described):
    """An enrolled signature."""

    id: str
    label: Label = Field(description="A known forgery is used in training, never as a reference.")
    status: Literal["enrolled", "pending"] = Field(
        "enrolled", description="A pending sample is used for nothing, until it is approved at `/reviews`."
    )
    name: str | None = Field(description="The uploaded file's name.", examples=["01.png"])
    created_at: datetime
