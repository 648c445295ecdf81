"""The questions about the world that need its history, and not only its state."""

from ...domain.core.field_types import SubjectField
from ...projections import holdings, search
from ...projections.about import About
from ...projections.about import about as gather
from .reader import Reader

Point = str | int | None


def about(reader: Reader, subject: str, at: Point) -> About:
    end = reader.resolve(at)
    return gather(reader.steps(end), reader.state(end), subject_named(reader, subject, at))


def where(reader: Reader, item: str, at: Point) -> holdings.Whereabouts:
    end = reader.resolve(at)
    return holdings.where(reader.steps(end), reader.state(end), item)


def find(reader: Reader, words: str, at: Point) -> list[search.Hit]:
    return search.find(reader.steps(reader.resolve(at)), words)


def subject_named(reader: Reader, word: str, at: Point = None) -> int:
    scope = reader.scope(reader.resolve(at))
    who = SubjectField().parse(word, scope)
    assert who is not None
    return who
