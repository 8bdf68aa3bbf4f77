"""Recognising an act of signing that has been seen before, however its file was changed."""

from paraph.verification.fingerprints.index import Index
from paraph.verification.fingerprints.prints import fingerprint

__all__ = ["Index", "fingerprint"]
