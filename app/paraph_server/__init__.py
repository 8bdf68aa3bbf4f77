"""The HTTP API, the web console and the `paraph` command."""
