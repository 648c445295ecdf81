"""The names that a move's formulas can read, and their dice."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypedDict

from ..core import limits
from ..core.commands import Chain, DecisionContext
from ..core.dice_formulas import DiceFormula, NoSuchValue, read_formula, roll_formula
from ..core.errors import BadInput, Refusal
from ..core.game import Unseen
from ..core.ruleset import ruleset_of
from ..core.state import State
from ..core.subjects import Character
from .file_game import FileGame, file_game, table_roll
from .formula_syntax import parse_text, tidied_roll
from .formulas import Lookup, cannot, joined
from .operators import FormulaProblem, number, shown
from .reading import as_name
from .state import Result, Sheet, kept_rolls, table_of, towards

OF_ANYONE = ("name", "npc", "onstage", "conditions", "gear")
OF_THE_STORY = ("session", "scene", "encounter", "round")
OF_FACES = ("faces", "highest", "lowest", "matches")
OF_A_ROLL = ("total", "natural", *OF_FACES, "outcome")
_NO_ROLL: dict[str, Result] = {"move": "", "outcome": "", "faces": ()}
_NO_DICE = re.compile(r"(?<![\w.])0d(?:[0-9]+|%|f)[^+-]*")


class Sentence(NamedTuple):
    text: str
    veiled_text: str  # with a ? for each number from behind a veil; empty if it has none


class Secrecy(TypedDict):
    secret: bool
    behind_veil: bool


class Frame(Lookup):
    """One move or trigger, for one character or for the table.

    It notes what comes from a veiled or secret sheet, so that players are not told that.
    """

    def __init__(
        self,
        game: FileGame,
        source: DecisionContext | State,
        who: int | None = None,
        target: int | None = None,
    ) -> None:
        self.game, self._source, self.who, self.target = game, source, who, target
        self.chain = Chain() if isinstance(source, State) else source.chain
        self.locals: dict[str, Result] = {}  # arguments, `let` and the roll
        self.absent: set[str] = set()  # arguments that were left out
        self.veiled_locals: set[str] = set()
        self.read_hidden = False  # a veiled or secret value was read since this was last cleared
        self.secret = False

    @property
    def state(self) -> State:
        return self._source if isinstance(self._source, State) else self._source.state

    @property
    def ctx(self) -> DecisionContext:
        if isinstance(self._source, State):
            raise FormulaProblem("no dice can be rolled here")
        return self._source

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self.chain.depth >= limits.CHAIN:
            raise BadInput(
                f"In {self.game.title}, more than {limits.CHAIN} triggers, moves or tables set "
                "each other off. Its file may have a loop."
            )
        self.chain.depth += 1
        try:
            yield
        finally:
            self.chain.depth -= 1

    def let(self, name: str, formula: str) -> None:
        self.read_hidden = False
        self.locals[name] = self.evaluate(formula)
        (self.veiled_locals.add if self.read_hidden else self.veiled_locals.discard)(name)

    def find(self, name: str) -> Result | None:
        if (found := self.locals.get(name)) is not None:
            self.read_hidden |= name in self.veiled_locals
            return found
        first, _, rest = name.partition(".")
        if first == "table":
            return self._of_table(rest)
        if first in ("who", "target"):
            if (who := self.who if first == "who" else self.target) is None:
                raise FormulaProblem(f"no {first.upper()} was named")
            return self._of_character(self.state.subjects[who], rest or "name")
        if first in OF_A_ROLL:
            way = "faces=" if first in OF_FACES else "faces= or total="
            raise BadInput(f"This move needs the {first} of its roll. Let it roll, or give {way}")
        if (found := self.game.definition.constants.get(name)) is None and self.who is not None:
            found = self._of_character(self.state.subjects[self.who], name)
        return self.game.fixed.get(name) if found is None else found

    def _of_table(self, name: str) -> Result | None:
        state = self.state
        if name in OF_THE_STORY:
            story = state.story
            counts = story.session, story.scene, story.in_encounter, state.turns.round
            return counts[OF_THE_STORY.index(name)]
        found = table_of(state, self.game.name).values.get(name)
        if found is None and (base := self.game.definition.extends):
            ruleset = ruleset_of(state, base)
            values = ruleset.table_values(ruleset.game.table(state), ruleset.game.rules(state))
            return _result(values.get(tuple(name.split("."))))
        return found

    def _of_character(self, character: Character, name: str) -> Result | None:
        if isinstance(character.sheet, Sheet) and name in character.sheet.values:
            self.read_hidden |= is_hidden(character)
            return character.sheet.values[name]
        if name in ("name", "npc", "onstage", "conditions"):
            seen = "someone" if character.secret else character.name
            outward = seen, character.npc, not character.offstage, tuple(character.conditions)
            return outward[OF_ANYONE.index(name)]
        found = self._behind_veil(character, name)
        self.read_hidden |= is_hidden(character) and found is not None
        if (
            found is None
            and character.veiled
            and not character.game
            and name not in self.game.words
        ):
            raise Unseen(character.name, self.game.title)
        return found

    def _behind_veil(self, character: Character, name: str) -> Result | None:
        first, _, rest = name.partition(".")
        if name == "gear":
            return tuple(item.name for item in character.items.values())
        if first == "last":
            return self._of_last_roll(character, rest)
        if (key := self.stored_key(character, name)) != name:
            return file_game(self.state, character.game).sheet_schema.current(
                character.sheet.values, key
            )
        if first == "meter":  # a secret one reads as missing, since a move's text would show it
            key, _, part = rest.partition(".")
            if not (meter := character.meters.get(key)) or meter.secret:
                return 0
            return {"": meter.value, "min": meter.min, "max": meter.max}.get(part) or 0
        if not character.game or isinstance(character.sheet, Sheet):
            return None
        ruleset = ruleset_of(self.state, character.game)
        values = ruleset.sheet_values(character, character.sheet, ruleset.game.rules(self.state))
        return _result(values.get(tuple(name.split("."))))

    def _of_last_roll(self, character: Character, name: str) -> Result:
        if not (kept := kept_rolls(self.state, self.game.name).get(character.id)):
            return _NO_ROLL.get(name, 0)
        if name not in kept.values and (part := name.partition(".")[0]) in OF_A_ROLL[:-1]:
            raise BadInput(
                f"This move needs the {part} of {character.name}'s latest roll, which has none. "
                "If that was typed, amend it to give its faces="
            )
        self.read_hidden |= kept.veiled
        return kept.values.get(name, _NO_ROLL.get(name, 0))

    def stored_key(self, character: Character, name: str) -> str:
        """`bond.target` with that character's id. Any other name stays as it is."""
        tie, _, other = name.rpartition(".")
        own = other in ("who", "target") and character.game in self.state.game_files
        if not (own and tie in file_game(self.state, character.game).ties):
            return name
        return towards(self.state, tie, self.who if other == "who" else self.target)

    def gap(self, before: str, formula: str) -> str:
        if (name := formula.strip().lower()) in ("who", "target") and "meter." not in before:
            return name  # for `stored_key`
        return super().gap(before, formula)

    def given(self, name: str) -> bool:
        characters = {"who": self.who, "target": self.target}
        return characters.get(name, 0) is not None and name not in self.absent

    def sentence(self, template: str) -> Sentence:
        """A text to store. It keeps `{who}` and `{target}`, and never names a missing one."""
        parts = list(parse_text(template))
        public = parts.copy()
        for index in range(1, len(parts), 2):
            self.read_hidden, name = False, parts[index].strip().lower()
            if name in ("who", "target"):
                parts[index] = f"{{{name}}}" if self.given(name) else "someone"
            else:
                text = shown(self.evaluate(parts[index]))
                parts[index] = self.game.spellings.get(text, text)
            public[index] = "?" if self.read_hidden else parts[index]
        return Sentence(joined(parts), joined(public) if public != parts else "")

    def said(self, template: str) -> str:
        """A text to show now, with its characters' names."""
        text = self.sentence(template).text
        for word, who in (("{who}", self.who), ("{target}", self.target)):
            text = text.replace(word, self.state.subjects[who].name) if who else text
        return text

    def dice_formula(self, template: str) -> DiceFormula:
        parts = list(parse_text(template))
        for index in range(1, len(parts), 2):
            before = re.split(r"[\s+]", parts[index - 1])[-1]
            in_a_name = "." in before or parts[index + 1].startswith(".")
            value = self.gap(before, parts[index]) if in_a_name else self.evaluate(parts[index])
            if isinstance(value, int):  # a pool of less than no dice is an empty one
                value = max(0, value) if parts[index + 1][:1] in ("d", "D") else value
            parts[index] = str(int(value)) if isinstance(value, int) else shown(value)
        text = tidied_roll(joined(parts))
        try:
            formula = read_formula(_NO_DICE.sub("0", text), self._number, needs_dice=False)
        except (FormulaProblem, NoSuchValue) as problem:
            raise cannot(template, FormulaProblem(str(problem).removesuffix("."))) from None
        self.spend(len(text) // 10 + sum(group.number for group in formula.groups))
        return formula

    def _number(self, name: str) -> int | None:
        found = self.find(as_name(name))
        return None if found is None else number(found)

    def roll(self, dice: Result, times: Result = 1, purpose: str = "further roll") -> int:
        with self.deeper():  # the gaps in it may roll too
            formula = self.dice_formula(shown(dice) or "0")
        total = formula.bonus
        for _ in range(number(times)):
            rolled = roll_formula(formula, self.ctx.dice, purpose)
            self.spend(1 + len(rolled.faces))
            total += rolled.natural
        return number(total)

    def draw(self, table: str, at: Result | None = None) -> Result:
        if not (found := self.game.definition.random.get(table := self.filled(table))):
            raise FormulaProblem(f'there is no random table "{table[:80]}"')
        with self.deeper():
            at = self.roll(table_roll(found), 1, table) if at is None else number(at)
            self.spend(len(found.results) // 20)
            for key, result in found.results.items():
                low, high = (int(end) if end else at for end in key.split(".."))
                if low <= at <= high:
                    return self.text(result) if isinstance(result, str) else result
        raise FormulaProblem(f"the table {table} has no result for {at}")

    def is_secret(self) -> bool:
        """Whether players are told nothing of this: it was typed so, or has a secret character."""
        subjects = self.state.subjects
        return self.secret or any(subjects[who].secret for who in (self.who, self.target) if who)

    def secrecy(self, *, veiled: bool) -> Secrecy:
        """The flags of an event that tells something, which may hold a veiled number."""
        behind_veil = veiled and not self.is_secret()
        return {"secret": self.secret or behind_veil, "behind_veil": behind_veil}

    def check_sheet(self) -> None:
        """Refuse a character whose sheet is not the one that this game's moves are for."""
        if (who := self.who) is not None and (game := self.game.sheet_game):
            ruleset_of(self.state, game).game.sheet(self.state, who)

    def has_no(self, name: str) -> Refusal:
        return Refusal("core.no-number", f'{self.game.title} has no value "{name[:80]}" to change.')


def is_hidden(character: Character) -> bool:
    """Whether players cannot see their numbers."""
    return character.veiled or character.secret


def _result(value: object) -> Result | None:
    """A value of a game that is written in Python."""
    if isinstance(value, tuple):
        return tuple(each for each in value if isinstance(each, int | str))
    return value if value is None or isinstance(value, int | str) else str(value)
