"""Measuring verifiers and generators on a corpus of real signatures."""
