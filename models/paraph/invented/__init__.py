"""Writers who do not exist, for examples, tests and priors. Nothing here comes from a real signature."""

from paraph.invented.writer import InventedWriter

__all__ = ["InventedWriter"]
