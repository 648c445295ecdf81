"""The games: commands, events, state and rule data. No I/O, clock or randomness."""
