"""The default verifiers, their decisions, and the recognition of copies."""
