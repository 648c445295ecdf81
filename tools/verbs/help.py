"""`help`: list and explain the verbs, from their declarations."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...domain.core.blocks import BLANK, Block, Line, Pairs, Role, heading, notice, paragraph
from ...domain.core.commands import Command
from ...domain.core.errors import BadInput
from ...domain.core.names import suggestion
from ...domain.core.verbs import CORE, Verb, game_of, help_of
from ...domain.notation.grammar import Grammar
from ...domain.notation.tokens import Word
from ...domain.notation.usages import Usage, usage_of
from ...domain.registry import Registry
from ...ledger.writes.dispatch import CHECKS
from .base import Tool
from .context import Answer, Context

OPTIONS = (
    ("-c FILE|URL", "The campaign; else $CAMPAIGN, else the folder's only *.campaign"),
    ("--branch NAME", "Act on a branch without switching to it"),
    ("--as players", "See and do only what the players may"),
    ("--by NAME", "Who is entering this"),
    ("--json", "Answer in JSON"),
    ("--dry-run", "Show what would happen, and record nothing"),
    ("--yes", "Apply a correction without asking"),
    ("--full", "Show all of a long preview"),
    ("--request-id ID", "Count a repeated request once"),
)
ALL = "all"
# The commands of any game are too many for one topic, so their first words sort them.
TOPICS = {
    "story": "session scene plan note pin omit reveal source",
    "characters": "character set offstage onstage rename retire",
    "fights": "encounter initiative turn roll condition",
    "numbers": "clock meter table",
    "things": "item give use equip unequip stash earn pay split",
    "world": "place faction thread describe date calendar occasion",
}
_RULES = "rules"  # one verb, whose forms are in three groups
_FIRST_STEPS = (
    ("campaign demo", "See an example campaign"),
    ("campaign init NAME", "Start your own"),
    ("campaign serve", "Play it in a browser, on every phone at the table"),
    ("campaign play", "Play it at a prompt, where Tab completes"),
)
_MORE_HELP = (
    ("campaign help VERB", "Explain one verb, as in: campaign help cutscene"),
    ("campaign help TOPIC", "Explain the verbs of one topic or game, as in: campaign help fights"),
    (f"campaign help {ALL}", "List the verbs with a line about each"),
)
_GIST_WIDTH = 59
_AFTERTHOUGHT = re.compile(r"[:;] |(?: or)?, (?:with|and|or|unless|in|on|from|so|ending) ")
_MOST_FIELDS = 24


class VerbHelp(Struct, frozen=True):
    name: str
    group: str
    usage: str
    help: str
    example: str


def group_of(verb: type[Verb], games: Registry) -> str:
    if issubclass(verb, Tool):
        return verb.job
    if issubclass(verb, Command):
        game = game_of(verb)
        return games[game].game.title if game in games else "Any game"
    return "Scripts" if verb in CHECKS else "History"


def _game(verb: type[Verb]) -> str | None:
    return None if game_of(verb) == CORE else game_of(verb)


def topic_of(verb: type[Verb], games: Registry) -> str:
    """The word that `help` lists a verb under."""
    word = verb.usage.split()[0]
    if issubclass(verb, Command) and (game := _game(verb)):
        return game
    if word == _RULES:
        return word
    if issubclass(verb, Command):
        return next((topic for topic, words in TOPICS.items() if word in words.split()), "any")
    return group_of(verb, games).lower().split()[0]


def verb_help(form: Usage, games: Registry) -> VerbHelp:
    verb = form.verb
    return VerbHelp(form.name, group_of(verb, games), form.synopsis, help_of(verb), verb.example)


def _as_typed(it: VerbHelp, word: str) -> VerbHelp:
    """With its game in front, where a game file's move has taken the verb's name."""
    game = word.removesuffix(it.name.split()[0])
    return VerbHelp(game + it.name, it.group, game + it.usage, it.help, game + it.example)


def _asked_for(grammar: Grammar, games: Registry, words: Sequence[str]) -> list[Usage]:
    """The forms of a verb, narrowed by any later words, or those of a group or a topic."""
    first = Word(words[0])
    if first.bare not in grammar.by_word or (first.bare in games and len(words) == 1):
        for verb in grammar.verbs:
            if first.bare in (group_of(verb, games).lower().split()[0], _game(verb)):
                return [
                    usage_of(it)
                    for it in grammar.verbs
                    if group_of(it, games) == group_of(verb, games)
                ]
        if first.bare in TOPICS:
            return [usage_of(it) for it in grammar.verbs if topic_of(it, games) == first.bare]
    if first.bare not in grammar.by_word and not suggestion(first.text, grammar.by_word):
        topics = dict.fromkeys(topic_of(it, games) for it in grammar.verbs)
        if hint := suggestion(first.text, topics):
            raise BadInput(f'There is no verb or topic "{first.text}".{hint}')
    forms = grammar.family(first)
    for word in words[1:]:
        forms = [form for form in forms if word.lower() in form.name.split()[1:]] or forms
    return forms


class Help(Tool, frozen=True):
    """List the verbs, or explain one verb, one topic or one game.

    `help all` has a line about each verb.
    """

    usage = "help [WORDS...]"
    example = "help cutscene heal"
    job = "Start"
    by_players = True
    only_reads = True
    previews = True

    words: tuple[str, ...] = ()

    def run(self, context: Context) -> int:
        games = context.installed.with_files(context.game_files())
        moves = (verb for verb in games.commands if verb not in context.grammar.verbs)
        grammar = Grammar([*context.grammar.verbs, *moves])
        first = Word(self.words[0]).bare if self.words else ""
        listing = not first or (first == ALL and ALL not in {*grammar.by_word, *games})
        forms = map(usage_of, grammar.verbs) if listing else _asked_for(grammar, games, self.words)
        helps = [_as_typed(verb_help(it, games), grammar.word_for(it.verb)) for it in forms]
        if not listing:
            return context.give(Answer(helps, _explain(helps, games)))
        blocks = _gists(helps) if first else _overview(grammar, games)
        return context.give(Answer(helps, blocks))


def _explain(helps: list[VerbHelp], games: Registry) -> Iterator[Block]:
    titles = {ruleset.game.title for ruleset in games.values()}
    for it in helps:
        yield heading(f"{it.usage}   ({it.group})" if it.group in titles else it.usage)
        for part in it.help.split("\n\n"):
            yield Line("text", " ".join(part.split()), 4)
        yield _example(it.example, "numbers", 4)
        yield BLANK
    if any(it.group in titles or it.group == "Any game" for it in helps):
        yield notice('A game command also takes waive="reason", and a story after --.')
    if any(it.name in ("character add", "set") for it in helps):
        yield from (BLANK, heading("Fields"), Pairs(list(_sheet_fields(games))))


def _example(line: str, role: Role = "text", indent: int = 0) -> Line:
    return Line(role, f"Example: campaign {line}", indent, hang=len("Example: "))


def _sheet_fields(games: Registry) -> Iterator[tuple[str, str]]:
    yield "Any game", "meter.NAME, meter.NAME.min, meter.NAME.max"
    for ruleset in games.values():
        game = ruleset.game
        fields = list(ruleset.field_names(game.rules_or_default(games.empty_state())))
        more = [f"and {len(fields) - _MOST_FIELDS} more"] if len(fields) > _MOST_FIELDS else []
        yield ruleset.game.title, ", ".join(fields[:_MOST_FIELDS] + more)


def _gist(text: str) -> str:
    """A help's first sentence, less any afterthought if it would not fit beside the verb."""
    gist = re.split(r"\.(?: |$)", " ".join(text.replace("`", "").split()))[0]
    return gist if len(gist) <= _GIST_WIDTH else _AFTERTHOUGHT.split(gist)[0]


