"""An entry as a recap tells it: what happened, in a sentence or two, and then its story."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, Protocol, TypeVar

from ....domain.common.revelations import EntryRevealed
from ....domain.common.subjects import SubjectAdded
from ....domain.core.events import Event, MoveTold, Worth
from ....domain.core.names import listed, sentence
from ....domain.core.recaps import GAP, RecapRules
from ....domain.core.ruleset import enabled_rulesets
from ....domain.core.state import Names, State
from ....domain.core.verbs import subjects_in, verb_name
from ....domain.game_files.make_move import MakeMove
from ....projections.narration import Step
from ..emphasis import in_markdown
from .subjects import changed, leading, recap_rules

_MOST_IN_A_ROW = 4


class Clause(NamedTuple):
    """One event's sentence."""

    text: str
    who: str = ""  # the subject's name, if the sentence starts with it
    notable: bool = False

    @property
    def deed(self) -> str:
        """The sentence without its subject and its full stop."""
        return self.text.removeprefix(f"{self.who} ").removesuffix(".")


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


def _told(event: Event, step: Step, names: Names) -> tuple[Worth, str]:
    worth, text = event.worth(), ""
    if move := event.move_told():
        leads = event is leading(step)
        rules = _rules_for(move, step.after)
        worth = "notable" if rules.notable & set(move.names) else worth
        for template in filter(None, map(rules.sentences.get, move.names)):
            text = text or _reworded(template, move, step, names, leads=leads)
    return worth, text or event.recap(names)


def _troubles_change(step: Step) -> bool:
    return any(
        [*recap_rules(step.before, old).troubles(old.sheet)]
        != [*recap_rules(step.after, new).troubles(new.sheet)]
        for old, new in changed(step)
        if not new.npc
    )


def clauses(step: Step) -> tuple[Clause, ...]:
    names, found = Names(step.after, step.before), []
    first = leading(step)
    # What merely follows from a scene's end or a new turn is bookkeeping too.
    told = ("notable",) if first.worth() == "aside" else ("notable", "routine")
    for event in step.entry.events:
        worth, text = _told(event, step, names)
        if text and (worth in told or (event is first and worth in ("minor", "hurts"))):
            who = next(map(names, subjects_in(event)), "")
            found.append(
                Clause(text, who if text.startswith(f"{who} ") else "", worth == "notable")
            )
    if found and not any(it.notable for it in found) and _troubles_change(step):
        found[-1] = found[-1]._replace(notable=True)
    return tuple(dict.fromkeys(found))


def beat_of(step: Step, *, pinned: bool) -> Beat:
    entry, first = step.entry, leading(step)
    said, story, markdown = clauses(step), entry.command.story, in_markdown(entry)
    names, named = Names(step.after, step.before), subjects_in(first)
    if isinstance(first, EntryRevealed):
        story, markdown = "\n\n".join(filter(None, (first.text, story))), first.markdown
    if isinstance(first, SubjectAdded) and first.kind not in ("thread", "occasion") and story:
        said = ()  # the story is its description
    if first.worth() == "setup":
        said, story = (), story if pinned else ""
    if pinned and not said and (not story or first.worth() == "setup"):
        said = (Clause(first.narrate(names)),)
    secret = entry.secret or any(it.secret for it in entry.events)
    about = names(named[0]) if named and not said else ""
    return Beat(entry.number, said, story, markdown, about, secret, pinned, next(iter(named), 0))


def in_a_row(deeds: Iterable[str]) -> str:
    """`rests, and raises Wit and Craft`: a verb is not said twice running."""
    alike = groupby((it.partition(" ") for it in deeds), lambda it: (it[0], bool(it[2])))
    *rest, last = (f"{verb} {listed(it[2] for it in own)}".strip() for (verb, _), own in alike)
    joiner = ", and " if any(" and " in it for it in (*rest, last)) else " and "
    return joiner.join(filter(None, (", ".join(rest), last)))


def _is_simple(it: Clause) -> bool:
    return not any(mark in it.deed for mark in (":", ",", ". ", " and ", "!", "?"))


def _of_one(run: Iterable[Clause]) -> Iterator[str]:
    """`Tull rests and heals.` for as long as the deeds are simple enough to be listed."""
    for simple, alike in groupby(run, _is_simple):
        own = list(alike)
        for at in range(0, len(own), most := _MOST_IN_A_ROW if simple else 1):
            yield sentence(f"{own[0].who} {in_a_row(it.deed for it in own[at : at + most])}")


def _counted(found: Iterable[Clause]) -> Iterator[Clause]:
    """What happens again at once is said once."""
    for it, same in groupby(found):
        times = len(list(same))
        often = "twice" if times == 2 else f"{times} times"
        yield it if times == 1 else it._replace(text=f"{it.text.removesuffix('.')} ({often}).")


def _of_several(run: list[Clause]) -> str:
    """`Goblin 1 dies. So do Goblin 2 and Goblin 3.`"""
    first, *others = run
    verb = first.deed.partition(" ")[0]
    if not others or not verb.endswith("s") or verb == "was":
        return " ".join(it.text for it in run)
    one, many = ("is", "are") if verb == "is" else ("does", "do")
    names = listed(it.who for it in others)
    return f"{first.text} {sentence(f'So {many if others[1:] else one} {names}')}"


def joined(found: Iterable[Clause]) -> str:
    """Sentences that neither repeat one name for each deed, nor one deed for each name."""
    parts: list[Clause] = []
    for who, run in groupby(_counted(found), lambda it: it.who):
        parts += [Clause(text, who) for text in _of_one(run)] if who else run
    alike = groupby(parts, lambda it: (bool(it.who), it.deed))
    return " ".join(_of_several(list(run)) for _, run in alike)


class _HasStory(Protocol):
    @property
    def story(self) -> str: ...


T = TypeVar("T", bound=_HasStory)


def spread(found: Sequence[T], most: int) -> list[T]:
    """One from each of so many even stretches: the one with most story, or else the last."""
    count = min(most, len(found))
    ends = [0, *((index + 1) * len(found) // count for index in range(count))]
    stretches = (reversed(found[start:end]) for start, end in pairwise(ends))
    return [max(stretch, key=lambda each: len(each.story)) for stretch in stretches]
