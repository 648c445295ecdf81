"""Bounds on input, far above real use, so that a slip fails at once instead of hanging."""

LINE = 200_000
STORY = 100_000
TEXT = 2_000
NAME = 200
NUMBER = 999_999_999
DICE = 1_000
COPIES = 100
MONTHS = 400  # in a calendar, and weekdays too
MONTH_DAYS = 10_000
LEAPS = 10  # rules in one month
ERRORS = 20  # that are reported for one file

# Game files.
GAME_FILE = 90_000  # characters; with its quotes doubled, it still fits on a LINE
FORMULA = 1_000  # characters
FORMULA_DEPTH = 30  # operations inside each other
VALUES = 500  # on a sheet, and for the table
MOVES = 200
MISTAKES = 200  # that are reported for one file
POWER = 30  # the highest exponent
MEMBERS = 200  # of a list on a sheet
CHAIN = 10  # triggers, moves and random tables that set each other off
WORK = 5_000  # formulas and dice for one move or trigger, with all that it sets off
COMMAND_WORK = 50  # what a command counts for in WORK
CHARACTER_WORK = 100  # what a trigger may add to WORK for each character
EXAMPLE_LINES = 500
EXAMPLE_SUBJECTS = 50

# Files. Each is low enough that going past it is found within a few seconds.
NESTING = 50
SCRIPT_BYTES = 100_000_000
RULE_FILE_BYTES = 1_000_000
SETTINGS = 1_000
FILES = 20_000
IMPORT_BYTES = 100_000_000
MARKDOWN_BYTES = 5_000_000
MARKDOWN_LINES = 100_000
MECHANICS_BLOCK = 100_000
NAMED_THINGS = 1_000
JSON_BYTES = 10_000_000
SHEET_BYTES = 25_000_000
ROWS = 10_000
COLUMNS = 1_000
CELLS = 500_000
UNZIPPED_BYTES = 100_000_000
XML_ELEMENTS = 500_000
EXCEL_ROWS = 1_048_576
BACKUP_LINE = 1_000_000_000  # SQLite stores no longer row, so every backup is within this
