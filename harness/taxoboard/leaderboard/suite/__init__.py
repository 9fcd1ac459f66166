"""One ranking over several boards, whose methods are matched by name."""
