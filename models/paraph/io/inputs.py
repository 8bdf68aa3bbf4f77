"""Whatever a caller holds, as a file's content or a picture."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson
from numpy.typing import ArrayLike
from PIL import Image

from paraph.errors import SignatureError
from paraph.io.formats.raster import eight_bit
from paraph.io.formats.wrapping import has_prefix
from paraph.limits import MAX_FILE_BYTES, require_at_most

Readable = str | os.PathLike[str] | bytes | BinaryIO | Image.Image | ArrayLike | Mapping[str, Any] | list[Any]

_CHANNELS = (1, 3, 4)
_NARROWEST = 8  # pixels; a narrower array is most likely a table of points


def content_of(source: Readable) -> bytes | Image.Image:
    match source:
        case bytes() | Image.Image():
            return source
        case bytearray() | memoryview():
            return bytes(source)
        case str() if has_prefix(source):
            return source.encode()
        case str() | os.PathLike():
            require_at_most(Path(source).stat().st_size, MAX_FILE_BYTES, "bytes")
            return Path(source).read_bytes()
        case Mapping() | list() | (str(), str()):
            return orjson.dumps(source, default=_plain)
        case _ if hasattr(source, "read"):
            return bytes(source.read(MAX_FILE_BYTES + 1))
        case _ if hasattr(source, "__array__"):
            return _picture(np.asarray(source))
    kinds = "a path, bytes, an open file, a PIL image, an array or a pen dict"
    raise TypeError(f"A signature is {kinds}, not {type(source).__name__}.")


def _plain(value: Any) -> object:  # noqa: ANN401
    """Lets pen data hold arrays and tensors."""
    return dict(value) if isinstance(value, Mapping) else value.tolist()


def _picture(array: np.ndarray) -> Image.Image:
    if array.ndim == 3 and array.shape[2] not in _CHANNELS and len(array) in _CHANNELS:
        array = np.moveaxis(array, 0, 2)
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in _CHANNELS)
    if not shaped or min(array.shape[:2]) < _NARROWEST or array.dtype.kind not in "buif":
        raise SignatureError(
            "unknown_format",
            f"An array of {array.dtype} with shape {array.shape} is not a picture. "
            'Give pen data as {"strokes": [{"x": ..., "y": ..., "t": ...}]}.',
        )
    if array.dtype != np.uint8:
        if not np.isfinite(array).all() or array.min() < 0:
            raise SignatureError("damaged", "The pixels must be finite and not negative. Undo any normalisation.")
        array = eight_bit(array)
    return Image.fromarray(array[..., 0] if array.shape[2:] == (1,) else array)
