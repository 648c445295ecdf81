"""Tab completion in bash, zsh and fish, as click's `ShellComplete` classes.

Click's own scripts cut words at `=` and `:` and quote nothing, so these hand over the raw line.
Each answer is a line `KIND<tab>WORD<tab>HINT`: a `whole` word, an `open` one that takes no space
after it, or `files` to leave it to the shell. Saved scripts depend on that.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress

import click
from click.shell_completion import (
    CompletionItem,
    ShellComplete,
    add_completion_class,
    split_arg_string,
)

from ...domain.core.errors import LedgerError
from ...domain.core.field_types import Scope
from ...domain.core.names import fold
from ...domain.notation.completion import complete
from ...domain.notation.tokens import joined, last_word, quote
from ...domain.registry import Registry, registry_of
from ..terminal.screen import safe
from ..verbs.catalog import grammar_for
from ..verbs.context import Context
from ..verbs.execute import FLAGS
from ..verbs.help import OPTIONS
from .options import COMPLETE_VARIABLE, context_and_words

_HINTS = {usage.split()[0]: hint for usage, hint in OPTIONS}
_GLOBAL: dict[str, Callable[[Scope], Iterable[str]]] = {
    "--as": lambda scope: ["gm", "players"],
    "--branch": lambda scope: scope.branches,
    "--by": lambda scope: scope.state.seat_names().values(),
    "--request-id": lambda scope: [],
}

_BASH = r"""%(complete_func)s() {
    local kind word hint
    COMPREPLY=()
    while IFS=$'\t' read -r kind word hint; do
        case $kind in
            whole) COMPREPLY+=("$word") ;;
            open) COMPREPLY+=("$word"); compopt -o nospace 2>/dev/null ;;
            files) compopt -o default 2>/dev/null ;;
        esac
    done < <(env CAMPAIGN_LINE="${COMP_LINE:0:COMP_POINT}" CAMPAIGN_WORD="$2" \
        %(complete_var)s=bash_complete "${1/#\~/$HOME}" 2>/dev/null)
}
complete -F %(complete_func)s %(prog_name)s
"""

_ZSH = r"""#compdef %(prog_name)s
%(complete_func)s() {
    local kind word hint before="${(j: :)words[1,CURRENT-1]}"
    local -a whole open
    while IFS=$'\t' read -r kind word hint; do
        word=${${word//\\/\\\\}//:/\\:}${hint:+:$hint}
        case $kind in
            whole) whole+=("$word") ;;
            open) open+=("$word") ;;
            files) _files; return ;;
        esac
    done < <(env CAMPAIGN_LINE="$before $QIPREFIX$PREFIX" \
        %(complete_var)s=zsh_complete ${(Q)~words[1]} 2>/dev/null)
    _describe -V word whole -U -- open -U -S '' || return
    # Where the matches differ in case, their common start would erase what was typed.
    if (( compstate[nmatches] > 1 && $#compstate[unambiguous] < $#PREFIX )); then
        compstate[insert]=menu
    fi
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    %(complete_func)s "$@"
else
    compdef %(complete_func)s %(prog_name)s
fi
"""

_FISH = r"""function %(complete_func)s
    set -l line (commandline -cp | string collect)
    for answer in (env CAMPAIGN_LINE=$line %(complete_var)s=fish_complete %(prog_name)s 2>/dev/null)
        set -l parts (string split -m 1 \t -- $answer)
        if test $parts[1] = files
            __fish_complete_path (commandline -ct)
        else
            printf '%%s\n' $parts[2]
        end
    end
end
complete --command %(prog_name)s --no-files --keep-order --arguments '(%(complete_func)s)'
"""


class _Shell(ShellComplete):
    def get_completion_args(self) -> tuple[list[str], str]:
        *before, typed = _arguments(os.environ.get("CAMPAIGN_LINE", ""))
        return before[1:], typed

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        if "--" in args:  # a story
            return []
        files = [CompletionItem("", "files")]
        if args[-1:] in (["-c"], ["--campaign"]):
            return files
        return list(_offers(self.cli, self.ctx_args["obj"].games, args, incomplete)) or files

    def format_completion(self, item: CompletionItem) -> str:
        return "\t".join([item.type, safe(item.value), safe(item.help or "")])


@add_completion_class
class Bash(_Shell):
    name = "bash"
    source_template = _BASH

    def format_completion(self, item: CompletionItem) -> str:
        """Bash replaces only what follows a `=`, a `:` or an open quote, and escapes nothing."""
        line, word = os.environ.get("CAMPAIGN_LINE", ""), os.environ.get("CAMPAIGN_WORD", "")
        kept = line.removesuffix(word)
        rest = safe(item.value[len(_arguments(kept)[-1]) :])
        if kept.endswith("'"):
            rest = rest.replace("'", r"'\''")
        elif kept.endswith('"'):
            rest = re.sub(r'["$`\\]', r"\\\g<0>", rest).replace("!", r'"\!"')
        else:
            rest = re.sub(r"[^\w=:@.,+/\x80-\U0010ffff-]", r"\\\g<0>", rest)
        if (mark := kept[-1:]) in ("'", '"'):
            # Readline takes a quote at either end for the one that opens or closes the word.
            before = mark if rest.startswith(mark) else ""
            after = mark if rest.endswith(mark) else ""
            rest = before + rest + after
        return f"{item.type}\t{rest}"


@add_completion_class
class Zsh(_Shell):
    name = "zsh"
    source_template = _ZSH


@add_completion_class
class Fish(_Shell):
    name = "fish"
    source_template = _FISH


def print_script(command: click.Command, shell: str, context: Context) -> int:
    kind = next(each for each in (Bash, Zsh, Fish) if each.name == shell)
    script = kind(command, {}, "campaign", COMPLETE_VARIABLE).source()
    if context.json:
        context.out.json({"shell": shell, "script": script})
    else:
        context.out.document([script.encode()])
    return 0


def _arguments(line: str) -> list[str]:
    """A shell's line as arguments, the last of which is unfinished and may be empty."""
    *before, last = split_arg_string(line + "x")
    return [*before, last[:-1]]


def _offers(
    command: click.Command, games: Registry, before: list[str], typed: str
) -> Iterator[CompletionItem]:
    awaited = before.pop() if before and before[-1] in _GLOBAL else ""
    given = command.make_context("campaign", before, resilient_parsing=True)
    context, words = context_and_words(given.params)
    context.installed = games
    scope = _scope(context)
    if awaited:
        yield from _items(_GLOBAL[awaited](scope), typed)
        return
    words = [word for word in words if word not in FLAGS]
    line = joined([*words, typed]) if typed else joined(words) + " "
    for it in complete(grammar_for(registry_of(scope.state)), line, scope, context.access.may):
        done = line[: it.start] + it.text
        word = last_word(done)
        # The shell does the quoting, except where quotes tell a name from a switch.
        needed = quote(word.text) == word.text and "," not in word.text
        text = done[word.start :] if needed else done[word.start : word.value_start] + word.text
        yield CompletionItem(text, "whole" if it.finished else "open", it.hint)
    if typed.startswith("-"):
        yield from _items(_HINTS, typed)


def _items(words: Iterable[str], typed: str) -> Iterator[CompletionItem]:
    for word in words:
        if fold(word).startswith(fold(typed)):
            yield CompletionItem(word, "whole", _HINTS.get(word))


def _scope(context: Context) -> Scope:
    """The campaign's names, as this user may see them; none if it cannot be opened."""
    if context.campaign:  # the shell has not expanded it yet
        context.campaign = os.path.expanduser(os.path.expandvars(context.campaign))  # noqa: PTH111
    with suppress(LedgerError), closing(context), context.ledger.reading() as reader:
        scope = reader.scope()
        scope.point = scope.command_at = None  # the campaign is about to be closed
        return scope
    return Scope(context.games.empty_state())
