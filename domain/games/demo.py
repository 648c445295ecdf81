"""The demo that mixes several games. Each game also has a `demo.play` of its own."""

from pathlib import Path

TITLE = "Salt and Glass"
SCRIPT = Path(__file__).with_suffix(".play")
MISTAKE = "Three sessions back, the voyage took 5 days and not 2. What does that change?"
CORRECTION = "amend voyage with days=5"
NEXT_STEPS = (
    "wound mara 2 -- A splinter from the door.",
    "undo",
    "why tull.wounds",
    "amend voyage with days=3 --dry-run",
    "about quill",
    "diff main what-if",
    "--as players status",
    "export html -o demo.html",
    "serve",
    "help",
)
