"""`taxoboard serve`: the static site, the kit, and uploads. The board's folder is its only store."""
