"""What the routes do. These functions block, so the routes run them in threads."""
