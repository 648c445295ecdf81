"""Bounds on input, far above real use, so that a slip fails at once instead of hanging."""

LINE = 200_000
STORY = 100_000
TEXT = 2_000
NAME = 200
NUMBER = 999_999_999
DICE = 1_000
SCRIPT_BYTES = 200_000_000
