"""Path, query and header parameters that several routes take."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

import orjson
from fastapi import Header, Path, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from paraph.io.options import ReadOptions, TimeUnit
from paraph.limits import MAX_PAGES
from paraph_server.schemas.common import WRITER_ID_PATTERN, WRITER_ID_RULE, Page
from paraph_store.tables import ID_PATTERN

Item = TypeVar("Item")

_NUMBER = r"[0-9]{1,7}(\.[0-9]{1,20})?"

WriterId = Annotated[str, Path(pattern=WRITER_ID_PATTERN, description=f"{WRITER_ID_RULE}.", examples=["writer-1"])]
WriterFilter = Annotated[str | None, Query(pattern=WRITER_ID_PATTERN, description="Only this writer's.")]
# Loose, so that any id that might have been ours is answered with 404.
Id = Annotated[str, Path(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
IdCursor = Annotated[str | None, Query(pattern=ID_PATTERN, description="The previous page's `next`.")]
Limit = Annotated[int, Query(ge=1, le=500)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Wait = Annotated[float, Field(ge=0, le=600, description="Seconds to wait for a first training, before answering 409.")]
IdempotencyKey = Annotated[
    str | None,
    Header(alias="Idempotency-Key", max_length=255, description="A retry with the same key gets the first reply."),
]


class ReadQuery(BaseModel):
    page: int | None = Field(None, ge=1, le=MAX_PAGES, description="The page of a PDF or TIFF, from 1.")
    crop: str | None = Field(
        None,
        pattern=rf"^{_NUMBER}(, ?{_NUMBER}){{3}}$",
        description="`x,y,width,height`, in pixels, in points for a PDF, or in fractions of the page.",
    )
    y_up: bool | None = Field(None, description="For a pen file that does not say which way y points.")
    time_unit: TimeUnit | None = Field(None, description="For a pen file that does not say.")

    def read_options(self) -> ReadOptions:
        crop = None
        if self.crop:
            x, y, width, height = map(float, self.crop.split(","))
            crop = (x, y, width, height)
        return ReadOptions(self.page, crop, self.y_up, self.time_unit)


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


def request_line(request: Request) -> str:
    return f"{request.url.path}?{sorted(request.query_params.multi_items())}"


def page_of(items: Sequence[Item], limit: int, cursor_of: Callable[[Item], object]) -> Page[Item]:
    """Ask for one item more than `limit`, which shows whether another page follows."""
    return Page(items=list(items[:limit]), next=str(cursor_of(items[limit - 1])) if len(items) > limit else None)
