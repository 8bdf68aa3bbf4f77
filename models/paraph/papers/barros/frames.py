"""Fitting signatures to a network's frame, and turning what it draws back into a signature."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from paraph.ink.rendering import grey
from paraph.papers.barros.recipe import Recipe
from paraph.types import ImageSignature, Pixels

_CANVAS_ASPECT = 1360 / 840
# Table 4.1: the 160x256 frame is cut from a 340x484 canvas. The square frames keep the canvas's own shape.
_RECTANGLE_ASPECT = _CANVAS_ASPECT * (256 / 484) / (160 / 340)
_PAPER_GRAIN, _SURE_INK = 0.15, 0.4  # shares of the darkest ink drawn
_DARKEST_QUANTILE = 0.005
_MARGIN, _CANVAS_MARGIN = 16, 2  # in pixels, around a sample and around the centred references


@dataclass(frozen=True)
class Sheet:
    """What a frame stands for, in the references' own pixels. `ink` is the lightness of their darkest ink."""

    rows: int
    columns: int
    coloured: bool
    ink: float


def to_frames(images: Sequence[ImageSignature], recipe: Recipe) -> tuple[Pixels, Sheet]:
    """The images as count x rows x columns x channels."""
    ink = float(np.median([_ink_level(grey(image)) for image in images]))
    if recipe.preprocessing == "resize":
        sources = [image.pixels for image in images]
        rows, columns = np.median([source.shape[:2] for source in sources], axis=0).astype(int).tolist()
        sheet = Sheet(rows, columns, any(source.ndim == 3 for source in sources), ink)
    else:
        sources = _centred(images, _CANVAS_ASPECT if recipe.rows == recipe.columns else _RECTANGLE_ASPECT)
        sheet = Sheet(sources[0].shape[0], sources[0].shape[1], False, ink)
    shape = recipe.rows, recipe.columns, recipe.channels
    resized = (cv2.resize(source, (recipe.columns, recipe.rows), interpolation=cv2.INTER_AREA) for source in sources)
    return np.stack([np.broadcast_to(np.atleast_3d(frame), shape) for frame in resized]).astype(np.uint8), sheet


def from_frame(frame: Pixels, sheet: Sheet) -> ImageSignature:
    """Undo the frame's stretch, whiten the grey paper that these networks draw, and crop to the ink."""
    drawn = frame.astype(np.float32) if sheet.coloured else frame.mean(axis=2, dtype=np.float32)
    drawn = np.atleast_3d(cv2.resize(drawn, (sheet.columns, sheet.rows), interpolation=cv2.INTER_CUBIC))
    darkness = np.median(frame, axis=(0, 1))[: drawn.shape[2]] - drawn
    darkness /= max(-_ink_level(-darkness.mean(axis=2)), 1)
    pixels = 255 - (255 - sheet.ink) * ((darkness - _PAPER_GRAIN) / (1 - _PAPER_GRAIN)).clip(0)
    pixels = pixels.clip(0).round().astype(np.uint8)
    x, y, width, height = cv2.boundingRect((darkness.mean(axis=2) > _SURE_INK).astype(np.uint8))
    if width:
        pixels = pixels[max(y - _MARGIN, 0) : y + height + _MARGIN, max(x - _MARGIN, 0) : x + width + _MARGIN]
    return ImageSignature(np.ascontiguousarray(pixels if sheet.coloured else pixels[..., 0]))


def _ink_level(lightness: Pixels) -> float:
    return float(np.quantile(lightness, _DARKEST_QUANTILE))


def _centred(images: Sequence[ImageSignature], aspect: float) -> list[Pixels]:
    """Binarise by Otsu's method, and centre each mass on the smallest canvas of this shape that cuts nothing off."""
    inks = [np.argwhere(cv2.threshold(grey(image), 0, 255, cv2.THRESH_OTSU)[1] == 0) for image in images]
    inks = [ink - ink.mean(axis=0).round().astype(int) for ink in inks]
    reach_y, reach_x = np.max([np.abs(ink).max(axis=0) for ink in inks], axis=0)
    half_rows = int(max(reach_y, reach_x / aspect)) + _CANVAS_MARGIN
    half_columns = int(half_rows * aspect)
    canvases = np.full((len(images), 2 * half_rows, 2 * half_columns), 255, np.uint8)
    for canvas, ink in zip(canvases, inks, strict=True):
        canvas[ink[:, 0] + half_rows, ink[:, 1] + half_columns] = 0
    return list(canvases)
