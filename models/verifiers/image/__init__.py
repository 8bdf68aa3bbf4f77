"""The default verifier for images."""

from models.verifiers.image.template import ImageVerifier

VERIFIER = ImageVerifier()
SHAPE_VERIFIER = ImageVerifier(shape_only=True)
