"""The published models.

The named constants in this package come from the papers where they give them, and were otherwise set by hand.
"""
