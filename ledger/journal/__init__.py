"""The stored rows: their format, their hash chain, and reading and appending them."""
