"""The `campaign` command."""

import gc

__all__ = ["main"]


def main() -> None:
    # What the imports make lasts as long as the process. Searching it for garbage, while it is
    # made and again at exit, would take a good part of a short run.
    gc.disable()
    from . import program

    gc.freeze()
    gc.set_threshold(20_000)  # a replay makes millions of objects, and hardly any cycle
    gc.enable()
    program.main()
