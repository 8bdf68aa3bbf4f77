"""Signatures as files."""

from dataclasses import dataclass

import orjson

from signatures import png
from signatures.formats.native import to_native
from signatures.render import ink
from signatures.types import PenSignature, Signature

__all__ = ["ENCODINGS", "Written", "to_native", "write"]
ENCODINGS = {"image": ("png",), "pen": ("json", "csv", "signature_pad", "inkml", "svg", "png")}


@dataclass(frozen=True)
class Written:
    data: bytes
    extension: str
    media_type: str


def write(signature: Signature, encoding: str, *, synthetic: bool = False, transparent: bool = False) -> Written:
    if encoding == "png":
        image = ink(signature) if isinstance(signature, PenSignature) else signature
        return Written(png.encode(image.pixels, synthetic=synthetic, transparent=transparent), "png", "image/png")
    assert isinstance(signature, PenSignature) and encoding == "json"
    return Written(orjson.dumps(to_native(signature, synthetic)), "json", "application/json")
