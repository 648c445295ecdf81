"""The demo that mixes several games. Each game also has a `demo.play` of its own."""

from pathlib import Path

TITLE = "Salt and Glass"
SCRIPT = Path(__file__).with_suffix(".play")
NEXT_STEPS = (
    "wound mara 2 -- A splinter from the door.",
    "undo",
    "why tull.wounds",
    "amend downtime to intermission start 2 --dry-run",
    "diff main what-if",
    "--as players status",
    "serve",
    "help",
)
