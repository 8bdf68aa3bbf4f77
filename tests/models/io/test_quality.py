import cv2
import numpy as np
import pytest

from paraph.errors import SignatureError
from paraph.ink.rendering import ink
from paraph.invented import InventedWriter
from paraph.io.quality import assess, require_enrollable
from paraph.types import PenSignature
from tests.support.signature_files import reading_of, saved

N = np.arange(60.0)


def pen(x, y):
    return PenSignature(np.asarray(x, float), np.asarray(y, float), np.array([0]), t=10.0 * np.arange(len(x)))


def drawn(draw):
    pixels = np.full((200, 500), 255, np.uint8)
    draw(pixels)
    return reading_of(saved(pixels)).signature


TRIVIAL = {
    "one point": (lambda: pen([5], [5]), "a dot"),
    "a trembling tap": (lambda: pen(N % 2, N // 7 % 3), "a dot"),
    "a ruled stroke": (lambda: pen(5 * N, 2 * N), "a straight line"),
    "a freehand stroke": (lambda: pen(5 * N, 5 * np.sin(N / 15)), "a straight line"),
    "a retraced stroke": (lambda: pen(99 * np.sin(N / 5), np.zeros(60)), "a straight line"),
    "a drawn dot": (lambda: drawn(lambda p: cv2.circle(p, (250, 90), 4, 0, -1)), "a dot"),
    "a blot": (lambda: drawn(lambda p: cv2.circle(p, (250, 90), 18, 0, -1)), "a dot"),
    "a level line": (lambda: drawn(lambda p: cv2.line(p, (30, 90), (470, 90), 0, 3)), "a straight line"),
    "a steep line": (lambda: drawn(lambda p: cv2.line(p, (30, 20), (300, 180), 0, 5)), "a straight line"),
}


@pytest.mark.parametrize("case", TRIVIAL)
def test_a_dot_or_line_is_read_but_cannot_be_enrolled(case):
    make, name = TRIVIAL[case]
    with pytest.raises(SignatureError, match=name):
        require_enrollable(make())


def test_complexity_grows_with_the_ink_and_a_simple_signature_gets_a_warning():
    tick, loops = assess(pen(5 * N, 4 * np.abs(N - 20))), assess(pen(5 * N + 50 * np.cos(N), 60 * np.sin(N)))
    assert tick.trivial is None
    assert 0 < tick.complexity < 0.25 < loops.complexity < 1
    assert "simple" in tick.warnings[0]
    assert loops.warnings == []


def test_complexity_does_not_depend_on_modality_or_size():
    signature = InventedWriter(3).sign(0)
    for height in (120, 400):
        assert assess(ink(signature, height)).complexity == pytest.approx(assess(signature).complexity, abs=0.05)
