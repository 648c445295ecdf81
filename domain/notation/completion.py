"""What could come next on a half-typed line, read off the verbs' declarations."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from ..core.commands import Command
from ..core.errors import LedgerError
from ..core.field_types import FieldType, ListOf, OtherFields, Scope, SubjectField
from ..core.names import fold, slug
from ..core.ruleset import ruleset_of, sheet_games
from ..core.verbs import Field, Verb, game_of, help_of
from .arguments import scope_of
from .forms import by_keyword, for_sheet, keyed
from .grammar import Grammar, sort_words
from .tokens import Word, last_word, quote, tokenize
from .usages import NestedChanges, NestedReplacement, Slot, Usage, usage_of

_DOTTED = re.compile(r"[^\s.]+(\.[^\s.]+)+")

MayUse = Callable[[type[Verb] | Field], bool]  # whether the user may use a verb or an option


class Candidate(NamedTuple):
    text: str  # it replaces all from `start` to the cursor
    start: int
    hint: str

    @property
    def finished(self) -> bool:
        """Whether a space follows. After `goal=` or `mara.` the word goes on."""
        return not self.text.endswith(("=", "."))


class Draft(NamedTuple):
    """A form, as far as the words so far fill it."""

    form: Usage
    positional: list[Word]
    options: dict[str, str]

    @property
    def next_slot(self) -> Slot | None:
        slots, filled = self.form.slots, len(self.positional)
        return slots[filled] if filled < len(slots) else slots[-1] if slots[-1].many else None

    @property
    def literals(self) -> int:
        return sum(not slot.field for slot in self.form.slots[: len(self.positional)])


def complete(grammar: Grammar, line: str, scope: Scope, may_use: MayUse) -> list[Candidate]:
    """The candidates for the word that `line`, the text before the cursor, ends in."""
    try:
        found = list(_Completer(grammar, line, scope, may_use).candidates())
    except LedgerError:
        return []
    first: dict[str, Candidate] = {}
    for candidate in found:
        first.setdefault(candidate.text, candidate)
    return list(first.values())


def forms_meant(grammar: Grammar, line: str, scope: Scope, may_use: MayUse) -> list[Usage]:
    """The forms that the finished words of a line can still become."""
    try:
        return _Completer(grammar, line, scope, may_use).forms()
    except LedgerError:
        return []


class _Completer:
    def __init__(self, grammar: Grammar, line: str, scope: Scope, may_use: MayUse) -> None:
        self.grammar, self.scope, self.may_use = grammar, copy(scope), may_use
        self.word = last_word(line)
        # With a stand-in for the word being typed, a story or a comment shows itself.
        phrase = tokenize(line[: self.word.start] + "x")
        self.closed = bool(phrase.story) or not phrase.words
        self.words = list(phrase.words if phrase.story else phrase.words[:-1])
        self.outer: Draft | None = None
        while self._enter_inner():
            pass
        self.drafts = [] if self._changing else self._drafts(self.words)

    def _enter_inner(self) -> bool:
        """Move on to the command inside `amend`, `insert` or `refused`, if it has begun."""
        family = self._family(self.words)
        form = by_keyword(family, self.words) or next(
            (it for it in family if it.inner and not it.keyword), None
        )
        if form is None or self._changing:
            return False
        start = len(form.slots)
        if form.keyword:
            start = [word.bare for word in self.words].index(form.keyword, start) + 1
        positional = [word for word in self.words[:start] if not word.key]
        self.outer = Draft(form, positional, {word.key: word.text for word in self.words})
        self.words = [word for word in self.words[start:] if word.key not in form.options]
        return True

    def _inside(self, kind: type[FieldType]) -> bool:
        inner = self.outer and self.outer.form.inner
        return inner is not None and isinstance(inner.type, kind)

    @property
    def _changing(self) -> bool:
        return self._inside(NestedChanges)

    def _old_command(self) -> tuple[Command, Scope] | None:
        """The command at the outer verb's point, with the scope that it was read in."""
        if not (self.outer and self.scope.command_at):
            return None
        command, state = self.scope.command_at(self.outer.positional[1].text)
        return command, scope_of(command, Scope(state))

    def _old_line(self) -> Iterator[Candidate]:
        with suppress(LedgerError):
            if found := self._old_command():
                command, scope = found
                if "\n" in command.story:  # the line is typed as one, and the story is asked for
                    command = replace(command, story="")
                yield Candidate(
                    self.grammar.format(command, scope), self.word.start, "as it is now"
                )

    def _changes(self) -> Iterator[Candidate]:
        """After `with`: the keys of the command that is being changed, and their values."""
        if not (found := self._old_command()):
            return
        command, self.scope = found
        form = usage_of(type(command))
        draft = Draft(form, [], {word.key or word.bare: word.text for word in self.words})
        fields = {k: it for k, it in form.arguments.items() if k not in draft.options}
        if self.word.key:
            if field := (self._options(draft) | fields).get(self.word.key):
                yield from self._values(field, draft)
            return
        for key, field in fields.items():
            if key != "waive" or self.word.text:
                value = self.scope.values[field.name]
                now = "" if value == field.default else field.type.format(value, self.scope)
                yield from self._literal(f"{key}=", now and f"now {now}")
        if form.remainder and isinstance(kind := form.remainder.type, OtherFields):
            stored = self.scope.values[form.remainder.name]
            now_by_key = {kind.format_key(k, self.scope).rstrip("="): stored[k] for k in stored}
            for key in (*now_by_key, *self._sheet_fields(form)):
                if key not in draft.options:
                    hint = f"now {now_by_key[key]}" if key in now_by_key else "sheet"
                    yield from self._literal(f"{key}=", hint)
        for key in self._options(draft) if self.word.text else ():
            yield from self._literal(f"{key}=", "")

    def _allowed(self, verb: type[Verb]) -> bool:
        enabled = game_of(verb) == "core" or game_of(verb) in self.scope.state.rules
        return enabled and self.may_use(verb)

    def _offered(self, verb: type[Verb]) -> bool:
        if self.outer:  # it is judged at another point, or is meant to be refused
            return issubclass(verb, Command)
        return not issubclass(verb, Command) or verb.offered(self.scope.state)

    def _family(self, words: Sequence[Word]) -> list[Usage]:
        verbs = self.grammar.by_word.get(words[0].bare, []) if words else []
        return [usage_of(verb) for verb in verbs if self._allowed(verb)]

    def _awaited(self, form: Usage) -> str:
        """The key of a last word such as `--title`, whose value comes next."""
        last = self.words[-1].bare
        key = "output" if last == "-o" else last[2:] if last.startswith("--") else ""
        return key if key in form.options and key not in form.switches else ""

    def _drafts(self, words: Sequence[Word]) -> list[Draft]:
        drafts = []
        for form in self._family(words):
            with suppress(LedgerError):
                whole = words[:-1] if self._awaited(form) else words
                draft = Draft(form, *sort_words(form, keyed(whole, [form])))
                pairs = zip(form.slots[1:], draft.positional[1:], strict=False)
                if all(slot.field or slot.word == word.bare for slot, word in pairs):
                    drafts.append(draft)
        most = max((draft.literals for draft in drafts), default=0)
        drafts = [draft for draft in drafts if draft.literals == most]
        return [draft for draft in drafts if self._suits_sheet(draft, drafts)]

    def _suits_sheet(self, draft: Draft, drafts: list[Draft]) -> bool:
        """Of several games' verbs with one name, the character's sheet picks one."""
        rivals = [each.form for each in drafts if each.form.name == draft.form.name]
        filled = draft.form.slots[: len(draft.positional)]
        if len(rivals) > 1 and any(
            s.field and isinstance(s.field.type, SubjectField) for s in filled
        ):
            with suppress(LedgerError):
                return for_sheet(rivals, draft.positional, self.scope) is draft.form
        return True

    def forms(self) -> list[Usage]:
        if self._changing and (found := self._old_command()):
            return [usage_of(type(found[0]))]
        return [draft.form for draft in self.drafts]

    def candidates(self) -> Iterator[Candidate]:
        if self.closed:
            return
        if self._changing:
            yield from self._changes()
        elif not self.words:
            untouched = self._inside(NestedReplacement) and not (self.word.text or self.word.key)
            yield from (untouched and list(self._old_line())) or self._verbs()
        for draft in self.drafts:
            self._read(draft)
            if key := self.word.key or self._awaited(draft.form):
                if field := self._options(draft).get(key):
                    yield from self._values(field, draft)
            elif not self.word.text.startswith("-"):
                yield from self._positional(draft)
        for draft in self.drafts:
            if not (self.word.key or self._awaited(draft.form)):
                self._read(draft)
                yield from self._keys(draft)

    def _read(self, draft: Draft) -> None:
        """Parse what can be parsed, since one field's choices may depend on another."""
        form, self.scope.values = draft.form, {}
        given = [(s.field, w.text) for s, w in zip(form.slots, draft.positional, strict=False)]
        given += [(form.options.get(key), text) for key, text in draft.options.items()]
        for field, text in given:
            if field:
                with suppress(LedgerError):
                    self.scope.values[field.name] = field.type.parse(text, self.scope)

    def _literal(self, text: str, hint: str) -> Iterator[Candidate]:
        if not self.word.key and text.startswith(fold(self.word.text)):
            yield Candidate(text, self.word.start, hint)

    def _verbs(self) -> Iterator[Candidate]:
        for word, verbs in sorted(self.grammar.by_word.items()):
            forms = [usage_of(v) for v in verbs if self._allowed(v) and self._offered(v)]
            names = dict.fromkeys(form.name.partition(" ")[2] for form in forms)
            if forms:
                several = "" not in names and len(names) > 1
                shortest = min(forms, key=lambda form: len(form.name))
                yield from self._literal(
                    word, ", ".join(names) if several else _first_sentence(shortest)
                )

    def _positional(self, draft: Draft) -> Iterator[Candidate]:
        form, slot = draft.form, draft.next_slot
        if slot is None:
            if form.keyword:
                yield from self._literal(form.keyword, "the command follows")
        elif slot.field:
            yield from self._values(slot.field, draft)
        elif self._offered(form.verb):
            yield from self._literal(slot.word, _first_sentence(form))

    def _options(self, draft: Draft) -> dict[str, Field]:
        options = draft.form.options | (self.outer.form.options if self.outer else {})
        given = draft.options | (self.outer.options if self.outer else {})
        return {k: field for k, field in options.items() if k not in given and self.may_use(field)}

    def _keys(self, draft: Draft) -> Iterator[Candidate]:
        form, typed = draft.form, self.word.text
        if len(draft.positional) < form.required:
            return
        for key, field in sorted(self._options(draft).items(), key=lambda it: not it[1].required):
            if key == "waive" and not typed:  # it fits everywhere, so it would only be noise
                continue
            word = f"--{key}" if typed[:1] == "-" else key if key in form.switches else f"{key}="
            yield from self._literal(word, "required" if field.required else "")
        for key in self._sheet_fields(form):
            if key not in draft.options:
                yield from self._literal(f"{key}=", "sheet")

    def _sheet_fields(self, form: Usage) -> list[str]:
        """A verb that can choose a character's sheet also takes that sheet's fields."""
        if not (form.remainder and "rules" in form.options):
            return []
        state, values = self.scope.state, self.scope.values
        owner = state.subjects.get(values.get("who", 0))
        game = values.get("rules") or (owner.game if owner else next(iter(sheet_games(state)), ""))
        fields = [f"meter.{slug(meter.name)}" for meter in owner.meters.values()] if owner else []
        if game in state.rules:
            ruleset = ruleset_of(state, game)
            fields[:0] = ruleset.field_names(ruleset.game.rules(state))
        return fields

    def _values(self, field: Field, draft: Draft) -> Iterator[Candidate]:
        kind: FieldType = field.type
        start, typed, lead = self.word.value_start, self.word.text, ""
        try:
            choices = kind.choices(self.scope)
        except LedgerError:
            return
        if isinstance(kind, ListOf):
            *earlier, typed = typed.split(",")
            start, kind = self.word.member_start, kind.member
            lead = self.word.member.removesuffix(typed)  # earlier members in the same quotes
            listed = {slug(each) for each in earlier}
            choices = [each.replace(",", "") for each in choices if slug(each) not in listed]
        branch, at, _ = typed.rpartition("@")
        if at and slug(branch) in map(slug, self.scope.branches):
            points = [each for each in choices if each not in self.scope.branches]
            choices = [f"{branch}@{each}" for each in points]
        # Unquoted, a name that spells a switch or a sibling's literal would be read as that.
        siblings = {s.word for f in self._family(self.words) for s in f.slots[1:] if not s.field}
        taken = () if self.word.key else draft.form.switches | siblings
        for text in _matching(typed, choices):
            hint = getattr(kind, "noun", field.key)
            yield Candidate(quote(lead + text, always=fold(text) in taken), start, hint)


def _matching(typed: str, choices: Iterable[str]) -> Iterator[str]:
    """The choices that begin as typed. A path is offered by its first part, and then whole."""
    parts = [slug(part) for part in typed.split(".")]
    for choice in choices:
        if _DOTTED.fullmatch(choice) and choice == choice.lower():
            own = choice.split(".")
            if len(own) >= len(parts) and all(map(str.startswith, map(slug, own), parts)):
                yield choice if len(parts) > 1 else f"{own[0]}."
        elif slug(choice).startswith(slug(typed)):
            yield choice


def _first_sentence(form: Usage) -> str:
    """The first sentence of a verb's help."""
    return " ".join(help_of(form.verb).split()).partition(". ")[0].removesuffix(".")
