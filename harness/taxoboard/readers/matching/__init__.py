"""Ties a table's columns, ids, labels and splits to those of a benchmark."""
