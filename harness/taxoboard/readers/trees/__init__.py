"""Trees: each form becomes the paths of its nodes, and `placing` finds the categories among those."""
