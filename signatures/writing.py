"""Signatures as files. Everything written here reads back."""

from collections.abc import Callable
from dataclasses import dataclass

from signatures import png
from signatures.errors import SignatureError
from signatures.formats import inkml, native, signature_pad, svg, table
from signatures.formats.native import to_native
from signatures.render import ink
from signatures.types import PenSignature, Signature

__all__ = ["ENCODINGS", "Written", "to_native", "write"]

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


def write(signature: Signature, encoding: str, *, synthetic: bool = False, transparent: bool = False) -> Written:
    """`synthetic` marks the file as such. `transparent` is for PNG, which inks a pen signature."""
    if encoding == "png":
        image = ink(signature) if isinstance(signature, PenSignature) else signature
        return Written(png.encode(image.pixels, synthetic=synthetic, transparent=transparent), "png", "image/png")
    if not isinstance(signature, PenSignature) or encoding not in _PEN_WRITERS:
        choices = ", ".join(ENCODINGS[signature.modality])
        raise SignatureError("unsupported_encoding", f"The encodings for {signature.modality} samples are: {choices}.")
    writer, extension, media_type = _PEN_WRITERS[encoding]
    return Written(writer(signature, synthetic), extension, media_type)
