"""Paying for imports and compilation before the first request does."""

import logging
import time

import numpy as np

from paraph import Verifier
from paraph.ink.rendering import grey
from paraph.invented import InventedWriter
from paraph.io import png
from paraph.io.quality import assess
from paraph.io.reading import read
from paraph.io.writing import write
from paraph.verification.enrolment import review_enrolment

log = logging.getLogger(__name__)


def warm_up() -> None:
    started, writer = time.monotonic(), InventedWriter(0)
    try:
        for sign, encoding in ((writer.sign, "json"), (writer.sign_image, "png")):
            reference, probe = (read(write(sign(seed), encoding).data).signature for seed in range(2))
            Verifier.fit([reference]).verify(probe)
            assess(probe)
            review_enrolment([], [reference, probe])
        on_a_form = np.pad(grey(writer.sign_image(0)), 200, constant_values=255)
        on_a_form[len(on_a_form) // 2 :][:2] = 0
        read(png.encode(on_a_form))
    except Exception:
        log.exception("Warming up failed")
    else:
        log.info("Warmed up", extra={"seconds": round(time.monotonic() - started, 2)})
