"""An entry as a recap tells it: what happened, in a sentence or two, and then its story."""

from typing import NamedTuple

from ....domain.common.revelations import DetailsDisclosed, EntryRevealed, SubjectRevealed
from ....domain.common.subjects import SubjectAdded
from ....domain.core.events import Event, MoveTold, Worth
from ....domain.core.names import sentence
from ....domain.core.recaps import GAP, RecapRules
from ....domain.core.ruleset import enabled_rulesets
from ....domain.core.state import Names, State
from ....domain.core.verbs import subjects_in, verb_name
from ....domain.game_files.make_move import MakeMove
from ....projections.narration import Step
from ..emphasis import in_markdown
from .sentences import Clause
from .steps import changed_subjects, main_event, recap_rules


class Beat(NamedTuple):
    number: int
    clauses: tuple[Clause, ...]
    story: str
    markdown: bool  # the story is
    about: str  # whom a story without a sentence is about
    secret: bool
    pinned: bool
    actor: int  # the first subject that it names, or 0

    @property
    def notable(self) -> bool:
        return any(it.notable for it in self.clauses)


def _rules_for(move: MoveTold, state: State) -> RecapRules:
    """Those of the game that has the move. Where several have, the character's sheet decides."""
    games = [it for it in enabled_rulesets(state) if move.names[-1] in map(verb_name, it.commands)]
    sheets = [state.subjects[who].game for who in move.roles.values()]
    games.sort(key=lambda it: it.sheet_game not in sheets)
    return games[0].game.recap if games else RecapRules()


def _reworded(template: str, move: MoveTold, step: Step, names: Names, *, leads: bool) -> str:
    """Empty if it needs a word that was not typed, or that this reader may not see."""
    command = step.entry.command
    typed = command.arguments if leads and isinstance(command, MakeMove) else {}
    words = {**typed, **{role: names(who) for role, who in move.roles.items()}}
    if not all(gap.lower() in words for gap in GAP.findall(template)):
        return ""
    return sentence(GAP.sub(lambda gap: str(words[gap[1].lower()]), template))


def _worth_and_text(event: Event, step: Step, names: Names) -> tuple[Worth, str]:
    worth, text = event.worth(), ""
    if move := event.move_told():
        leads = event is main_event(step)
        rules = _rules_for(move, step.after)
        worth = "notable" if rules.notable & set(move.names) else worth
        for template in filter(None, map(rules.sentences.get, move.names)):
            text = text or _reworded(template, move, step, names, leads=leads)
    return worth, text or event.recap(names)


def troubles_change(step: Step) -> bool:
    """Whether a player's character falls, is badly hurt, or gets over it."""
    return any(
        [*recap_rules(step.before, old).troubles(old.sheet)]
        != [*recap_rules(step.after, new).troubles(new.sheet)]
        for old, new in changed_subjects(step)
        if not new.npc
    )


def _is_of_a_group(event: Event, state: State) -> bool:
    named = filter(None, map(state.subjects.get, subjects_in(event)[:1]))
    return any(recap_rules(state, it).is_group(it.sheet) for it in named)


def clauses(step: Step) -> tuple[Clause, ...]:
    names, found = Names(step.after, step.before), []
    first = main_event(step)
    # What merely follows from a scene's end or a new turn is bookkeeping too.
    told = ("notable",) if first.worth() == "aside" else ("notable", "routine")
    for event in step.entry.events:
        worth, text = _worth_and_text(event, step, names)
        if text and (worth in told or (event is first and worth in ("minor", "hurts"))):
            who = next(map(names, subjects_in(event)), "")
            clause = Clause(text, who if text.startswith(f"{who} ") else "", worth == "notable")
            found.append(clause.in_plural() if _is_of_a_group(event, step.after) else clause)
    if found and not found[-1].notable and troubles_change(step):
        found[-1] = found[-1]._replace(notable=True)
    return tuple(dict.fromkeys(found))


def beat_of(step: Step, *, pinned: bool) -> Beat:
    entry, first = step.entry, main_event(step)
    said, story, markdown = clauses(step), entry.command.story, in_markdown(entry)
    names, named = Names(step.after, step.before), subjects_in(first)
    if isinstance(first, EntryRevealed):
        story, markdown = "\n\n".join(filter(None, (first.text, story))), first.markdown
    if isinstance(first, SubjectRevealed) and not story:  # a character is described under "Met"
        details = (it for it in entry.events if isinstance(it, DetailsDisclosed))
        story = next((it.lore.description for it in details), "")
    if isinstance(first, SubjectAdded) and first.kind not in ("thread", "occasion") and story:
        said = ()  # the story is its description
    if first.worth() == "setup":
        said, story = (), story if pinned else ""
    if pinned and not said and (not story or first.worth() == "setup"):
        said = (Clause(first.narrate(names)),)
    secret = entry.secret or any(it.secret for it in entry.events)
    about = names(named[0]) if named and not said else ""
    return Beat(entry.number, said, story, markdown, about, secret, pinned, next(iter(named), 0))
