"""The default verifier for images."""

from paraph.verification.image.template import ImageMatcher

MATCHER = ImageMatcher()
SHAPE_MATCHER = ImageMatcher(shape_only=True)
