"""Gods and domains are free text, so a slip would quietly make a new one. This notices that."""

from collections.abc import Iterator
from typing import Literal, get_args

from ...core.commands import DecisionContext
from ...core.names import listed, slug
from ...core.state import State
from .state import GAME, Source

Kind = Literal["god", "domain"]


def known(state: State, kind: Kind) -> list[str]:
    """The gods or the domains that a sheet or a defined talent names."""
    by_slug: dict[str, str] = {}
    for name in filter(None, _named(state, kind)):
        by_slug.setdefault(slug(name), name)
    return list(by_slug.values())


def _named(state: State, kind: Kind) -> Iterator[str]:
    for subject in state.subjects.values():
        if subject.game == GAME.name:
            sheet = subject.sheet
            sources = [Source(god=each.god) for each in sheet.favor.values()]
            sources += [*(talent.source for talent in sheet.talents), *sheet.owed]
            yield from (getattr(source, kind) for source in sources)
    # The data and not its type, which is incomplete in the middle of a `rules load`.
    for key, value in state.rules.get(GAME.name, {}).items():
        if _holds(key, kind):
            yield str(value)


def _holds(key: str, kind: Kind) -> bool:
    return key.startswith("talent-definitions.") and key.endswith(f".{kind}")


def one_slip_apart(one: str, other: str) -> bool:
    """Whether one letter is added, dropped or changed, or two neighbours are swapped."""
    same = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if same is None:
        return abs(len(one) - len(other)) == 1
    one, other = one[same:], other[same:]
    swapped = one[1::-1] + one[2:]
    return one[1:] in (other, other[1:]) or other[1:] == one or swapped == other


def near_miss(state: State, kind: Kind, name: str) -> str:
    """A warning, if the name is new and one slip from a known one."""
    names = known(state, kind) if name else []
    if slug(name) in map(slug, names):
        return ""
    close = [each for each in names if one_slip_apart(slug(name), slug(each))]
    return f"{name} is a new {kind}. Did you mean {listed(close, 'or')}?" if close else ""


def warn_of_slip(ctx: DecisionContext, kind: Kind, name: str) -> None:
    if warning := near_miss(ctx.state, kind, name):
        ctx.warn(warning)


def warn_of_slip_in_rule(ctx: DecisionContext, key: str) -> None:
    """The same for a defined talent's god or domain, which a house rule has just set."""
    for kind in get_args(Kind):
        if _holds(key, kind):
            name, others = (
                ctx.state.rules[GAME.name][key],
                ctx.state.with_rules(GAME.name, {key: ""}),
            )
            if warning := near_miss(others, kind, str(name)):
                ctx.warn(warning)
