"""Signatures from files and to files."""
