"""The questions about the world, as routes of the JSON API."""

from typing import Annotated

from msgspec import Meta, Struct

from ...projections.about import About
from ...projections.agenda import Agenda, Dated, PreparedScene
from ...projections.holdings import Balance, Whereabouts
from ...projections.search import Hit
from .served_campaign import Visit

At = Annotated[str, Meta(description="A point. The default is now.")]


class _Query(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    at: At = ""


class AboutQuery(_Query, frozen=True):
    subject: str


class ThreadsQuery(_Query, frozen=True):
    all: bool = False


class WhereQuery(_Query, frozen=True):
    item: str


class BalanceQuery(_Query, frozen=True):
    meter: str = ""


class FindQuery(_Query, frozen=True):
    words: str
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100


class PointQuery(_Query, frozen=True):
    pass


def about(visit: Visit, query: AboutQuery) -> About:
    """All that is known of a character, a place or any other subject."""
    return visit.archive.about(query.subject, at=query.at)


def threads(visit: Visit, query: ThreadsQuery) -> tuple[Dated, ...]:
    """The open threads, soonest due first. With `all`, the closed ones follow."""
    return visit.archive.threads(all=query.all, at=query.at)


def where(visit: Visit, query: WhereQuery) -> Whereabouts:
    """Who has an item, and whose hands it passed through."""
    return visit.archive.where(query.item, at=query.at)


def balance(visit: Visit, query: BalanceQuery) -> tuple[Balance, ...]:
    """Who holds how much of a meter or, with no name, of each that has no maximum."""
    return visit.archive.balance(query.meter, at=query.at)


def find(visit: Visit, query: FindQuery) -> list[Hit]:
    """The entries that have these words, in any order, best match first."""
    return visit.archive.find(query.words, at=query.at)[: query.limit]


def calendar(visit: Visit, query: PointQuery) -> Agenda:
    """Today, what is coming, and the occasions that are past."""
    return visit.archive.calendar(at=query.at)


def plans(visit: Visit, query: PointQuery) -> tuple[PreparedScene, ...]:
    """The scenes that the GM has prepared. Players see none."""
    return visit.archive.plans(at=query.at)


QUESTIONS = (about, threads, where, balance, find, calendar, plans)
