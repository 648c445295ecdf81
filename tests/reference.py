"""`make docs` runs this. It writes the verbs into docs/notation.md, and refreshes the events."""

from pathlib import Path

from campaign_ledger.domain.core.field_types import CharacterField, Scope, Switch
from campaign_ledger.domain.core.verbs import fields_of
from campaign_ledger.domain.notation.usages import usage_of
from campaign_ledger.domain.registry import SHIPPED_GAMES
from campaign_ledger.tools.verbs.help import verb_help
from tests import event_reference
from tests.catalog import GRAMMAR

PAGE = Path(__file__).parents[1] / "docs" / "notation.md"
MARK = "<!-- `make docs` writes all that follows, from the verbs' declarations. -->"
MOST_CHOICES = 8


def fixed_choices(verb):
    """The short lists of words that a verb's fields take in any campaign."""
    scope = Scope(SHIPPED_GAMES.empty_state())
    slots = {slot.field.name: slot.word for slot in usage_of(verb).slots if slot.field}
    for field in fields_of(verb).values():
        if not isinstance(field.type, Switch | CharacterField):
            choices = field.type.choices(scope)
            if 1 < len(choices) <= MOST_CHOICES and not any("." in each for each in choices):
                yield f"`{slots.get(field.name, field.key + '=')}`: {', '.join(choices)}."


def item(verb):
    it = verb_help(usage_of(verb), SHIPPED_GAMES)
    players = " (players too)" if verb.by_players else ""
    text = " ".join([*it.help.split(), *fixed_choices(verb)])
    return f"- **`{it.usage}`**{players}\\\n  {text}\\\n  Example: `{it.example}`"


def refreshed(page):
    groups = {}
    for verb in GRAMMAR.verbs:
        groups.setdefault(verb_help(usage_of(verb), SHIPPED_GAMES).group, []).append(item(verb))
    sections = (f"### {group}\n\n" + "\n".join(items) for group, items in groups.items())
    return "\n\n".join([page[: page.index(MARK)] + MARK, *sections]) + "\n"


if __name__ == "__main__":
    for page, refresh in (PAGE, refreshed), (event_reference.PAGE, event_reference.refreshed):
        page.write_text(refresh(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
