"""An answer for each item: labels, ranked labels or scores."""
