"""A mark in the handwriting itself, which outlasts the file that a synthetic sample came in.

Some coarse measures of a signature differ freely from one signing to the next. Marking nudges each onto a lattice
(quantisation index modulation), by much less than that natural variation. A real signature hits them all by a chance
of about 1 in 100,000. The lattice is no secret, and marks already issued depend on every constant here.
"""

from paraph.ink.watermark import image, lattice, pen
from paraph.types import ImageSignature, Signature


def marked(signature: Signature) -> Signature:
    return image.marked(signature) if isinstance(signature, ImageSignature) else pen.marked(signature)


def is_marked(signature: Signature) -> bool:
    misses = image.misses(signature) if isinstance(signature, ImageSignature) else pen.misses(signature)
    return lattice.agreement(misses) >= lattice.MARKED
