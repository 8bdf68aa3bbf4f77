"""Image files, through Pillow, as upright opaque pixels that are square."""

import io
import math
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from numbers import Real

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from paraph.errors import SignatureError
from paraph.io.options import Box, ReadOptions
from paraph.limits import MAX_PAGES, MAX_PIXELS, MAX_SIDE, require_at_most
from paraph.types import Pixels

_FORMATS = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftypavi[fs]",
    "HEIF": rb"....ftyp(?:he[iv][cxms]|mif1|msf1)",
}
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    LookupError,
    TypeError,
    RuntimeError,
    struct.error,
    ArithmeticError,
)
_MOST_READS = 250_000
_UNIT_RANGE = 1.5  # resampling overshoots a white of 1
_BAND = 128  # rows of the result that are converted at a time
_NEW_SUBFILE_TYPE, _THUMBNAIL = 254, 1
_PLACEHOLDER_DPI = (0, 1, 72, 96)  # what encoders write when nobody tells them


@dataclass(frozen=True)
class Page:
    """`view` gives a part of the page, shrunk if need be to fit MAX_SIDE. `box` is the part that the caller chose."""

    box: Box
    view: Callable[[Box], Pixels]


@dataclass(frozen=True)
class Document:
    """`page` counts from 0."""

    format: str
    pages: int
    page: Callable[[int], Page]


class _Metered(io.BytesIO):
    """Pillow parses chunks in Python, so a file of a million empty ones would take it many seconds."""

    reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads += 1
        if self.reads > _MOST_READS:
            raise SignatureError("too_complex", "The image file is in too many pieces. Save it again as PNG or JPEG.")
        return super().read(size)


def read(data: bytes, options: ReadOptions) -> Document | None:
    name = next((name for name, magic in _FORMATS.items() if re.match(magic, data[:32], re.DOTALL)), None)
    if name is None:
        return None
    if name == "HEIF":
        _enable_heic()
    with _decoding(name):
        frames = _frames(Image.open(_Metered(data), formats=[name]))
    label = "heic" if name == "HEIF" else name.lower()
    return Document(label, len(frames), lambda page: _page(partial(_opened, data, name, frames[page]), name, options))


def from_pil(image: Image.Image, options: ReadOptions) -> Document:
    require_at_most(image.width * image.height, MAX_PIXELS, "pixels")
    return Document((image.format or "pixels").lower(), 1, lambda _: _page(image.copy, "image", options))


@cache
def _enable_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        message = "The file is HEIC, which needs the extra: pip install 'paraph[heic]'. Or send it as JPEG."
        raise SignatureError("unsupported_format", message) from None
    pillow_heif.register_heif_opener()


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        yield
    except SignatureError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise SignatureError("too_many_pixels", f"The image is over the limit of {MAX_PIXELS:,} pixels.") from None
    except _DAMAGE:
        raise SignatureError("damaged", f"The {name} file is damaged or cut short.") from None


def _frames(image: Image.Image) -> list[int]:
    """The frames that are pages. Those after the first in a phone's photo are depth maps and previews."""
    if image.format in ("GIF", "PNG", "WEBP") and getattr(image, "is_animated", False):
        raise SignatureError("ambiguous", "The image is an animation. Send the frame with the finished signature.")
    if image.format != "TIFF":
        return [image.tell()]
    frames: list[int] = []
    for frame in range(MAX_PAGES + 1):
        try:
            image.seek(frame)
        except EOFError:
            return frames or [0]
        if not image.getexif().get(_NEW_SUBFILE_TYPE, 0) & _THUMBNAIL:
            frames.append(frame)
    raise SignatureError("too_many_pages", f"The file has more than the limit of {MAX_PAGES} pages.")


def _opened(data: bytes, name: str, frame: int) -> Image.Image:
    image = Image.open(_Metered(data), formats=[name])
    image.seek(frame)
    require_at_most(image.width * image.height, MAX_PIXELS, "pixels")
    return image


