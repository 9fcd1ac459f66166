"""What a board with hidden labels and outside entrants needs."""
