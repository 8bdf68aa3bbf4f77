"""What a caller can say about a file that the file does not say itself."""

from dataclasses import dataclass
from typing import Literal, get_args

from paraph.errors import SignatureError

TimeUnit = Literal["s", "ms", "us", "ns"]
Crop = tuple[float, float, float, float]
Box = tuple[int, int, int, int]  # left, top, right and bottom, in pixels


@dataclass(frozen=True)
class ReadOptions:
    """`page` counts from 1. `crop` is x, y, width and height from the top left of the upright page: in pixels,
    in points for a PDF, or in fractions of the page if none is over 1. `y_up` and `time_unit` are for pen data.
    """

    page: int | None = None
    crop: Crop | None = None
    y_up: bool | None = None
    time_unit: TimeUnit | None = None

    def __post_init__(self) -> None:
        if self.time_unit not in (None, *get_args(TimeUnit)):
            raise SignatureError("invalid_option", f"time_unit is one of {', '.join(get_args(TimeUnit))}.")
        if self.crop is not None and len(self.crop) != 4:
            raise SignatureError("invalid_crop", "A crop is four numbers: x, y, width and height.")

    def page_index(self, pages: int) -> int:
        """The chosen page, or the first, counting from 0."""
        if self.page is not None and not 1 <= self.page <= pages:
            raise SignatureError("invalid_page", f"There is no page {self.page}: the file has {pages}, counted from 1.")
        return (self.page or 1) - 1

    def region(self, width: float, height: float) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of `crop`, cut to a page of this size."""
        if self.crop is None:
            return 0, 0, width, height
        x, y, across, down = self.crop
        if max(self.crop) <= 1:
            x, y, across, down = x * width, y * height, across * width, down * height
        if not (0 <= x <= width - 1 and 0 <= y <= height - 1 and across >= 1 and down >= 1):
            raise SignatureError(
                "invalid_crop",
                f"The crop (x, y, width, height) is empty or outside the page, which is {width:.0f} by {height:.0f}.",
            )
        return x, y, min(x + across, width), min(y + down, height)
