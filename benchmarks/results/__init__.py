"""Every published table of accuracy, from a folder of corpora."""
