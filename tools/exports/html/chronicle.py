"""The sessions, scenes and entries as HTML, each scene followed by its data for the script."""

from collections.abc import Iterator

from ....domain.core.names import counted
from ....projections.narration import Step, narrate
from ....projections.timeline import Scene, Session, Timeline
from ..emphasis import in_markdown
from ..text import arrows
from .frames import Frames
from .markup import data, emphasized, text

_ALL_OPEN = 400  # with more entries than this, only the last session starts open


def _entry(step: Step) -> str:
    narration = narrate(step)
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
    return (
        f'<details class="session"{" open" if opened else ""}><summary>'
        f"<h3><span>{session.name}</span>{title}</h3>"
        f"<small>{session.day} · {counted(session.count, 'entry', 'entries')}</small></summary>\n"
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


def chronicle(timeline: Timeline) -> Iterator[str]:
    frames, short = Frames(timeline.selection.who), timeline.count <= _ALL_OPEN
    yield _backstory(timeline)
    for session, scene, steps in timeline.walk():
        if scene is session.scenes[0]:
            yield _session(session, opened=short or session is timeline.sessions[-1])
        yield _scene(scene)
        for step in steps:
            frames.add(step)
            yield _entry(step)
        yield "</ol></section>\n" + data("frames", frames.take())
        if scene is session.scenes[-1]:
            yield "</details>\n"
    sessions = [
        {
            "number": session.number,
            "name": session.heading,
            "scenes": [
                {"number": it.number, "name": it.heading, "title": it.title, "kind": it.kind}
                for it in session.scenes
            ],
        }
        for session in timeline.sessions
    ]
    cast = [{"id": it.id, "name": it.name, "npc": it.npc} for it in timeline.characters()]
    yield data("outline", {"sessions": sessions, "cast": cast})
