"""Any file to a clean signature."""

import io
from dataclasses import dataclass, field

import numpy as np
import orjson
from PIL import Image

from signatures.errors import SignatureError
from signatures.mark import MARK
from signatures.types import OPTIONAL_CHANNELS, ImageSignature, PenSignature, Signature


@dataclass(frozen=True)
class ReadOptions:
    page: int | None = None
    crop: tuple[float, float, float, float] | None = None


@dataclass(frozen=True)
class Reading:
    signature: Signature
    format: str
    warnings: list[str] = field(default_factory=list)
    marked_synthetic: bool = False


def read(data: bytes, options: ReadOptions = ReadOptions()) -> Reading:
    try:
        if data.lstrip()[:1] == b"{":
            document = orjson.loads(data)
            strokes = document["strokes"]
            names = [name for name in ("x", "y", *OPTIONAL_CHANNELS) if strokes[0].get(name) is not None]
            channels = {name: np.concatenate([s[name] for s in strokes]).astype(np.float64) for name in names}
            if "t" in channels:
                channels["t"] = np.maximum.accumulate(channels["t"])
            starts = np.cumsum([0] + [len(s["x"]) for s in strokes[:-1]])
            return Reading(PenSignature(starts=starts, **channels), "native", [], bool(document.get("synthetic")))
        image = Image.open(io.BytesIO(data))
        return Reading(ImageSignature(np.array(image.convert("L"))), "png", [], MARK.encode() in data)
    except (OSError, ValueError, KeyError, IndexError, TypeError) as error:
        raise SignatureError("unreadable", "The file is not a signature in a known format.") from error
