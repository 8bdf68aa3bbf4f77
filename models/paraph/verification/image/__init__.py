"""The default verifier for images.

The named constants in this package were set by hand; `fitted` loads the numbers that were fitted.
"""

from paraph.verification.image.template import ImageMatcher

MATCHER = ImageMatcher()
SHAPE_MATCHER = ImageMatcher(shape_only=True)
