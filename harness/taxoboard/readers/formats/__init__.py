"""Bytes or Python objects to tables, arrays and documents. `loaders` has the table of file endings."""
