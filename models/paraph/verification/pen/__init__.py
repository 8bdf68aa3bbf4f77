"""The default verifier for pen signatures.

The named constants in this package were set by hand; `fitted` loads the numbers that were fitted.
"""

from paraph.verification.pen.template import PenMatcher

MATCHER = PenMatcher()
