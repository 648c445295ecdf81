"""Pure read models, rebuilt from entries and states."""
