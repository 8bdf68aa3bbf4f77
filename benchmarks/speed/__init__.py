"""Time and memory of every route and command, under load and beside the peers."""
