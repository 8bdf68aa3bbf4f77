"""`paraph augment`: from a folder of signatures to a larger dataset, with no server."""
