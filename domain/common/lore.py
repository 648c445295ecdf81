"""Descriptions and facts. A secret one may lie over an open one, which is then a cover story."""

from collections.abc import Iterator
from typing import Annotated

from ..core.commands import Command, DecisionContext
from ..core.errors import BadInput, Refusal
from ..core.events import Event
from ..core.field_text import new_name
from ..core.field_types import AnySubject, OtherFields, Scope
from ..core.names import fold, listed, sentence, slug, suggestion
from ..core.state import Names, State
from ..core.subjects import Lore

DESCRIPTION = "description"


def edited(lore: Lore, description: str | None, facts: dict[str, str]) -> Lore:
    """`lore` with these laid over it. An empty text removes."""
    kept = {key: text for key, text in (lore.facts | facts).items() if text}
    return Lore(lore.description if description is None else description, kept)


def fact_label(key: str) -> str:
    return key.replace("-", " ")


def fact_list(facts: dict[str, str]) -> str:
    return "; ".join(f"{fact_label(key)}: {text}" for key, text in facts.items() if text)


class Described(Event, frozen=True, tag="core.described"):
    who: AnySubject
    description: str | None = None
    facts: dict[str, str] = {}
    hidden: bool = False  # from players even once they know the subject

    quiet = True
    outward = True

    def evolve(self, state: State) -> State:
        part = "secret_lore" if self.hidden else "lore"
        lore = edited(getattr(state.subjects[self.who], part), self.description, self.facts)
        return state.with_subject(self.who, **{part: lore})

    def narrate(self, names: Names) -> str:
        gone = [fact_label(key) for key, text in self.facts.items() if not text]
        if self.description == "":
            gone.append(DESCRIPTION)
        parts = [f"About {names(self.who)}", fact_list(self.facts)]
        if gone:
            parts.append(f"Removed: {listed(gone)}")
        return " ".join(sentence(part[0].upper() + part[1:]) for part in parts if part)

    def recap(self, names: Names) -> str:
        facts = fact_list(self.facts)
        return sentence(f"{names(self.who)} ({facts})") if facts else ""


class _Facts(OtherFields):
    def parse_key(self, key: str, scope: Scope) -> str:
        return slug(new_name(key))

    def format_key(self, key: str, scope: Scope) -> str:
        return key


class Describe(Command, frozen=True, tag="core.describe"):
    """Write facts about any subject as `KEY=TEXT`, and its description after --.

    `KEY=none` removes a fact, and `description=none` the description. With `secret`, players
    keep seeing what they saw before, until you `reveal` this entry.
    """

    usage = "describe SUBJECT"
    example = "describe saltmarket ruler=Nobody -- A port town on stilts."
    by_players = True
    about_anyone = True
    for_retired = True

    subject: AnySubject
    secret: bool = False
    fields: Annotated[dict[str, str], _Facts()] = {}

    def decide(self, ctx: DecisionContext) -> Iterator[Event]:
        subject = ctx.state.subject(self.subject)
        facts = {key: "" if fold(text) == "none" else text for key, text in self.fields.items()}
        if self.story and DESCRIPTION in facts:
            raise BadInput("Give the description once: after --, or as description=.")
        description = facts.pop(DESCRIPTION) if DESCRIPTION in facts else self.story or None
        if description is None and not facts:
            raise BadInput("Say what is known, as in: describe WHO job=Ferryman -- Tall and slow.")
        known = (subject.secret_lore if self.secret else subject.lore).facts
        for key, text in facts.items():
            if not text and key not in known:
                raise Refusal("core.no-fact", self._no_fact(subject.name, key, ctx))
        if not self.secret and (covered := facts.keys() & subject.secret_lore.facts.keys()):
            ctx.warn(f"A secret fact still lies over {listed(sorted(covered))}.")
        yield Described(self.subject, description, facts, self.secret, secret=self.secret)

    def _no_fact(self, name: str, key: str, ctx: DecisionContext) -> str:
        subject = ctx.state.subject(self.subject)
        known, others = subject.lore.facts, subject.secret_lore.facts
        if self.secret:
            known, others = others, known
        hint = suggestion(key, known)
        if key in others:
            hint = " To remove the open one, leave out secret."
            hint = hint if self.secret else " To remove the secret one, add secret."
        return f'{name} has no {"secret" if self.secret else "open"} fact "{key}".{hint}'
