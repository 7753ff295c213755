"""What replies are read into. Field names are the protocol's, except that `from` and `to` are `start` and `end`."""
from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, Mapping, Sequence, TypeVar, Union

Map = dict[str, Any]
Point = tuple[float, ...]
T = TypeVar("T")


@dataclass(frozen=True, init=False)
class Position:
    """A point of a zone: `Position("town", (16, 42))`."""
    zone: str
    at: Point

    def __init__(self, zone: str, at: Sequence[float]) -> None:
        object.__setattr__(self, "zone", zone)
        object.__setattr__(self, "at", tuple(at))


Where = Union[str, Position]
"""A place's name, or a position."""


@dataclass(frozen=True)
class Walk:
    """A leg on foot inside one zone. `points` includes both ends."""
    zone: str
    cost: float
    length: float
    points: tuple[Point, ...]
    road: bool = False

    @property
    def start(self) -> Position:
        return Position(self.zone, self.points[0])

    @property
    def end(self) -> Position:
        return Position(self.zone, self.points[-1])


@dataclass(frozen=True)
class Link:
    """A leg by door, boat, hub or spell."""
    name: str
    kind: str
    cost: float
    price: int
    start: Position
    end: Position
    data: str = ""
    entrance: str | None = None


Leg = Union[Walk, Link]


@dataclass(frozen=True)
class Reason:
    """Something that stands in a traveller's way."""
    cause: str
    message: str
    link: str | None = None
    region: str | None = None
    zone: str | None = None
    kind: str | None = None
    block: str | None = None
    condition: str | None = None
    amount: float | None = None


@dataclass(frozen=True)
class Route:
    """The answer to `route`, `chain` or `nearest`. `reply` is the map that it was read from."""
    cost: float
    time: float
    price: int
    revision: int
    legs: tuple[Leg, ...]
    reached: bool = True
    optimal: bool = False
    alternatives: tuple[Route, ...] = ()
    reasons: tuple[Reason, ...] = ()
    why_not: tuple[Reason, ...] = ()
    hops: int | None = None
    target: Where | None = None
    target_index: int | None = None
    reply: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)


@dataclass(frozen=True)
class Info:
    """A server and its world."""
    protocol: int
    version: str
    world: str
    revision: int
    zones: int
    links: int
    places: int


@dataclass(frozen=True)
class Verdict:
    """The answer to `verify`. The last four fields say what failed, if anything did."""
    valid: bool
    revision: int
    least_time: float = 0.0
    carry: str | None = None
    index: int | None = None
    reason: str | None = None
    message: str | None = None
    last_valid: Position | None = None


@dataclass(frozen=True)
class Recheck:
    """The answer to `recheck`. The last three fields say what failed, if anything did."""
    stands: bool
    best: bool
    revision: int
    leg: int | None = None
    cause: str | None = None
    name: str | None = None


def read(kind: type[T], source: Map, **converted: Any) -> T:
    """Fills a dataclass from the keys that it knows, since later servers will send more."""
    given = {**source, **converted}
    return kind(**{each.name: given[each.name] for each in fields(kind) if given.get(each.name) is not None})


def read_where(source: Any) -> Where | None:
    return source if source is None or isinstance(source, str) else read(Position, source)


def read_reasons(source: list[Map] | None) -> tuple[Reason, ...]:
    return tuple(read(Reason, reason) for reason in source or ())


def read_leg(leg: Map) -> Leg:
    if leg["type"] == "walk":
        return Walk(leg["zone"], leg["cost"], leg["length"], tuple(map(tuple, leg["points"])), leg.get("road", False))
    return read(Link, leg, start=read_where(leg["from"]), end=read_where(leg["to"]))


def read_route(reply: Map) -> Route:
    others = tuple(read_route({"revision": reply["revision"], **other}) for other in reply.get("alternatives", ()))
    return read(Route, reply, legs=tuple(map(read_leg, reply["legs"])), alternatives=others, reply=reply,
                reasons=read_reasons(reply.get("reasons")), why_not=read_reasons(reply.get("why_not")),
                target=read_where(reply.get("target")))


def read_verdict(reply: Map) -> Verdict:
    return read(Verdict, reply, last_valid=read_where(reply.get("last_valid")))