def _page(opened: Callable[[], Image.Image], name: str, options: ReadOptions) -> Page:
    with _decoding(name):
        image = opened()
        turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # Pillow has already turned the size of a TIFF.
        width, height = image.size[::-1] if turned and name != "TIFF" else image.size
        tallness = _pixel_tallness(image) ** (-1 if turned else 1)

    @cache
    def decoded(shrink: int) -> Image.Image:
        with _decoding(name):
            upright = opened() if name == "JPEG" else image
            upright.draft(None, (max(1, upright.width // shrink), max(1, upright.height // shrink)))
            upright.load()
            if upright.getexif().get(ExifTags.Base.Orientation, 1) != 1:
                ImageOps.exif_transpose(upright, in_place=True)
            return _narrowed(upright) if upright.mode in ("I", "F") or upright.mode.startswith("I;16") else upright

    def view(box: Box) -> Pixels:
        # A JPEG decodes several times faster at a half, quarter or eighth of its size.
        source = decoded(min(8, 2 ** math.ceil(math.log2(_shrink(box)))) if name == "JPEG" else 1)
        scale = source.width / width if source.width > source.height else source.height / height
        left, top = int(box[0] * scale), int(box[1] * scale)
        with _decoding(name):
            pixels = view_of(source, (left, top, math.ceil(box[2] * scale), math.ceil(box[3] * scale)))
        return pixels if tallness == 1 else _squared(pixels, tallness)

    left, top, right, bottom = map(round, options.region(width, height))
    return Page((left, top, max(right, left + 1), max(bottom, top + 1)), view)


def whole_page(image: Image.Image) -> Page:
    return Page((0, 0, *image.size), partial(view_of, image))


def _shrink(box: Box) -> int:
    return math.ceil(max(box[2] - box[0], box[3] - box[1]) / MAX_SIDE)


def view_of(image: Image.Image, box: Box) -> Pixels:
    """A large image is converted and shrunk in bands, so that it is never copied whole."""
    left, top, right, bottom = box[0], box[1], min(box[2], image.width), min(box[3], image.height)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    shrink = _shrink(box)
    step = _BAND * shrink if shrink > 1 else bottom - top
    bands = (image.crop((left, row, right, min(row + step, bottom))) for row in range(top, bottom, step))
    pixels = np.concatenate([np.asarray(band.convert(mode).reduce(shrink)) for band in bands])
    return _opaque(pixels) if mode == "RGBA" else pixels


def eight_bit(values: np.ndarray) -> Pixels:
    """Scanners put 8, 10, 12 or 16 bits in wider types, so the brightest pixel tells the range."""
    top = float(values.max())
    full = 1.0 if top <= _UNIT_RANGE else next((2**bits - 1 for bits in (8, 10, 12, 16) if top < 2**bits), top)
    usable = values if values.dtype in (np.uint16, np.int32) else values.astype(np.float32, copy=False)
    return np.asarray(cv2.convertScaleAbs(usable, alpha=255 / full), np.uint8).reshape(values.shape)


def _narrowed(image: Image.Image) -> Image.Image:
    values = np.asarray(image)
    pixels = eight_bit(np.nan_to_num(values, posinf=0, neginf=0) if image.mode == "F" else values)
    if "transparency" in image.info:
        pixels[values == image.info["transparency"]] = 255
    return Image.fromarray(pixels)


def _opaque(rgba: Pixels) -> Pixels:
    """Laid on white. White ink would vanish there, and is given by its opacity alone."""
    image = Image.fromarray(rgba)
    on_white = Image.new("RGB", image.size, "white")
    on_white.paste(image, mask=image)
    pixels = np.asarray(on_white)
    return 255 - rgba[..., 3] if pixels.min() >= 200 and rgba[..., 3].min() == 0 else pixels


def _pixel_tallness(image: Image.Image) -> float:
    """A fax's pixels are twice as tall as they are wide."""
    info, exif = image.info, image.getexif()
    # For a JPEG with no unit of its own, Pillow gives the horizontal EXIF resolution for both directions.
    own = info.get("jfif_density") or info.get("dpi") or info.get("resolution") or info.get("aspect") or (1, 1)
    across, down = map(float, own)
    tagged = exif.get(ExifTags.Base.XResolution), exif.get(ExifTags.Base.YResolution)
    unstated = across == down and any(abs(across - dpi) < 0.5 for dpi in _PLACEHOLDER_DPI)
    if unstated and all(isinstance(value, Real) for value in tagged):
        across, down = (float(value or 0) for value in tagged)
    ratio = across / down if down else 1.0
    return ratio if 0.2 < ratio < 5 and abs(ratio - 1) > 0.01 else 1.0


def _squared(pixels: Pixels, tallness: float) -> Pixels:
    height, width = pixels.shape[0] * max(tallness, 1), pixels.shape[1] / min(tallness, 1)
    fit = min(1, MAX_SIDE / max(height, width))
    size = max(1, round(width * fit)), max(1, round(height * fit))
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)
