"""Whose journal it is. Blocks may name their actor, but inline mechanics never do."""

import re

from ....domain.core.names import matches, slug
from ....domain.core.state import State
from .beats import Prose
from .journals import Journal
from .vault import Vault, folder_of

NAMELESS = "Ironsworn"


def is_known(actor: str, vault: Vault, chosen: str) -> bool:
    """Whether players may know of an actor. `chosen` is the user's word for the hero."""
    return slug(actor) in vault.actor_slugs or bool(chosen and matches(chosen, {actor: actor}))


def hero(journal: Journal, vault: Vault, state: State) -> str:
    """The likeliest name for a journal that names no actor."""
    folder = folder_of(journal)
    own_actors = vault.actors_by_folder[folder] if folder else set()
    actors = vault.actors if vault.is_one_campaign else own_actors
    if len(actors) == 1:
        return next(iter(actors))
    # A vault with several campaigns often names each one's folder for its character.
    if named := re.search(r"(?:^|/)Campaign (([^\W\d]+)[^/]*)$", folder):
        seen = (beat.what for beat in journal.beats if not beat.secret)
        prose = (what.text for what in seen if isinstance(what, Prose))
        if any(named[2] in text for text in prose):
            return named[1]
    players = [each.name for each in state.active() if not (each.npc or each.game or each.secret)]
    return players[0] if len(players) == 1 else NAMELESS
