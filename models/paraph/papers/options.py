"""Training options of the published models. The API validates with these, so nothing here imports torch."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from paraph.protocols import TrainingOptions

Preprocessing = Literal["resize", "centre"]

PAPER_WIDTH = 64
_WIDEST_DENSE = {"160x256": 24, "256x256": 16}


def _spelled_out(size: object) -> object:
    """Let `64` stand for `64x64`."""
    text = str(size).lower().replace("\N{MULTIPLICATION SIGN}", "x")
    return f"{text}x{text}" if text.isdigit() else text


Size = Annotated[Literal["64x64", "128x128", "160x256", "256x256"], BeforeValidator(_spelled_out)]


class BarrosOptions(TrainingOptions):
    """`size` is height x width. `width` is the number of channels next to the image. Both override the preset."""

    size: Size | None = None
    width: int | None = Field(None, ge=4, le=PAPER_WIDTH)
    preprocessing: Preprocessing = "resize"


class GanOptions(BarrosOptions):
    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        """A dense network grows with pixels times width. This keeps it no larger than the 256x256 CDCGAN."""
        widest = _WIDEST_DENSE.get(self.size or "", PAPER_WIDTH)
        if (self.width or PAPER_WIDTH) > widest:
            raise ValueError(f"at {self.size}, width must be at most {widest}")
        return self


class DcganOptions(BarrosOptions):
    """The thesis's own settings are not the default: from five images, its DCGAN draws only noise."""

    preset: Literal["narrow", "paper"] = "narrow"


class CdcganOptions(DcganOptions):
    pass


class InfodcganOptions(DcganOptions):
    variant: Literal["adjusted", "original"] = "adjusted"


class OsvganOptions(TrainingOptions):
    """`width` is the size of the first hidden layer."""

    width: int = Field(64, ge=8, le=256)
