"""One module a file format. `paraph.io.reading` and `paraph.io.writing` hold the tables of them."""
