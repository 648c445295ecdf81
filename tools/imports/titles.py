"""What the title of a file, a folder or a heading says: which session, which day, or whose eyes."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from ...domain.core.names import fold

_LONGEST = 300  # characters of a title that are looked at
_SPELT = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_SESSION = "session|episode|sitzung|s[eé]ance|sesi[oó]n|sess[aã]o|sessione|sessie|sesja|сессия"
_DIGITS = r"[0-9]{1,4}(?:\.[0-9](?![0-9.]))?"
_LABEL = re.compile(
    rf"(?i)(?<![^\W_])(?:(?:{_SESSION})(?:[ _-](?:notes?|log|recap))?[\s_:#.-]*+(?:n[or°]\.? *)?"
    rf"(?:({_DIGITS})[a-d]?|(?<=[ _-])({'|'.join(_SPELT)}|(?-i:[IVXL]{{1,7}}))(?!-\w))"
    rf"|^(?:s|ep\.? ?)({_DIGITS})|([0-9]{{1,4}})(?:st|nd|rd|th|\.) (?:{_SESSION}))(?![^\W_])"
)
_YEAR = "(?:19[7-9]|20[0-9])[0-9]"  # any other is a year of the story
_DAY = "[0-9]{1,2}"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?i)(?<![0-9])(?:{_YEAR}[-/._]{_DAY}[-/._]{_DAY}|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}"
    rf"|{_DAY}(?:st|nd|rd|th|\.)?[ -](?:of )?{_MONTH},?[ -]{_YEAR}"
    rf"|{_MONTH} {_DAY}(?:st|nd|rd|th)?,? {_YEAR})(?![0-9])"
)
_WEEKDAY = re.compile(r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b")
_SEPARATORS = " \t:.,-–—|_"

_FOR_THE_GM = {"gm", "dm", "gms", "dms", "secret", "secrets", "spoiler", "spoilers"}
_FOR_THE_GM |= {"private", "hidden", "gamemaster", "referee"}
_FOR_THE_GM |= {"prep", "hooks", "plans", "planning", "planned", "upcoming", "next"}
_FOR_THE_GM |= {"draft", "drafts", "ideas", "plots", "todo", "unplayed"}
_FILLER = {"note", "notes", "only", "session", "sessions", "for", "the", "my", "and", "s", "eyes"}
_FILLER |= {"clues", "info", "stuff", "guide", "screen", "campaign", "game", "plot", "week"}
_FILLER |= {"time", "section", "corner", "z"}
_SPEAKERS = (["gm"], ["dm"], ["the", "gm"], ["the", "dm"], ["gamemaster"], ["referee"])
_FOES = re.compile("(?:npc|villain|monster|foe|encounter)s?|(?:enem|adversar|bestiar)(?:y|ies)")
_PHRASES = re.compile(  # as `words` spells them
    "behind the (?:[gd]m (?:s )?)?(?:screen|scenes)|things to (?:prep|prepare)|to do(?: list)?|"
    "not for (?:the )?players|(?:players )?(?:do not|don t) (?:read|share)|"
    "(?:(?:what|things) )?(?:the )?(?:players|party|pcs) do(?:es)?(?: not|n t) know(?: yet)?"
)


class Label(NamedTuple):
    """`Session 12: The ferry`."""

    number: float
    rest: str  # of the title
    leads: bool  # nothing but a date comes before it
    plain: bool  # it leads, and the rest is set apart, unlike `Session 12 loot`


def label(title: str) -> Label | None:
    title = title[:_LONGEST]
    undated = _DATE.sub(lambda found: "|" * len(found[0]), title)
    if not (found := _LABEL.search(undated)):
        return None
    before, after = undated[: found.start()], undated[found.end() :].strip()
    leads = not re.search(r"[^\W\d_]", _WEEKDAY.sub("", before))
    rest = _DATE.sub("", title[found.end() :]).replace("()", "").strip(_SEPARATORS)
    rest = re.sub("  +", " ", rest)  # where a date stood between words
    number = _number(next(filter(None, found.groups())).lower())
    return Label(number, rest, leads, leads and not after[:1].isalnum())


def _number(word: str) -> float:
    if word in _SPELT:
        return _SPELT.index(word)
    if word[0].isdigit():
        return float(word)
    values = [_ROMAN[letter] for letter in word]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def days(text: str) -> list[str]:
    """The real day that a text names. `01/02/2026` gives both days that it could be."""
    if not (found := _DATE.search(text[:_LONGEST])):
        return []
    words = re.findall(r"[0-9]+|\b(?!of)[a-z]{3}", found[0].lower())
    day_first = "." in found[0]  # nobody writes the month first with dots
    orders = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %m %Y", *(() if day_first else ("%m %d %Y",)))
    readings: set[date] = set()
    for order in orders:
        with suppress(ValueError):
            readings.add(datetime.strptime(" ".join(words), order).date())
    return sorted(each.isoformat() for each in readings)


def is_date(title: str) -> bool:
    """Whether a title starts with a real day."""
    found = _DATE.search(title[:_LONGEST])
    return bool(found and not re.search(r"[^\W_]", _WEEKDAY.sub("", title[: found.start()])))


def words(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(title[:_LONGEST]))


def is_for_the_gm(title: str) -> bool:
    """`GM notes` and `Session 4 plans` are for the GM, but `Secrets of the deep` is a story."""
    title = title[:_LONGEST]
    for part in (title, *re.split(r"[()\[\]:–—]| - ", title)):
        every = words(_LABEL.sub("", part))
        said = set(every) - _FILLER
        is_story = every[:1] == ["the"] and not said & {"gm", "dm"}  # as in `The secret`
        if (said and said <= _FOR_THE_GM and not is_story) or _PHRASES.fullmatch(" ".join(every)):
            return True
    return False


def heads_secrets(text: str) -> bool:
    """For a line that is no heading. `GM: Alex` and `GM:` only say who runs the game, or speaks."""
    text = text.rstrip(":*_ ")
    return (
        len(text) <= 60 and ":" not in text and words(text) not in _SPEAKERS and is_for_the_gm(text)
    )


def names_foes(title: str) -> bool:
    """`NPCs` or `03 Monsters`, but not `Characters`, who may be the party."""
    return bool(_FOES.fullmatch("".join(words(title))))
