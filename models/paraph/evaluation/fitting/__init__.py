"""Fitting the verifiers' parameters to corpora of real signatures."""
