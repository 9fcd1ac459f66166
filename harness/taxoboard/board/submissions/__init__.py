"""How entries are taken and stored."""
