"""From a scan, photo or canvas to the signature alone, on white paper."""

from dataclasses import dataclass

import cv2
import numpy as np

from paraph.errors import SignatureError
from paraph.ink.framing import framed
from paraph.io.cleaning import black_canvas, marks, paper, printed
from paraph.io.cleaning.marks import Marks
from paraph.io.cleaning.outlying import Flags
from paraph.io.options import Box
from paraph.types import ImageSignature, Pixels

_LEAST_CONTRAST = 24


@dataclass(frozen=True)
class Cleaned:
    """`box` is where the ink was in the picture."""

    signature: ImageSignature
    box: Box
    warnings: list[str]


def clean_image(picture: Pixels) -> Cleaned:
    picture = black_canvas.on_paper(picture)
    if picture.ndim == 3 and not np.diff(picture[::3, ::3]).any():
        picture = paper.lightness(picture)
    if picture.max() < _LEAST_CONTRAST:
        raise SignatureError(
            "blank",
            "The image is all black, as when a transparent canvas is saved as JPEG. "
            "Export it as PNG, or give the canvas a white background first.",
        )
    pixels, sheet = paper.on_white(picture)
    darkness = 255 - paper.lightness(pixels)
    contrast = _contrast(darkness, sheet)
    ink = _Ink.tight(paper.without_grain(darkness, contrast, sheet))

    specks, speckled = marks.specks(ink.marks)
    ink = ink.without(specks)
    if speckled:
        ink = ink.replaced(_without_pinholes(ink.darkness))
    _require_handwriting(ink)
    unruled = _without_lines(ink, picture.shape, contrast)
    _require_handwriting(unruled)
    warnings = [] if unruled is ink else ["Printed lines were removed."]
    ink = unruled.without(marks.far_away(unruled.marks))

    left, top, right, bottom = ink.box
    result = paper.inked(pixels[top:bottom, left:right], ink.darkness)
    return Cleaned(framed(result), ink.box, warnings)


@dataclass(frozen=True)
class _Ink:
    """Darkness, and its place in the picture."""

    darkness: Pixels
    left: int
    top: int
    marks: Marks

    @property
    def box(self) -> Box:
        return self.left, self.top, self.left + self.darkness.shape[1], self.top + self.darkness.shape[0]

    @classmethod
    def tight(cls, darkness: Pixels, left: int = 0, top: int = 0) -> "_Ink":
        x, y, width, height = cv2.boundingRect(darkness)
        if not width:
            raise _blank()
        darkness = np.ascontiguousarray(darkness[y : y + height, x : x + width])
        return cls(darkness, left + x, top + y, Marks.of(darkness))

    def replaced(self, darkness: Pixels) -> "_Ink":
        return _Ink.tight(darkness, self.left, self.top)

    def without(self, unwanted: Flags) -> "_Ink":
        return self.replaced(self.marks.without(self.darkness, unwanted)) if unwanted.any() else self


def _require_handwriting(ink: _Ink) -> None:
    if marks.is_text(ink.marks):
        message = "The image looks like a page of text. Select the signature in it with page and crop."
        raise SignatureError("page_of_text", message)
    if marks.is_texture(ink.marks):
        message = "The image is full of marks, and does not look like a signature on paper. Select one with crop."
        raise SignatureError("not_a_signature", message)


def _without_lines(ink: _Ink, frame: tuple[int, ...], contrast: int) -> _Ink:
    height, width = ink.darkness.shape
    fills_frame, faintest = (width >= frame[1] - 2, height >= frame[0] - 2), contrast // 10
    level, upright = printed.find(ink.darkness, faintest, fills_frame)
    if not level and not upright:
        return ink
    pen_width = Marks.of(printed.erase(ink.darkness, level, upright, faintest, 0), contrast // 3).pen_width
    rest = printed.erase(ink.darkness, level, upright, faintest, pen_width)
    found = Marks.of(rest)
    if len(found.area) and found.size.max() > 6 * max(line.thickness for line in level + upright):
        unwanted = marks.caption(found, level) | marks.leftovers(found, level, upright) | marks.specks(found)[0]
        if not unwanted.all():
            return ink.replaced(found.without(rest, unwanted))
    elif len(level + upright) == 1 and not any(fills_frame) and len(found.area) < 4:
        return ink  # perhaps somebody's whole signature, for quality to judge
    raise SignatureError("blank", "The image holds printed lines and no signature.")


def _contrast(darkness: Pixels, sheet: Pixels | None) -> int:
    """How dark the ink is. It must stand out from the grain."""
    counts = cv2.calcHist([darkness], [0], sheet, [256], [0, 256]).ravel()
    median, quartile = np.searchsorted(np.cumsum(counts), np.array([0.5, 0.7]) * counts.sum())
    grain = min(int(median + 8 * (quartile - median)), 100)
    beyond = np.cumsum(counts[max(grain + 1, _LEAST_CONTRAST) :])
    contrast = len(counts) - len(beyond) + int(np.searchsorted(beyond, 0.9 * beyond[-1]))
    if not beyond[-1] or contrast < 1.3 * grain:
        raise _blank()
    return contrast


def _without_pinholes(darkness: Pixels) -> Pixels:
    """Speckle is white on the ink as well as black on the paper."""
    surrounded = cv2.morphologyEx(darkness, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.where(darkness == 0, np.minimum(surrounded, cv2.medianBlur(darkness, 3)), darkness).astype(np.uint8)


def _blank() -> SignatureError:
    return SignatureError("blank", "The image is blank. The canvas or page had no ink when it was saved.")
