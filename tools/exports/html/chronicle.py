"""The sessions, scenes and entries as HTML, each session followed by its data for the script."""

from collections.abc import Iterator

from ....domain.core.names import counted
from ....projections.changes import Difference, differences
from ....projections.narration import Step, narrate_briefly
from ....projections.timeline import Scene, Session, Timeline
from ..emphasis import in_markdown
from ..text import arrows
from .frames import Frames
from .markup import data, emphasized, text

_ALL_OPEN = 400  # with more entries than this, only the last session starts open


def _entry(step: Step, found: list[Difference]) -> str:
    narration = narrate_briefly(step, found)
    flags = {"highlight": narration.highlight, "secret": narration.secret}
    marks = " ".join(name for name, on in flags.items() if on)
    story = (emphasized if in_markdown(step.entry) else text)(narration.story)
    story = story and f"<blockquote>{story}</blockquote>"
    said = "" if narration.only_story() else text(narration.text)
    numbers = "\n".join(map(arrows, narration.numbers()))
    return (
        f'<li id="e{narration.number}"'
        + (f' class="{marks}"' if marks else "")
        + f'><a href="#e{narration.number}">{narration.number}</a><p>{said}</p>{story}'
        + (f"<small>{text(numbers)}</small>" if numbers else "")
        + "</li>\n"
    )


def _session(session: Session, *, opened: bool) -> str:
    title = f" {text(session.title)}" if session.title else ""
    facts = filter(None, (session.day, counted(session.count, "entry", "entries")))
    return (
        f'<details class="session"{" open" if opened else ""}><summary>'
        f"<h3><span>{session.name}</span>{title}</h3>"
        f"<small>{' · '.join(facts)}</small></summary>\n"
    )


def _scene(scene: Scene) -> str:
    facts = " · ".join(filter(None, [scene.location, scene.date]))
    heading = f"<h4>{text(scene.heading)} <small>{text(facts)}</small></h4>" if scene.kind else ""
    kind = "scene" if scene.kind in ("", "scene") else "scene pause"
    return f'<section class="{kind}" style="--count:{scene.count}">{heading}<ol>\n'


def _backstory(timeline: Timeline) -> str:
    rows = "".join(
        f"<dt>{text(it.due)}</dt><dd><b>{text(it.name)}</b>{' (secret)' if it.secret else ''} "
        f"{text(it.description)}</dd>"
        for it in timeline.backstory()
    )
    return (
        f'<section class="backstory"><h3>Backstory</h3><dl>{rows}</dl></section>\n' if rows else ""
    )


def _outline(timeline: Timeline) -> dict[str, object]:
    sessions = [
        {
            "number": session.number,
            "name": session.heading,
            "scenes": [
                {
                    "number": it.number,
                    "name": it.heading,
                    "title": it.title,
                    "kind": it.kind,
                    "count": it.count,
                    "place": it.place,
                }
                for it in session.scenes
            ],
        }
        for session in timeline.sessions
    ]
    subjects = [
        {"id": it.id, "name": it.name, "npc": it.npc, "kind": it.kind}
        for it in sorted(timeline.subjects(), key=lambda it: it.npc)
    ]
    past = [{"name": it.name, "date": it.due, "secret": it.secret} for it in timeline.backstory()]
    return {"sessions": sessions, "subjects": subjects, "backstory": past}


def chronicle(timeline: Timeline) -> Iterator[str]:
    frames, short = Frames(timeline.selection.who), timeline.count <= _ALL_OPEN
    yield _backstory(timeline)
    for session, scene, steps in timeline.walk():
        # A browser that runs scripts skips quickly over <noscript>. Ours reads it when needed.
        opened = short or session is timeline.sessions[-1]
        if scene is session.scenes[0]:
            yield _session(session, opened=opened) + ("" if opened else "<noscript>")
        entries = []
        for step in steps:
            found = list(differences(step.before, step.after))
            frames.add(step, found)
            entries.append(_entry(step, found))
        yield f"{_scene(scene)}{''.join(entries)}</ol></section>\n"
        if scene is session.scenes[-1]:
            yield ("" if opened else "</noscript>") + data("frames", frames.take()) + "</details>\n"
    yield data("outline", _outline(timeline) | frames.world.data(timeline.last))
