"""Reading the files that users give us, within the limits."""
