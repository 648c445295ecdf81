"""Journals kept in Obsidian with the Iron Vault plugin, for Ironsworn and Starforged."""
