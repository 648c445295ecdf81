"""The `campaign` command."""

import gc

__all__ = ["main"]


def main() -> None:
    # What the imports make lasts as long as the process. Searching it for garbage, while it is
    # made and again at exit, would take a good part of a short run.
    gc.disable()
    from . import program

    gc.freeze()
    gc.enable()
    program.main()
