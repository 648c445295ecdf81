"""docs/events.md follows the events' types, and its sentences follow each `evolve`."""

import inspect
import re

from campaign_ledger.domain.core.events import Event
from campaign_ledger.domain.registry import SHIPPED_GAMES
from tests import event_reference as reference

PAGE = reference.PAGE.read_text("utf-8")
WRITTEN = reference.sentences(PAGE)
EFFECTS = {
    event: WRITTEN.get((reference.section_of(event), reference.name_of(event)), "")
    for event in SHIPPED_GAMES.events
}


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def test_the_fields_are_those_declared():
    assert reference.refreshed(PAGE) == PAGE, "docs/events.md is out of date. Run: make docs"


def test_every_event_has_an_effect():
    missing = [reference.name_of(event) for event, effect in EFFECTS.items() if not effect]
    assert missing == [], "Run make docs, and write their last column in docs/events.md"


def test_the_effect_is_none_just_where_the_state_is_left_alone():
    said = {event for event, effect in EFFECTS.items() if effect.startswith("None.")}
    assert said == {event for event in EFFECTS if event.evolve is Event.evolve}


def test_an_effect_names_each_value_that_evolve_reads():
    by_tag = {reference.name_of(event): effect for event, effect in EFFECTS.items()}
    missing = []
    for event, effect in EFFECTS.items():
        effect = effect.replace("KEY", "`key`")
        named = quoted(" ".join([effect, *(by_tag.get(word, "") for word in quoted(effect))]))
        read = re.findall(r"self\.(\w+)", inspect.getsource(event.evolve))
        for field in reference.fields_of(event):
            is_id = " id" in reference.type_text(field.type, [])
            if field.name in read and field.name not in named and not is_id:
                missing.append((reference.name_of(event), field.name))
    assert missing == []


def test_a_sentence_names_only_events_and_fields_that_exist():
    structs = reference.described()
    tags = set(map(reference.name_of, structs))
    fields = {it: {field.encode_name for field in reference.fields_of(it)} for it in structs}
    state = set().union(*(fields[it] for it in structs if not issubclass(it, Event)))
    unknown = [
        (reference.name_of(it), word)
        for it in structs
        for word in quoted(WRITTEN.get((reference.section_of(it), reference.name_of(it)), ""))
        if word not in tags and not set(word.split(".")) <= fields[it] | state
    ]
    assert unknown == []
