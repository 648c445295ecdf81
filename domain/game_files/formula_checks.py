"""Finding the mistakes in a game file's formulas, texts and dice, without playing them."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ..core import limits
from ..core.dice_formulas import NoSuchValue, read_formula
from ..core.errors import BadInput
from ..core.names import counted, suggestion
from .file_game import FileGame
from .formula_syntax import GAP, names_like, parse_formula, parse_text, tidied_roll
from .parameters import choices_from
from .reading import Mistake, as_name


class Known(NamedTuple):
    """The names that a formula may use in one place."""

    names: frozenset[str]
    groups: tuple[str, ...] = ()  # starts of names that cannot be listed, such as `meter.`
    arguments: Collection[str] = ()
    dice: bool = False
    choices: Mapping[str, tuple[str, ...]] = {}  # of the arguments that have some
    words: frozenset[str] = frozenset()  # the names that stand only for themselves

    def plus(self, *names: str) -> "Known":
        return self._replace(names=self.names.union(names))

    def is_value(self, name: str) -> bool:
        return self.has(name) and name not in self.words

    def has(self, name: str) -> bool:
        if name in self.names or name.startswith(self.groups):
            return True
        if "{" not in (name := re.sub(r"\{(who|target)\}", r"\1", name)):
            return name in self.names
        parts = GAP.split(name)
        open_ended = not parts[0] and bool(self.groups) and not parts[-1]
        return open_ended or any(map(names_like(name).fullmatch, self.names))


def report(game: FileGame, mistakes: list[Mistake]) -> BadInput:
    lines = [f"{key}: {problem}" if key else problem for key, problem in mistakes]
    count = counted(len(lines), "mistake")
    if len(lines) >= limits.MISTAKES:
        lines, count = lines[: limits.MISTAKES], f"at least {limits.MISTAKES} mistakes"
    title = f"The file of {game.title}" if game.title else "That game file"
    return BadInput("\n".join([f"{title} has {count}:", *lines]))


class FormulaChecks:
    def __init__(self, game: FileGame) -> None:
        self.game = game
        self.mistakes = list(game.mistakes)
        self.names_read: set[str] = set()

    def note(self, key: str, problem: str) -> None:
        if Mistake(key, problem) not in self.mistakes:
            self.mistakes.append(Mistake(key, problem))
        if len(self.mistakes) >= limits.MISTAKES:
            raise report(self.game, self.mistakes)

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Note what goes wrong inside as a mistake at this key."""
        try:
            yield
        except BadInput as error:
            if len(self.mistakes) >= limits.MISTAKES:
                raise
            self.note(key, str(error))

    def formula(self, key: str, text: str, known: Known) -> None:
        if not text:
            return
        with self.at(key):
            parsed = parse_formula(text)
            for name in parsed.names:
                self.name(key, name, known)
            for function, name in parsed.calls:
                self._call(key, function, name, known)

    def test(self, key: str, text: str, known: Known) -> None:
        """A formula that must be able to come out both ways."""
        self.formula(key, text, known)
        with suppress(BadInput):
            if text and not any(parse_formula(text)[1:]) and text not in ("true", "false"):
                self.note(key, "It names no value. Write a test, as in: total >= 7 and total <= 9")

    def name(self, key: str, name: str, known: Known) -> None:
        self.names_read.add(name)
        for gap in GAP.findall(name):
            self.name(key, gap, known)
        if (gap := GAP.fullmatch(name)) and not all(
            map(known.is_value, known.choices.get(gap[1], ()))
        ):
            missing = next(it for it in known.choices[gap[1]] if not known.is_value(it))
            self.note(key, f'{gap[1]} can be "{missing}", which is no value.')
        elif not known.has(name):
            self.note(key, f'There is no value "{name[:80]}" here.{_hint(name, known)}')

    def _call(self, key: str, function: str, name: str, known: Known) -> None:
        tables = self.game.definition.random
        if function in ("roll", "draw") and not known.dice:
            self.note(key, f"{function}() works only in a move or a trigger.")
        elif function == "draw" and not Known(frozenset(tables)).has(name):
            self.note(key, f'There is no random table "{name[:80]}".{suggestion(name, tables)}')
        elif function == "given" and name not in known.arguments:
            hint = suggestion(name, known.arguments)
            self.note(key, f'given() takes a word of the usage, and "{name[:80]}" is none.{hint}')

    def choices(self, key: str, groups: tuple[str, ...]) -> None:
        constants = self.game.definition.constants
        for group in groups:
            if not choices_from(group, constants):
                hint = suggestion(group, {each.partition(".")[0] for each in constants})
                self.note(f"{key}.choices-from", f'There is no list or table "{group}".{hint}')

    def text(self, key: str, template: str, known: Known) -> None:
        with self.at(key):
            for formula in parse_text(template)[1::2]:
                self.formula(key, formula or "()", known)

    def roll(self, key: str, template: str, known: Known) -> None:
        self.text(key, template, known)
        with self.at(key):
            for name in known.choices:
                if re.search(rf"[+-]\s*\{{{name}\}}\s*($|[+-])", template):
                    self.name(key, f"{{{name}}}", known)
                if re.search(rf"[+-]\s*{name}\s*($|[+-])", template):
                    self.note(
                        key, f"{name} is a word. For the value that it names, write {{{name}}}"
                    )
            # A gap may give a number, a part of a name or whole dice, so its term cannot be judged.
            terms = re.split(r"(?=[+-])", tidied_roll("{}".join(parse_text(template)[::2])))
            plain = "".join("+0" if "{" in term else term for term in terms)
            try:
                read_formula(plain, lambda name: 0 if known.has(name) else None, needs_dice=False)
            except NoSuchValue as error:
                if "{" not in template or re.search(rf"{re.escape(error.name)}(?!-)", template):
                    self.name(key, as_name(error.name), known)


def _hint(name: str, known: Known) -> str:
    if "-" in name and all(map(known.has, name.split("-", 1))):
        return f" To subtract, put spaces round the minus: {name.replace('-', ' - ', 1)}"
    if (first := name.partition(".")[0]) in ("who", "target") and not known.has(first):
        return f" It needs {first.upper()} in a move's usage."
    if known.has(f"table.{name}"):
        return f" Did you mean table.{name}?"
    # A suggestion drops the dots of a name, so they are hidden from it.
    near = (it.replace(".", "/") for it in sorted(known.names) if abs(len(it) - len(name)) < 5)
    return (
        suggestion(name.replace(".", "/"), near).replace("/", ".")
        or " Write a number in digits, and text in 'quotes'."
    )
