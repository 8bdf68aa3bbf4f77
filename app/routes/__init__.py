"""The routes, one file a noun. Each checks its input and hands over to `app.operations` or the store."""
