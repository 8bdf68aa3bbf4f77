"""Paying for imports and compilation before the first request does."""

import logging
import time

import numpy as np

from models.enrolment import review_enrolment
from models.fingerprints import Index, fingerprint
from models.verification import prepare
from signatures import png
from signatures.invented import InventedWriter
from signatures.quality import assess
from signatures.reading import read
from signatures.render import grey
from signatures.writing import write

log = logging.getLogger(__name__)


def warm_up() -> None:
    started, writer = time.monotonic(), InventedWriter(0)
    try:
        for sign, encoding in ((writer.sign, "json"), (writer.sign_image, "png")):
            reference, probe = (read(write(sign(seed), encoding).data).signature for seed in range(2))
            prepare([reference], probe.modality).verify(probe)
            Index([fingerprint(reference)]).find(fingerprint(probe))
            assess(probe)
            review_enrolment([], [reference, probe])
        on_a_form = np.pad(grey(writer.sign_image(0)), 200, constant_values=255)
        on_a_form[len(on_a_form) // 2 :][:2] = 0
        read(png.encode(on_a_form))
    except Exception:
        log.exception("Warming up failed")
    else:
        log.info("Warmed up", extra={"seconds": round(time.monotonic() - started, 2)})
