"""The two kinds of signature, as every reader returns them and every model takes them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

Modality = Literal["image", "pen"]
Kind = Literal["genuine", "forgery"]
Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Pixels = NDArray[np.uint8]

OPTIONAL_CHANNELS = ("t", "pressure", "azimuth", "altitude")


@dataclass(frozen=True, eq=False)
class PenSignature:
    """Pen-down points in the device's units, with y pointing down.

    `t` is in milliseconds and never decreases, though it may repeat. A channel that the device lacks is None.
    `starts` holds the index of each stroke's first point; a stroke may be a single point.
    """

    modality: ClassVar[Modality] = "pen"

    x: Floats
    y: Floats
    starts: Ints
    t: Floats | None = None
    pressure: Floats | None = None
    azimuth: Floats | None = None
    altitude: Floats | None = None

    @property
    def strokes(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise([*self.starts.tolist(), len(self.x)])]

    @property
    def channels(self) -> dict[str, Floats]:
        """x, y and whichever optional channels are present, by field name."""
        return {name: values for name in ("x", "y", *OPTIONAL_CHANNELS) if (values := getattr(self, name)) is not None}


@dataclass(frozen=True, eq=False)
class ImageSignature:
    """Dark ink on white (255) paper, upright, at the capture's own resolution, with little margin.

    `pixels` is height x width for grey and two-level ink, or height x width x RGB for coloured ink.
    """

    modality: ClassVar[Modality] = "image"

    pixels: Pixels


Signature = PenSignature | ImageSignature
