"""Strokes and movements, as the generators and the verifiers both see them."""
