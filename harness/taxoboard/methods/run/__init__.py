"""What `run` does: split the work, keep what is finished, and submit it."""
