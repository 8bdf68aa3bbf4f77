"""Recognising an act of signing that has been seen before, however its file was changed."""

from models.fingerprints.index import Index
from models.fingerprints.prints import fingerprint

__all__ = ["Index", "fingerprint"]
