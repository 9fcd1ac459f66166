"""The public API: `evaluate` for objects in memory, `Board` for a folder, and the `Leaderboard` of either."""
