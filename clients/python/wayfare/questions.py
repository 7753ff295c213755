"""Each function makes a request for `batch` or `ask`, and is also a method of both clients, which sends it at once.

Keywords are the protocol's keys. `**more` takes the rest, such as `deadline_ms` and `min_revision`.
"""
from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Generic, Iterable, Literal, Mapping, TypeVar, Union

from ._answers import Info, Leg, Map, Recheck, Route, Verdict, Where, read, read_route, read_verdict
from ._errors import BadReplyError, WayfareError, read_error
from ._inputs import Sample, Shape, Traveller, present

__all__ = ["Question", "batch", "call", "chain", "edit", "info", "matrix", "nearest", "recheck", "route", "verify"]

_T = TypeVar("_T", covariant=True)
_Who = Union[str, Traveller, Mapping[str, Any], None]
_Path = Literal["turns", "cells", "smooth", "ends"]


@dataclass(frozen=True)
class Question(Generic[_T]):
    """A request, and how to read its reply."""
    request: Map
    reader: Callable[[Map], _T]

    def answer(self, reply: Map) -> _T:
        """Reads the reply, or raises its error."""
        try:
            if not reply["ok"]:
                raise read_error(reply)
            return self.reader(reply)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise BadReplyError(f"the reply to {self.request['op']} is misshapen: {error!r}") from error


def _question(op: str, reader: Callable[[Map], _T], /, **keys: object) -> Question[_T]:
    return Question(present({**keys, "op": op}), reader)


def call(op: str, keys: Mapping[str, Any] | None = None, /, **more: object) -> Question[Map]:
    """Any operation, answered by the reply's map: `call("reach", {"from": "inn"}, max_cost=30)`."""
    return Question({**(keys or {}), **more, "op": op}, lambda reply: reply)


def info(**more: object) -> Question[Info]:
    """The server's version, and its world's revision and size."""
    return _question("info", lambda reply: read(Info, reply), **more)


def route(start: Where, end: Where, *, traveller: _Who = None, path: _Path | None = None, snap: float | None = None,
          algorithm: str | None = None, obstacles: Iterable[Shape] | None = None, max_cost: float | None = None,
          within: float | None = None, partial: bool | None = None, via: Iterable[Where] | None = None,
          alternatives: int | None = None, explain: bool | None = None, why_not: str | None = None,
          **more: object) -> Question[Route]:
    """The cheapest way between two positions."""
    return _question("route", read_route, start=start, end=end, traveller=traveller, path=path, snap=snap,
                     algorithm=algorithm, obstacles=obstacles, max_cost=max_cost, within=within, partial=partial,
                     via=via, alternatives=alternatives, explain=explain, why_not=why_not, **more)


def chain(start: Where, end: Where, *, by: Literal["hops", "cost", "price"] | None = None, traveller: _Who = None,
          **more: object) -> Question[Route]:
    """Which links to take between two zones or positions, without the walks."""
    return _question("chain", read_route, start=start, end=end, by=by, traveller=traveller, **more)


def nearest(start: Where, targets: Iterable[Where] | None = None, *, tag: str | None = None, traveller: _Who = None,
            path: _Path | None = None, max_cost: float | None = None, **more: object) -> Question[Route]:
    """The route to the cheapest of the targets, or of the places with a tag."""
    return _question("nearest", read_route, start=start, targets=targets, tag=tag, traveller=traveller, path=path,
                     max_cost=max_cost, **more)


def matrix(starts: Iterable[Where], ends: Iterable[Where], *, traveller: _Who = None, max_cost: float | None = None,
           **more: object) -> Question[list[list[float | None]]]:
    """A row for each start, with the cost to each end, or None where there is no route."""
    return _question("matrix", lambda reply: list(reply["costs"]), start=starts, end=ends, traveller=traveller,
                     max_cost=max_cost, **more)


def verify(track: Iterable[Sample], *, traveller: _Who = None, tolerance: Mapping[str, float] | None = None,
           links: Literal["any", "declared"] | None = None, carry: str | None = None,
           **more: object) -> Question[Verdict]:
    """Whether a traveller could have been at each sample at its time."""
    return _question("verify", read_verdict, track=track, traveller=traveller, tolerance=tolerance, links=links,
                     carry=carry, **more)


def recheck(legs: Iterable[Leg], revision: int, *, traveller: _Who = None, **more: object) -> Question[Recheck]:
    """Whether what is left of a route still stands after the edits since its revision."""
    return _question("recheck", lambda reply: read(Recheck, reply), legs=legs, revision=revision,
                     traveller=traveller, **more)


def edit(*changes: Mapping[str, Any], id: str | None = None, durable: bool | None = None,
         **more: object) -> Question[int]:
    """Makes all the changes or none, and gives the new revision. It needs the admin address."""
    return _question("edit", lambda reply: int(reply["revision"]), changes=changes, id=id, durable=durable, **more)


def batch(questions: Iterable[Question[_T]], **more: object) -> Question[list[_T | WayfareError]]:
    """Many questions in one message. One that fails has its exception in its place, not raised."""
    asked = list(questions)

    def outcome(question: Question[_T], reply: Map) -> _T | WayfareError:
        try:
            return question.answer(reply)
        except WayfareError as error:
            return error

    def outcomes(reply: Map) -> list[_T | WayfareError]:
        if len(reply["replies"]) != len(asked):
            raise ValueError(f"{len(reply['replies'])} replies to {len(asked)} requests")
        return list(map(outcome, asked, reply["replies"]))

    return _question("batch", outcomes, requests=[question.request for question in asked], **more)
