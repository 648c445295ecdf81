"""Short sentences about single events, joined into prose that does not repeat itself."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ....domain.core.names import listed, sentence

_MOST_IN_A_ROW = 4
_IRREGULAR = {"is": "are", "was": "were", "has": "have", "dies": "die"}
_NUMBER = re.compile("[0-9]+")


class Clause(NamedTuple):
    """One event's sentence."""

    text: str
    who: str = ""  # the subject's name, if the sentence starts with it
    notable: bool = False

    @property
    def deed(self) -> str:
        """The sentence without its subject and its full stop."""
        return self.text.removeprefix(f"{self.who} ").removesuffix(".")

    def in_plural(self) -> "Clause":
        """`Guards suffer 2 wounds.`"""
        if not self.who:
            return self
        rest = re.sub(r"^\w+", lambda verb: _plural(verb[0]), self.text[len(self.who) + 1 :])
        return self._replace(text=f"{self.who} {rest}")


def _plural(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb.endswith("ies"):
        return verb.removesuffix("ies") + "y"
    return verb.removesuffix("es" if verb.endswith(("sses", "shes", "ches", "xes", "oes")) else "s")


def in_a_row(deeds: Iterable[str]) -> str:
    """`rests, and raises Wit and Craft`: a verb is not said twice running."""
    alike = groupby((it.partition(" ") for it in deeds), lambda it: (it[0], bool(it[2])))
    *rest, last = (f"{verb} {listed(it[2] for it in own)}".strip() for (verb, _), own in alike)
    joiner = ", and " if any(" and " in it for it in (*rest, last)) else " and "
    return joiner.join(filter(None, (", ".join(rest), last)))


def _is_simple(it: Clause) -> bool:
    return not any(mark in it.deed for mark in (":", ",", ". ", " and ", "!", "?"))


def _deeds_of_one(run: Iterable[Clause]) -> Iterator[str]:
    """`Tull rests and heals.` for as long as the deeds are simple enough to be listed."""
    for simple, alike in groupby(run, _is_simple):
        own, most = list(alike), _MOST_IN_A_ROW if simple else 1
        deeds: list[str] = []
        for it in own:
            deeds.append(it.deed)
            # A state ends the sentence, or one could be "dying and back up".
            if len(deeds) == most or it.deed.startswith(("is ", "are ")) or it is own[-1]:
                yield sentence(f"{it.who} {in_a_row(deeds)}")
                deeds = []


def _without_repeats(found: Iterable[Clause]) -> Iterator[Clause]:
    """What happens again at once is said once."""
    for it, same in groupby(found):
        times = len(list(same))
        often = "twice" if times == 2 else f"{times} times"
        yield it if times == 1 else it._replace(text=f"{it.text.removesuffix('.')} ({often}).")


def _but_for_number(it: Clause) -> tuple[str, str]:
    countable = it.who and _is_simple(it) and len(_NUMBER.findall(it.deed)) == 1
    return (it.who, _NUMBER.sub("#", it.deed)) if countable else ("", it.text)


def _numbers_in_turn(found: Iterable[Clause]) -> Iterator[Clause]:
    """`Troll takes 21 damage, then 30.` A deed that is simply repeated is left as it is."""
    for _, alike in groupby(found, _but_for_number):
        first, *later = own = list(alike)
        if len({it.text for it in own}) == 1:
            yield from own
        else:
            then = "".join(f", then {_NUMBER.findall(it.deed)[0]}" for it in later)
            yield first._replace(text=f"{first.who} {first.deed}{then}.")


def _deed_of_several(run: list[Clause]) -> str:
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
    for who, run in groupby(_without_repeats(_numbers_in_turn(found)), lambda it: it.who):
        parts += [Clause(text, who) for text in _deeds_of_one(run)] if who else run
    alike = groupby(parts, lambda it: (bool(it.who), it.deed))
    return " ".join(_deed_of_several(list(run)) for _, run in alike)
