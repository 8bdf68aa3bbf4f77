"""Paying for imports and compilation before the first job does."""

from paraph import Synthesizer
from paraph.invented import InventedWriter


def warm_up(device: str = "auto") -> None:
    writer = InventedWriter(0)
    for sign in (writer.sign, writer.sign_image):
        Synthesizer.fit([sign(0), sign(1)], device=device, epochs=1)
