"""The reference methods, and the parts that they share."""
