"""What several routes share: identifiers, pages and errors."""

from typing import Generic, TypeVar

from pydantic import BaseModel, Field

WRITER_ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._@+:-]{0,127}$"
WRITER_ID_RULE = "1 to 128 ASCII letters, digits and . _ @ + : - characters, starting with a letter or digit"

Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Pass as `cursor` for the next page. Null on the last page.")


class Problem(BaseModel):
    """An error, as RFC 9457 describes it."""

    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    code: str = Field(description="Stable, for programs.", examples=["writer_not_found"])
    detail: str = Field(description="The cause, for people.", examples=["There is no writer 'writer-1'."])
    request_id: str = Field(description="Finds this request in the service's log.")
