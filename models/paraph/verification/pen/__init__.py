"""The default verifier for pen signatures."""

from paraph.verification.pen.template import PenMatcher

MATCHER = PenMatcher()
