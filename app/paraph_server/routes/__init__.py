"""The routes, one file a noun. Each checks its input and hands over to `paraph_server.operations` or the store."""
