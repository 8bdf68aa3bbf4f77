"""Path, query and header parameters that several routes take."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, TypeVar

import orjson
from fastapi import Header, Path, Query
from pydantic import BaseModel, ConfigDict, Field, field_validator

from paraph.io.options import Crop, ReadOptions, TimeUnit
from paraph.limits import MAX_PAGES
from paraph_server.schemas.common import WRITER_ID_PATTERN, WRITER_ID_RULE, Page
from paraph_store.tables import ID_PATTERN

Item = TypeVar("Item")

_FARTHEST = 10**7
_ID_LIKE_PATTERN = r"^[A-Za-z0-9_-]{1,64}$"
_NAME_PATTERN = r"^[A-Za-z0-9_-]{1,40}$"
# What a refusal says in place of each regular expression.
PATTERN_RULES = {
    WRITER_ID_PATTERN: f"Use {WRITER_ID_RULE}",
    ID_PATTERN: "Pass the previous page's next as it is",
    _ID_LIKE_PATTERN: "Use an id that the service gave",
    _NAME_PATTERN: "Use 1 to 40 ASCII letters, digits, _ and -",
}

WriterId = Annotated[str, Path(pattern=WRITER_ID_PATTERN, description=f"{WRITER_ID_RULE}.", examples=["writer-1"])]
WriterFilter = Annotated[str | None, Query(pattern=WRITER_ID_PATTERN, description="Only this writer's.")]
# Loose, so that any id that might have been ours is answered with 404.
Id = Annotated[str, Path(pattern=_ID_LIKE_PATTERN)]
IdCursor = Annotated[str | None, Query(pattern=ID_PATTERN, description="The previous page's `next`.")]
Limit = Annotated[int, Query(ge=1, le=500)]
Name = Annotated[str, Field(pattern=_NAME_PATTERN)]
Wait = Annotated[float, Field(ge=0, le=600, description="Seconds to wait for a first training, before answering 409.")]
IdempotencyKey = Annotated[
    str | None,
    Header(alias="Idempotency-Key", max_length=255, description="A retry with the same key gets the first reply."),
]


class ReadQuery(BaseModel):
    page: int | None = Field(None, ge=1, le=MAX_PAGES, description="The page of a PDF or TIFF, from 1.")
    crop: str | None = Field(
        None, description="`x,y,width,height`, in pixels, in points for a PDF, or in fractions of the page."
    )
    y_up: bool | None = Field(None, description="For a pen file that does not say which way y points.")
    time_unit: TimeUnit | None = Field(None, description="For a pen file that does not say.")

    @field_validator("crop")
    @classmethod
    def _four_numbers(cls, crop: str | None) -> str | None:
        _box(crop)
        return crop

    def read_options(self) -> ReadOptions:
        return ReadOptions(self.page, _box(self.crop), self.y_up, self.time_unit)


def _box(crop: str | None) -> Crop | None:
    if crop is None:
        return None
    with suppress(ValueError):
        x, y, width, height = box = tuple(map(float, crop.split(",")))
        if all(0 <= number < _FARTHEST for number in box):
            return x, y, width, height
    raise ValueError("Give x,y,width,height as four numbers, none negative, such as 120,800,600,200 or .5,.8,.4,.1")


class TrainingQuery(BaseModel):
    """Each model has options of its own, so any other parameter is taken as one, and checked by the model."""

    model_config = ConfigDict(extra="allow")

    model: Name = Field("paraph", description="The generator. `GET /models` lists them, with their options.")
    seed: int | None = Field(None, ge=0, lt=2**32, description="Training option.")
    epochs: int | None = Field(None, ge=1, description="Training option.")
    size: str | None = Field(None, description="Training option of the published image models.")
    width: int | None = Field(None, ge=1, description="Training option of the published models.")
    preset: str | None = Field(None, description="Training option of the published models.")

    def training_options(self) -> dict[str, object]:
        named = self.model_dump(include={"seed", "epochs", "size", "width", "preset"}, exclude_none=True)
        return {name: _typed(value) for name, value in (named | (self.model_extra or {})).items()}


def _typed(value: object) -> object:
    """A query holds only text, and a choice among numbers does not take "64" for 64."""
    try:
        return orjson.loads(value) if isinstance(value, str) else value
    except orjson.JSONDecodeError:
        return value


def page_of(items: Sequence[Item], limit: int, cursor_of: Callable[[Item], object]) -> Page[Item]:
    """Ask for one item more than `limit`, which shows whether another page follows."""
    return Page(items=list(items[:limit]), next=str(cursor_of(items[limit - 1])) if len(items) > limit else None)
