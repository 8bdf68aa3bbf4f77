"""Signatures as files. Everything written here reads back."""

from collections.abc import Callable
from dataclasses import dataclass

from paraph.errors import SignatureError
from paraph.ink import watermark
from paraph.ink.framing import Canvas, on_canvas
from paraph.ink.rendering import as_image
from paraph.io import png
from paraph.io.formats import inkml, native, signature_pad, svg, table
from paraph.io.formats.native import to_native
from paraph.types import Modality, PenSignature, Pixels, Signature

__all__ = ["ENCODINGS", "Written", "default_encoding", "pixels_of", "to_native", "write"]

_PEN_WRITERS: dict[str, tuple[Callable[[PenSignature, bool], bytes], str, str]] = {
    "json": (native.write, "json", "application/json"),
    "csv": (table.write, "csv", "text/csv"),
    "signature_pad": (signature_pad.write, "json", "application/json"),
    "inkml": (inkml.write, "inkml", "application/inkml+xml"),
    "svg": (svg.write, "svg", "image/svg+xml"),
}
ENCODINGS = {"image": ("png",), "pen": (*_PEN_WRITERS, "png")}


@dataclass(frozen=True)
class Written:
    data: bytes
    extension: str
    media_type: str


def default_encoding(modality: Modality) -> str:
    return ENCODINGS[modality][0]


def write(
    signature: Signature,
    encoding: str,
    *,
    synthetic: bool = False,
    transparent: bool = False,
    canvas: Canvas | None = None,
) -> Written:
    """`synthetic` marks the file as such. `transparent` and `canvas` are for PNG, which inks a pen signature."""
    if encoding == "png":
        pixels = pixels_of(signature, canvas, synthetic=synthetic)
        return Written(png.encode(pixels, synthetic=synthetic, transparent=transparent), "png", "image/png")
    if not isinstance(signature, PenSignature) or encoding not in _PEN_WRITERS:
        choices = ", ".join(ENCODINGS[signature.modality])
        raise SignatureError("unsupported_encoding", f"The encodings for {signature.modality} samples are: {choices}.")
    writer, extension, media_type = _PEN_WRITERS[encoding]
    return Written(writer(signature, synthetic), extension, media_type)


def pixels_of(signature: Signature, canvas: Canvas | None = None, *, synthetic: bool = False) -> Pixels:
    image = as_image(signature)
    # A movement's mark does not show in its picture.
    if synthetic and isinstance(signature, PenSignature):
        image = watermark.image.marked(image)
    return (image if canvas is None else on_canvas(image, canvas)).pixels
