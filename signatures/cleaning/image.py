"""From a scan, photo or canvas to the signature alone, on white paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from signatures.cleaning import marks, paper, printed
from signatures.cleaning.marks import Marks
from signatures.errors import SignatureError
from signatures.options import Box
from signatures.types import ImageSignature, Pixels

MARGIN = 16
_LEAST_CONTRAST = 24


@dataclass(frozen=True)
class Cleaned:
    """`box` is where the ink was in the picture."""

    signature: ImageSignature
    box: Box
    warnings: list[str]


def clean_image(picture: Pixels) -> Cleaned:
    if picture.ndim == 3 and np.array_equal(picture[::3, ::3, 0], picture[::3, ::3, 2]):
        picture = picture if (picture[::3, ::3, 0] != picture[::3, ::3, 1]).any() else paper.lightness(picture)
    pixels, sheet = paper.on_white(picture)
    darkness = 255 - paper.lightness(pixels)
    contrast = _contrast(darkness, sheet)
    if contrast < _LEAST_CONTRAST:
        raise _blank(picture)
    darkness = paper.without_grain(darkness, contrast, sheet)

    ink = _Ink(darkness, 0, 0).tight(picture)
    found = Marks.of(ink.darkness)
    unwanted, speckled = marks.specks(found)
    ink = ink.replaced(found.without(ink.darkness, unwanted), picture)
    if speckled:
        ink = ink.replaced(_without_pinholes(ink.darkness), picture)

    warnings = []
    height, width = ink.darkness.shape
    fills_frame = width >= picture.shape[1] - 2, height >= picture.shape[0] - 2
    faintest = contrast // 10
    level, upright = printed.find(ink.darkness, faintest, fills_frame)
    if level or upright:
        pen_width = Marks.of(printed.erase(ink.darkness, level, upright, faintest, 0), contrast // 3).pen_width
        rest = printed.erase(ink.darkness, level, upright, faintest, pen_width)
        found = Marks.of(rest)
        if len(found.area) and found.size.max() > 6 * max(line.thickness for line in level + upright):
            warnings.append("Printed lines were removed.")
            unwanted = marks.caption(found, level) | marks.leftovers(found, level, upright) | marks.specks(found)[0]
            ink = ink.replaced(found.without(rest, unwanted), picture)
        elif len(level + upright) > 1 or any(fills_frame):
            raise SignatureError("blank", "The image holds printed lines and no signature.")
    if level or upright or unwanted.any():
        found = Marks.of(ink.darkness)
    if marks.is_text(found):
        raise SignatureError(
            "page_of_text", "The image looks like a page of text. Select the signature in it with page and crop."
        )
    ink = ink.replaced(found.without(ink.darkness, marks.far_away(found)), picture)

    left, top, right, bottom = ink.box
    result = paper.inked(pixels[top:bottom, left:right], ink.darkness)
    result = np.asarray(cv2.copyMakeBorder(result, *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=(255,) * 3), np.uint8)  # type: ignore[call-overload]
    return Cleaned(ImageSignature(result), ink.box, warnings)


@dataclass(frozen=True)
class _Ink:
    """Darkness, and its place in the picture."""

    darkness: Pixels
    left: int
    top: int

    @property
    def box(self) -> Box:
        return self.left, self.top, self.left + self.darkness.shape[1], self.top + self.darkness.shape[0]

    def tight(self, picture: Pixels) -> "_Ink":
        x, y, width, height = cv2.boundingRect(self.darkness)
        if not width:
            raise _blank(picture)
        return _Ink(np.ascontiguousarray(self.darkness[y : y + height, x : x + width]), self.left + x, self.top + y)

    def replaced(self, darkness: Pixels, picture: Pixels) -> "_Ink":
        return self if darkness is self.darkness else _Ink(darkness, self.left, self.top).tight(picture)


def _contrast(darkness: Pixels, sheet: Pixels | None) -> int:
    """How dark the ink is, or 0 if nothing stands out from the grain."""
    counts = cv2.calcHist([darkness], [0], sheet, [256], [0, 256]).ravel()
    median, quartile = np.searchsorted(np.cumsum(counts), np.array([0.5, 0.7]) * counts.sum())
    grain = min(int(median + 8 * (quartile - median)), 100)
    beyond = np.cumsum(counts[max(grain + 1, _LEAST_CONTRAST) :])
    return len(counts) - len(beyond) + int(np.searchsorted(beyond, 0.9 * beyond[-1])) if beyond[-1] else 0


def _without_pinholes(darkness: Pixels) -> Pixels:
    """Speckle is white on the ink as well as black on the paper."""
    surrounded = cv2.morphologyEx(darkness, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.where(darkness == 0, np.minimum(surrounded, cv2.medianBlur(darkness, 3)), darkness).astype(np.uint8)


def _blank(picture: Pixels) -> SignatureError:
    if picture.max() < _LEAST_CONTRAST:
        return SignatureError(
            "blank",
            "The image is all black, as when a transparent canvas is saved as JPEG. "
            "Export it as PNG, or give the canvas a white background first.",
        )
    return SignatureError("blank", "The image is blank. The canvas or page had no ink when it was saved.")
