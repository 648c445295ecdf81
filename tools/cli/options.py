"""The options that hold for every verb."""

from collections.abc import Mapping
from typing import Any

import click

from ...domain.core.names import suggestion
from ..verbs.context import PLAYERS, Context

COMPLETE_VARIABLE = "_CAMPAIGN_COMPLETE"  # click answers a shell's Tab when this is set


def context_and_words(given: Mapping[str, Any]) -> tuple[Context, list[str]]:
    """What the global options ask for, and the arguments that are left for the verb."""
    views = given["views"] or ()
    # `--as maneuver` is a verb's own option, spelled like ours.
    players = any(view.lower() in PLAYERS for view in views)
    others = [view for view in views if view.lower() not in ("gm", *PLAYERS)]
    for view in others:
        if hint := suggestion(view, ["players"]):
            raise click.UsageError(f'There is no view "{view}".{hint}')
    own = [f"as={view}" for view in others]
    context = Context(given["campaign"], given["branch"], players, given["by"], given["request_id"])
    return context, [*(given["words"] or ()), *own]
