"""One module a file format. `signatures.reading` and `signatures.writing` hold the tables of them."""
