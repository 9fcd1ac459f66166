"""What `init` does."""
