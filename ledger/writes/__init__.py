"""Changing a campaign: entries, undo, branches, corrections, scripts and their receipts."""
