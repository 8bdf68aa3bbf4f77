"""The mark that every synthetic file carries."""

MARK = "paraph:synthetic"
