"""The default generators, and the baselines beside them."""
