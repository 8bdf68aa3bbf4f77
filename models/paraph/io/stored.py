"""The form in which a cleaned signature is kept: lossless, fast, and never cleaned again."""

import struct
import zlib

import numpy as np
import orjson

from paraph.types import ImageSignature, PenSignature, Signature

_HEADER = struct.Struct("<4sI")
_MAGIC = b"PSG1"


def dump(signature: Signature) -> bytes:
    """A header, the arrays' names, types and shapes as JSON, then their deflated bytes."""
    if isinstance(signature, PenSignature):
        arrays: dict[str, np.ndarray] = {"starts": signature.starts, **signature.channels}
    else:
        arrays = {"pixels": signature.pixels}
    layout = orjson.dumps([(name, array.dtype.str, array.shape) for name, array in arrays.items()])
    body = zlib.compress(b"".join(array.tobytes() for array in arrays.values()), 1)
    return _HEADER.pack(_MAGIC, len(layout)) + layout + body


def load(data: bytes) -> Signature:
    """Raises ValueError if `data` is damaged or is not from `dump`."""
    try:
        magic, length = _HEADER.unpack_from(data)
        if magic != _MAGIC:
            raise ValueError("Not a stored signature.")
        body = bytearray(zlib.decompress(data[_HEADER.size + length :]))
    except (struct.error, zlib.error) as error:
        raise ValueError("The stored signature is damaged.") from error
    arrays, offset = {}, 0
    for name, dtype, shape in orjson.loads(data[_HEADER.size : _HEADER.size + length]):
        arrays[name] = np.ndarray(shape, dtype, body, offset)
        offset += arrays[name].nbytes
    return ImageSignature(**arrays) if "pixels" in arrays else PenSignature(**arrays)
