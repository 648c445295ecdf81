"""What the rows add up to: heads, lines of entries, cached states and checkpoints."""
