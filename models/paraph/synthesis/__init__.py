"""The default generators, and the baselines beside them.

The named constants in this package were set by hand, guided by summary statistics of public corpora.
"""
