"""What every campaign has, whatever its game, and the parts that games are built from."""
