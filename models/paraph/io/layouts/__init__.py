"""Ways of telling from a path who signed, and whether the file is a forgery."""