def _gists(helps: list[VerbHelp]) -> Iterator[Block]:
    for group in dict.fromkeys(it.group for it in helps):
        rows = [(it.name, _gist(it.help)) for it in helps if it.group == group]
        yield from (heading(group), Pairs(rows), BLANK)
    yield Pairs(_MORE_HELP[:-1])


def _overview(grammar: Grammar, games: Registry) -> Iterator[Block]:
    words: dict[str, dict[str, None]] = {topic: {} for topic in ("start", *TOPICS)}
    for verb in grammar.verbs:
        topic = topic_of(verb, games)
        word = usage_of(verb).name if topic == _RULES else grammar.word_for(verb)
        words.setdefault(topic, {})[word] = None
    rows = [(topic, ", ".join(each)) for topic, each in words.items() if each]
    yield heading("Usage: campaign [OPTIONS] VERB ...")
    yield from (paragraph("A record-keeper for tabletop RPG campaigns."), BLANK)
    yield from (Pairs(_FIRST_STEPS), BLANK)
    yield from (heading("Verbs, by topic"), Pairs([it for it in rows if it[0] not in games]), BLANK)
    yield from (heading("Verbs, by game"), Pairs([it for it in rows if it[0] in games]), BLANK)
    yield from (heading("Options"), Pairs(OPTIONS), BLANK)
    yield Pairs(_MORE_HELP)
