"""One invented writer: a design and the hand that writes it."""

import numpy as np
from numpy.random import Generator

from paraph.ink.rendering import ink
from paraph.invented.design import design
from paraph.invented.hand import Hand, misread, place, vary
from paraph.invented.motion import write
from paraph.types import Floats, ImageSignature, PenSignature

_WRITER, _GENUINE, _FORGED = range(3)
_UNITS_PER_PIXEL = 14
_FLATTEST = 5  # `ink` shrinks a signature that is wider than this many heights


class InventedWriter:
    """The same seeds always give the same signature. An image shows the pen signature of the same seed."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        rng = np.random.default_rng([seed, _WRITER])
        self._design = design(rng)
        self._hand = Hand.draw(rng)

    def sign(self, seed: int) -> PenSignature:
        return _perform(self._design, self._hand, np.random.default_rng([self.seed, _GENUINE, seed]))

    def forge(self, seed: int) -> PenSignature:
        """A practised imitation, by a different forger for each seed."""
        rng = np.random.default_rng([self.seed, _FORGED, seed])
        return _perform(misread(self._design, rng), Hand.draw(rng).imitating(self._hand, rng), rng)

    def sign_image(self, seed: int) -> ImageSignature:
        return self._scan(self.sign(seed))

    def forge_image(self, seed: int) -> ImageSignature:
        return self._scan(self.forge(seed))

    def _scan(self, pen: PenSignature) -> ImageSignature:
        """Every scan has the same resolution, and forgers use the writer's pen."""
        pen_width = self._hand.pen_width * self._hand.size / _UNITS_PER_PIXEL
        height = max(np.ptp(pen.y), np.ptp(pen.x) / _FLATTEST) / _UNITS_PER_PIXEL
        return ink(pen, height=round(height), pen_width=pen_width)


def _perform(route: Floats, hand: Hand, rng: Generator) -> PenSignature:
    hand = hand.today(rng)
    return write(place(vary(route, hand.looseness, rng), hand), hand, rng)
