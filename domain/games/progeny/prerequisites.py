"""What a talent asks of whoever learns it, as `define talent` states that or a line types it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, NamedTuple

from ...core.field_text import new_name
from ...core.field_types import ParsedText, Scope, owner_in
from ...core.names import listed, match, matches, slug
from .favor import favor_with
from .rules import Rules, title
from .state import GAME, Sheet, Source
from .terms import TALENT, proper


class Prerequisites(NamedTuple):
    name: str
    source: Source
    favor: int = 0
    needs: tuple[str, ...] = ()
    text: str = ""


def describe(source: Source, rules: Rules) -> str:
    """`a boon from Apollo`."""
    if source.god:
        return f"a boon from {source.god}"
    if source.handling:
        return f"a talent of {title(rules.handlings, source.handling)} handling"
    return f"a talent of the {source.domain} domain" if source.domain else "a talent"


def same_source(one: Source, other: Source) -> bool:
    return all(slug(getattr(one, it)) == slug(getattr(other, it)) for it in one.__struct_fields__)


def defined(rules: Rules, name: str) -> Prerequisites | None:
    """The defined talent with this whole name."""
    key = rules.talent_key(name)
    if (it := rules.talent_definitions.get(key)) is None:
        return None
    source = Source(proper(it.domain), slug(it.handling), proper(it.god))
    return Prerequisites(title(rules.talent_definitions, key), source, it.favor, it.needs, it.text)


def whole_name(rules: Rules, name: str, sources: Sequence[Source]) -> str:
    """The defined talent, of one of these sources, whose name starts so. Else the name as it is."""
    if defined(rules, name):
        return name
    names = {it.name: it.name for it in _every(rules) if _of_any(it, sources)}
    return match(name, names, TALENT.noun) if matches(name, names) else name


def _every(rules: Rules) -> Iterator[Prerequisites]:
    return filter(None, (defined(rules, key) for key in rules.talent_definitions))


def _of_any(talent: Prerequisites, sources: Sequence[Source]) -> bool:
    """An empty source stands for any."""
    return any(each == Source() or same_source(each, talent.source) for each in sources)


def has_talent(sheet: Sheet, rules: Rules, name: str) -> bool:
    return rules.talent_key(name) in (rules.talent_key(each.name) for each in sheet.talents)


def has_weapon(sheet: Sheet, handling: str) -> bool:
    return not handling or any(handling in gear.handling for gear in sheet.gear.values())


def lacking(sheet: Sheet, rules: Rules, talent: Prerequisites) -> str:
    """The talents that must come first, and have not: `Shard Step and Riposte`."""
    return listed(name for name in talent.needs if not has_talent(sheet, rules, name))


def unlearned(sheet: Sheet, rules: Rules) -> Iterator[Prerequisites]:
    for talent in _every(rules):
        if rules.talents.repeatable or not has_talent(sheet, rules, talent.name):
            yield talent


def within_reach(sheet: Sheet, rules: Rules) -> Iterator[Prerequisites]:
    """The defined talents whose prerequisites a character meets."""
    for it in unlearned(sheet, rules):
        favored = favor_with(sheet, it.source.god).segments >= it.favor
        if favored and has_weapon(sheet, it.source.handling) and not lacking(sheet, rules, it):
            yield it


def settling(sheet: Sheet, rules: Rules) -> Iterator[Prerequisites]:
    """Those within reach that would settle a talent which is owed."""
    return (it for it in within_reach(sheet, rules) if _of_any(it, sheet.owed))


def _boons(sheet: Sheet, rules: Rules) -> Iterator[Prerequisites]:
    return (it for it in unlearned(sheet, rules) if it.source.god)


def _weapon_talents(sheet: Sheet, rules: Rules) -> Iterator[Prerequisites]:
    return (it for it in unlearned(sheet, rules) if it.source.handling)


class _TalentName(ParsedText):
    """Any name, with the defined talents that suit the character on offer."""

    def __init__(self, suiting: Callable[[Sheet, Rules], Iterator[Prerequisites]]) -> None:
        super().__init__(new_name)
        self.suiting = suiting

    def choices(self, scope: Scope) -> list[str]:
        learner = owner_in(scope)
        if not learner or learner.game != GAME.name:
            return []
        return [it.name for it in self.suiting(learner.sheet, GAME.rules(scope.state))]


TalentInReach = Annotated[str, _TalentName(within_reach)]
OwedTalent = Annotated[str, _TalentName(settling)]
# A cutscene gives favor or a weapon first, so these may not be within reach yet.
Boon = Annotated[str, _TalentName(_boons)]
WeaponTalent = Annotated[str, _TalentName(_weapon_talents)]
