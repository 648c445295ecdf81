"""The shape of `rules.toml`."""

from typing import Annotated, Literal

from msgspec import Meta

from ...core.game import RuleSection

When = Literal["scene-start", "scene-end"]
WhenOrNever = Literal["scene-start", "scene-end", "never"]
MOMENTS: dict[When, str] = {"scene-start": "when a scene starts", "scene-end": "when a scene ends"}


class Reminder(RuleSection, frozen=True):
    when: WhenOrNever
    name: str = ""  # its key, if left out


class Rules(RuleSection, frozen=True):
    limit: Literal["character", "party"]
    spend_first: Literal["health", "injuries"]
    injury_order: Literal["worst", "mildest"]
    project_step: Annotated[int, Meta(ge=0)]
    reminders: dict[str, Reminder] = {}
