"""Reads an answer for each item: labels, ranked labels or scores."""
