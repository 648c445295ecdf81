"""The index: a cache of the GM's line and of the players', built when a question needs it.

It lies outside the chain. Where it is missing, stale or damaged, a replay gives the same answer.
"""
