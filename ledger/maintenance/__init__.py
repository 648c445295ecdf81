"""Checking and copying a whole campaign: verify, audit, backup, copy and salvage."""
