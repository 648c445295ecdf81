"""A game's report as a reading verb."""

from functools import cache
from typing import Annotated, Any, ClassVar, cast

from msgspec import defstruct

from ...domain.core.field_types import FieldType, ListOf, Named, Scope
from ...domain.core.reports import Report
from ...domain.core.verbs import Field, fields_of
from ...domain.notation.deferred_fields import Deferred, Point
from ...ledger import Ledger
from ...ledger.queries.reader import Reader
from .base import Query
from .context import Answer, Context


class ReportQuery(Query, frozen=True):
    """It has the fields of its report. A name in them stays text until the campaign is read."""

    job = "Look"
    report: ClassVar[type[Report]]

    def run(self, context: Context) -> int:
        if self.report.needs_campaign or context.has_campaign:
            return Query.run(self, context)
        return context.give(self._answer(Scope(context.games.empty_state())))

    def answer(self, ledger: Ledger, reader: Reader) -> Answer:
        return self._answer(reader.scope(reader.resolve(getattr(self, "at", ""))))

    def _answer(self, scope: Scope) -> Answer:
        scope.values = {}
        for name, field in fields_of(self.report).items():
            scope.values[name] = _resolved(field, getattr(self, name), scope)
        report = self.report(**scope.values)
        data = report.read(scope.state)
        return Answer(data, report.blocks(data))


@cache
def query_for(report: type[Report]) -> type[ReportQuery]:
    fields = [
        (it.name, Annotated[Any, _deferred(it.type)], it.default)
        for it in fields_of(report).values()
    ]
    query = defstruct(
        report.__name__,
        [*fields, ("at", Point, "")] if report.needs_campaign else fields,
        bases=(ReportQuery,),
        namespace={
            "__doc__": report.__doc__,
            "usage": report.usage,
            "example": report.example,
            "by_players": report.by_players,
            "recognized_by": report.recognized_by,
            "report": report,
        },
        frozen=True,
        kw_only=True,
    )
    return cast(type[ReportQuery], query)


def _deferred(kind: FieldType) -> FieldType:
    if isinstance(kind, ListOf):
        return ListOf(_deferred(kind.member))
    return Deferred(kind.choices) if isinstance(kind, Named) else kind


def _resolved(field: Field, value: Any, scope: Scope) -> Any:
    kind = field.type
    if value == field.default:
        return value
    if isinstance(kind, ListOf) and isinstance(kind.member, Named):
        return tuple(kind.member.parse(word, scope) for word in value)
    return kind.parse(value, scope) if isinstance(kind, Named) else value
