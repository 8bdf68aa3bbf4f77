"""Write the bundled examples again: `python app/examples/make.py`."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from paraph.invented import InventedWriter
from paraph.io.writing import write
from paraph.types import ImageSignature

GENUINE = 8
# Invented forgers range from clumsy to nearly perfect. The examples show a rejection, so these are the clumsier ones.
_IMAGE_FORGERS, _PEN_FORGERS = (18, 19, 27), (0, 1, 2)
_IMAGE_WRITER, _PEN_WRITER = InventedWriter(19), InventedWriter(36)
_BLUE, _WHITE = (8, 26, 128), (255, 255, 255)
_SHADES = 32
_MARGIN = 16


def make(folder: Path) -> None:
    """The files carry no synthetic mark, since they stand in for real specimens and must be enrollable."""
    files = {
        "image/genuine/{:02}.png": [_in_blue_ink(_IMAGE_WRITER.sign_image(seed)) for seed in range(GENUINE)],
        "image/forgery/{:02}.png": [_in_blue_ink(_IMAGE_WRITER.forge_image(seed)) for seed in _IMAGE_FORGERS],
        "pen/genuine/{:02}.json": [write(_PEN_WRITER.sign(seed), "json").data for seed in range(GENUINE)],
        "pen/forgery/{:02}.json": [write(_PEN_WRITER.forge(seed), "json").data for seed in _PEN_FORGERS],
    }
    for pattern, contents in files.items():
        for number, content in enumerate(contents, start=1):
            path = folder / pattern.format(number)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _in_blue_ink(image: ImageSignature) -> bytes:
    """A palette PNG, to keep the files small."""
    picture = Image.fromarray(np.pad(image.pixels, _MARGIN, constant_values=255) // (256 // _SHADES))
    picture.putpalette(np.linspace(_BLUE, _WHITE, _SHADES).astype(np.uint8).tobytes())
    file = BytesIO()
    picture.save(file, "PNG", optimize=True)
    return file.getvalue()


if __name__ == "__main__":
    make(Path(__file__).parent)
