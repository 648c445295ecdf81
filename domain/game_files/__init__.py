"""Games written as one TOML file. Their events carry outcomes, so a replay runs no formula.

Only the stored commands and events are imported at start-up. The rest waits for a game file.
"""
