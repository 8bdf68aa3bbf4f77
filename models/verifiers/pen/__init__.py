"""The default verifier for pen signatures."""

from models.verifiers.pen.template import PenVerifier

VERIFIER = PenVerifier()
