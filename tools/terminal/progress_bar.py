"""The progress bar. It appears once work has lasted a second, and leaves no trace."""

import sys
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.0  # seconds, as are the next two
_FRAME = 0.1
_BREAK = 0.5  # loops that are closer together count as one piece of work


class Bar:
    def __init__(self) -> None:
        self._drawn: Progress | None = None
        self._due: float | None = None  # when to draw next
        self._finished: float | None = None

    def advance(self, doing: str, done: int, total: int) -> None:
        now = monotonic()
        if self._due is None or (self._finished and now - self._finished > _BREAK):
            self._due = now + PATIENCE
        self._finished = None
        if now >= self._due:
            self._due = now + _FRAME
            self._drawn = drawn = self._drawn or _new_bar()
            drawn.update(drawn.task_ids[0], description=doing, completed=done, total=total)
            drawn.start()
            drawn.refresh()

    def finish(self) -> None:
        self._finished = monotonic()
        if self._drawn:
            self._drawn.stop()
            self._drawn = None

    def hide(self) -> None:
        """Something else is about to be written, which is itself a sign of life."""
        self.finish()
        self._due = None


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    bar = Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        console=Console(file=sys.stderr),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    return bar


BAR = Bar()  # a process has one terminal
