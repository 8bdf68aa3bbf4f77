"""Example signatures by two invented writers."""
