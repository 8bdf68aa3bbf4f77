"""Whatever a caller holds, as a named file."""

import io
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, cast

from PIL import Image, ImageOps, PngImagePlugin

from paraph_client.synthesis import SyntheticSample

SignatureInput = str | os.PathLike[str] | bytes | BinaryIO | Image.Image | Mapping[str, Any] | SyntheticSample
"""A path, a data URL, a file's content, an open file, a PIL image or a native pen object."""

_PNG_MODES = {"1", "L", "LA", "P", "RGB", "RGBA", "I;16"}


def as_uploads(given: SignatureInput | Iterable[SignatureInput]) -> list[tuple[str, bytes]]:
    alone = isinstance(given, str | bytes | bytearray | Mapping | SyntheticSample) or hasattr(given, "read")
    several = list(given) if isinstance(given, Iterable) and not alone else [given]
    return [as_upload(cast(SignatureInput, one), f"signature-{place}") for place, one in enumerate(several, 1)]


def as_upload(signature: SignatureInput, name: str = "signature") -> tuple[str, bytes]:
    """The whole content is read here, so that a retry sends the same bytes."""
    match signature:
        case str() if signature.startswith("data:"):
            return name, signature.encode()
        case str() | os.PathLike():
            return os.fsencode(Path(signature).name).decode(errors="replace"), Path(signature).read_bytes()
        case bytes() | bytearray():
            return name, bytes(signature)
        case Image.Image():
            return name, _lossless(signature)
        case Mapping():
            return name, json.dumps(dict(signature), default=_as_list).encode()
        case SyntheticSample():
            return name, signature.data
        case _ if hasattr(signature, "read"):
            return name, signature.read()
    raise TypeError(f"A signature is a path, bytes, a file, a PIL image or a pen dict, not {type(signature).__name__}.")


def _as_list(array: Any) -> object:  # noqa: ANN401
    """Lets a pen dict hold numpy arrays and torch tensors."""
    if not hasattr(array, "tolist"):
        raise TypeError(f"Pen data holds numbers and arrays, not {type(array).__name__}.")
    return array.tolist()


def _lossless(image: Image.Image) -> bytes:
    """Keeps what changes the reading: the rotation, a fax's non-square pixels, and a synthetic sample's mark."""
    upright = ImageOps.exif_transpose(image)
    texts = PngImagePlugin.PngInfo()
    for key, value in upright.info.items():
        if isinstance(key, str) and isinstance(value, str):
            texts.add_text(key, value)
    resolution = {"dpi": image.info["dpi"]} if "dpi" in image.info else {}
    file = io.BytesIO()
    upright.save(file, "PNG" if image.mode in _PNG_MODES else "TIFF", pnginfo=texts, compress_level=1, **resolution)
    return file.getvalue()
