"""A signature as the library hands it over, with its conversions."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from paraph.errors import SignatureError
from paraph.geometry.trajectory import Trajectory
from paraph.ink.framing import Canvas
from paraph.io import png
from paraph.io.mark import MARK
from paraph.io.pictures import contact_sheet
from paraph.io.writing import default_encoding, pixels_of, write
from paraph.types import Floats, Kind, Modality, PenSignature, Pixels, Signature

_SHOWN = 50


@dataclass(frozen=True, eq=False)
class Sample:
    """One signature, real or synthetic. A notebook shows it as a picture.

    Attributes
    ----------
    signature : ImageSignature or PenSignature
        The arrays themselves: `pixels`, or `x`, `y`, `starts`, `t`, `pressure`, `azimuth` and `altitude`.
    format : str or None
        What it was read from, such as "png" or "signature_pad".
    warnings : list of str
        What reading it found and changed.
    synthetic : bool
        Whether Paraph made it.

    Examples
    --------
    >>> sample = paraph.read("app/examples/pen/genuine/01.json")
    >>> sample.modality, sample.format, sample.synthetic
    ('pen', 'native', False)
    """

    signature: Signature = field(repr=False)
    format: str | None = None
    warnings: list[str] = field(default_factory=list)
    synthetic: bool = False

    @property
    def modality(self) -> Modality:
        """Either "image" or "pen"."""
        return self.signature.modality

    def to_pil(self, canvas: Canvas | None = None, *, transparent: bool = False) -> Image.Image:
        """The signature as a grey or RGB picture. Pen data is inked.

        Parameters
        ----------
        canvas : (int, int), optional
            A height and a width. The ink is centred and scaled to fit, with its proportions kept.
        transparent : bool
            Give RGBA with no paper.

        Examples
        --------
        >>> paraph.read("app/examples/pen/genuine/01.json").to_pil(canvas=(96, 256)).size
        (256, 96)
        """
        pixels = pixels_of(self.signature, canvas, synthetic=self.synthetic)
        image = Image.fromarray(png.without_paper(pixels) if transparent else pixels)
        if self.synthetic:
            image.info["Comment"] = MARK
        return image

    def to_numpy(self, canvas: Canvas | None = None, *, length: int | None = None) -> Pixels | Floats:
        """The pixels of an image, or the points of a pen signature, as a new array.

        Parameters
        ----------
        canvas : (int, int), optional
            As for `to_pil`. With it, pen data gives pixels too.
        length : int, optional
            For pen data: this many points, evenly spaced in time.

        Returns
        -------
        numpy.ndarray
            Pixels are uint8, height x width or height x width x RGB, with 255 for paper. Points are rows of x, y,
            milliseconds from the start, pressure, and 1 if the pen stays down after the point or else 0. With no
            clock, points are 10 ms apart, and with no pressure it is 1.

        Examples
        --------
        >>> paraph.read("app/examples/image/genuine/01.png").to_numpy(canvas=(96, 256)).shape
        (96, 256, 3)
        >>> paraph.read("app/examples/pen/genuine/01.json").to_numpy(length=128).shape
        (128, 5)
        """
        if canvas is None and isinstance(self.signature, PenSignature):
            return _points(self.signature, length)
        if length is not None:
            raise SignatureError("invalid_length", "A length is for the points of pen data. Pixels take a canvas.")
        return pixels_of(self.signature, canvas, synthetic=self.synthetic).copy()

    def to_bytes(
        self, encoding: str | None = None, *, canvas: Canvas | None = None, transparent: bool = False
    ) -> bytes:
        """A file's content, which `paraph.read` reads back. A synthetic sample's file is marked as such.

        Parameters
        ----------
        encoding : {"png", "json", "csv", "signature_pad", "inkml", "svg"}, optional
            By default "png" for an image, which has no other, and "json" for pen data.
        canvas, transparent
            For "png", as for `to_pil`.

        Examples
        --------
        >>> paraph.read("app/examples/pen/genuine/01.json").to_bytes("png")[:4]
        b'\\x89PNG'
        """
        encoding = encoding or default_encoding(self.modality)
        return write(self.signature, encoding, synthetic=self.synthetic, transparent=transparent, canvas=canvas).data

    def save(self, path: str | os.PathLike[str], *, canvas: Canvas | None = None, transparent: bool = False) -> None:
        """Write the sample to a file, replacing any that is there.

        Parameters
        ----------
        path : path
            Its extension is the encoding: .png, .json, .csv, .inkml or .svg.
        canvas, transparent
            For .png, as for `to_pil`.

        Examples
        --------
        >>> paraph.read("app/examples/pen/genuine/01.json").save("signature.svg")
        >>> paraph.read("signature.svg").format
        'svg'
        """
        Path(path).write_bytes(self.to_bytes(Path(path).suffix[1:].lower(), canvas=canvas, transparent=transparent))

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png")


@dataclass(frozen=True, eq=False, kw_only=True)
class SyntheticSample(Sample):
    """A `Sample` that a `Synthesizer` made.

    Attributes
    ----------
    kind : {"genuine", "forgery"}
    seed, index : int
        With the same options, these give the same sample again.
    sources : tuple of int
        The positions of the references that it draws on.

    Examples
    --------
    >>> [sample] = paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"]).sample(1, seed=7)
    >>> sample.kind, sample.seed, sample.index, sample.sources
    ('genuine', 7, 0, (0,))
    """

    synthetic: bool = True
    kind: Kind
    seed: int
    index: int
    sources: tuple[int, ...]


class Samples(tuple[SyntheticSample, ...]):
    """A tuple of synthetic samples. A notebook shows the first 50 as a contact sheet.

    Examples
    --------
    >>> samples = paraph.Synthesizer.fit(["app/examples/pen/genuine/01.json"]).sample(3)
    >>> [sample.index for sample in samples]
    [0, 1, 2]
    """

    def _repr_png_(self) -> bytes:
        return contact_sheet({f"{len(self):,} synthetic samples": [sample.signature for sample in self[:_SHOWN]]})


def _points(pen: PenSignature, length: int | None) -> Floats:
    if length is not None and length < 2:
        raise SignatureError("invalid_length", "A length is 2 points or more.")
    trajectory = Trajectory.of(pen)
    times = trajectory.times if length is None else trajectory.even_times(length)
    x, y, pressure = trajectory.at(times, pen.x, pen.y, np.ones(len(pen.x)) if pen.pressure is None else pen.pressure)
    return np.column_stack([x, y, times - times[0], pressure, np.append(trajectory.touching(times[:-1]), False)])
